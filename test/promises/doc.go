// Package promises holds the tests that keep what has been released: Go names, commands, flags,
// config keys, addresses and derived names. Its records in testdata may grow, and nothing else.
package promises
