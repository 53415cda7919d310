// Package manual tests the README, docs/ and --help: each block of code, and each name in the text.
package manual
