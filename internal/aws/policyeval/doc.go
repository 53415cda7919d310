// Package policyeval reads IAM policies and works out what they allow. It compares sets of requests, so it needs no
// list of AWS actions or resources, and it does not matter how statements are written or grouped.
//
// Start reading at [Evaluator.Evaluate], which decides whether a role has a permission that Karpenter needs, and at
// [ExcessChecker.Classify], which decides whether a role's statement allows more than Karpenter needs.
//
// The package uses these terms:
//
//   - A grant is a single permission: a statement with one action, one resource and any conditions. The needed
//     grants are the permissions that Karpenter needs.
//   - A request is one call to AWS: an action, a target, and values for some condition keys. The target is the
//     resource or, in a trust policy, the principal.
//   - A condition is one entry of a statement's Condition element. The code also treats Action and the target as
//     conditions, so a statement matches the requests that pass all its conditions.
//
// compiled.go turns each statement into a set of requests (requestset.go). search.go compares sets by looking for a
// request that is in one set and not in the others. The search gets the values to try from values.go and examples.go,
// and matches wildcards with pattern.go. A search can take exponential time, so a [Budget] limits the work.
package policyeval
