// Package manual tests the README, CONTRIBUTING.md, docs/ and --help. Start with blocks_test.go, which checks each
// block of code. prose_test.go checks the links and names in the text, and generated_test.go writes the
// reference pages that come from --help and from the tables of releases. The tests of shell commands need other
// programs, so they have the build tag e2e.
package manual
