// Package genhcl does from Go what the command genhcl generate does: it loads a config file, and writes a folder of
// Terraform.
//
// Start with [Load], and then [Config.Write]. In between, a program can adjust the resources of each [Cluster]. To
// describe a cluster in Go instead of YAML, call New in package infra, azure or alibaba, and give the stack to
// [WriteStack].
//
// A program that imports this package links no AWS SDK, Kubernetes client or net/http. No function uses the network,
// prints, or panics on nil.
package genhcl
