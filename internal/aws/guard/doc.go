// Package guard builds the guards that only AWS has. [Release] stops an unsafe upgrade or rollback. [Drain] and
// [OIDCProvider] stop an unsafe destroy. [Subnets] and [SecurityGroup] check the nodes' network before the pools are
// installed.
//
// Package internal/karpenter/guard explains how a guard works, and docs/explanation/guards.md describes each guard for
// users.
package guard
