// Package promises holds the tests that keep the promises of docs/releasing.md: a documented name breaks
// only with its step in the changelog, and what users have stored always opens.
package promises
