// Package test holds the end-to-end tests, in which Terraform, OpenTofu and the
// AWS provider judge what genhcl writes. moto stands in for AWS.
package test
