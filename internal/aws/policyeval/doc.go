// Package policyeval reads IAM policies and works out what they allow. It compares sets of requests, so it needs no
// list of AWS actions or resources, and it does not matter how statements are written or grouped.
//
// Start reading at [Evaluator.Evaluate], which decides whether a role allows a grant, and at
// [ExcessChecker.Classify], which decides whether a grant of the role allows more than is needed.
//
// The package uses these terms:
//
//   - A grant is a statement with one action and one resource, and any conditions.
//   - A request is one call to AWS: an action, a target, and values for some condition keys. The target is the
//     resource or, in a trust policy, the principal.
//   - A clause is a set of requests, written as a list of tests that a request must all pass.
//
// compiled.go turns each statement into clauses. search.go compares clauses by looking for a request that is in one
// clause and not in the others. It gets the values to try from values.go and samples.go, and matches wildcards with
// pattern.go. A search can take exponential time, so a [Budget] limits the work.
package policyeval
