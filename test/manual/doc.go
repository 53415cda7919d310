// Package manual tests the README, CONTRIBUTING.md, docs/ and --help. Start with blocks_test.go, which checks each
// block of code. prose_test.go checks the links and names in the text. The tests of shell commands need other
// programs, so they have the build tag e2e.
package manual
