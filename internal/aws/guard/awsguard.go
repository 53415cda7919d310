// Package guard builds the guards that only AWS has: on the release that runs, on live instances, on
// the OIDC provider, and on the nodes' network. Package guard explains the technique, and docs/safety.md
// describes each guard for users.
package guard
