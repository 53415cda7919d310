// Package karpenter contains the tests in which Karpenter itself runs on what genhcl generated. It is a Go module of
// its own, so that genhcl's users never download Karpenter's dependencies. Run it with make test-karpenter.
//
// Start with tutorial_test.go for a typical test, and with cluster_test.go for what every test starts. The stand-ins for
// AWS and for the kubelet are in internal/. docs/contributing/testing.md says what is real, and what each test
// shows.
package karpenter
