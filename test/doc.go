// Package test contains the end-to-end tests. They run genhcl's output through Terraform, OpenTofu, the real providers
// and a real kube-apiserver, with moto in place of AWS. They need the build tag e2e: run them with make test. The few
// files without the tag need only Go.
//
// Start with apply_test.go for a typical test. internal/rig starts the programs. The tests that start Karpenter are a
// module of their own, in karpenter/.
package test
