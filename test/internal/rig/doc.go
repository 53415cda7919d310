// Package rig starts the programs that the end-to-end tests run against, and cuts them off from any real cloud or
// cluster. The tests in test/ and in test/karpenter share it. Most of it needs the build tag e2e.
//
// Start with [Root] (terraform.go), a folder where Terraform runs; [AWS] (aws.go), which is moto behind a proxy; and
// [APIServer] (kubernetes.go).
package rig
