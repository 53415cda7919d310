// Package test contains the end-to-end tests. They run genhcl's output through Terraform, OpenTofu, the real providers
// and a real kube-apiserver, with moto in place of AWS. They need the build tag e2e: run them with make test. The few
// files without the tag need only Go.
//
// Start with apply_test.go for a typical test. Its helpers are root (terraform_test.go), a folder where Terraform runs;
// fakeAWS (fakeaws_test.go); and apiServer (kubernetes_test.go).
package test
