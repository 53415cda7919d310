// Package promises tests the two promises in docs/contributing/releasing.md: a documented name may break only if the
// changelog has the upgrade step, and whatever users have stored opens in every later release. It also tests which
// packages may import which.
//
// Each test compares today's code with a record in testdata. Start at record_test.go.
package promises
