// Package guard builds the resources by which Terraform remembers what was applied, and stops a
// plan that would lose running nodes. They work in any cloud, and need nothing but the state.
// Start with [NewApplied]. docs/safety.md describes the guards for users.
//
// A guard is a terraform_data that keeps an old value through ignore_changes, with a postcondition
// on that value. Replacing the guard makes it forget, and so is how a user gives consent.
// Users' state holds each guard's label and keys, so never rename one.
package guard

import (
	"strconv"

	"github.com/genhcl/genhcl/tf"
)

var remembered = tf.Expr("self.input")

// List is a component that is no more than its resources.
type List []tf.Resource

// AddTo implements [tf.Component].
func (l List) AddTo(stack *tf.Stack) { stack.Add(l...) }

// Consent returns the end of a guard's message: the command that lets the change go ahead.
func Consent(label string) string {
	return "run terraform apply -replace=terraform_data." + label + " (in a module, put the module's address before it)."
}

// Remembering returns a guard whose input is a map. Each apply writes the entries, and drops any
// other key but the kept ones. Those stay as an earlier apply wrote them, or stay absent.
func Remembering(label string, entries tf.Object, kept []string) *tf.Trigger {
	// Terraform ignores single keys only of a map. Of an object it would ignore the whole.
	guard := &tf.Trigger{Meta: tf.Meta{Label: label}, Input: tf.Call("tomap", entries)}
	for _, key := range kept {
		guard.Lifecycle.IgnoreChanges = append(guard.Lifecycle.IgnoreChanges, "input["+strconv.Quote(key)+"]")
	}
	return guard
}

// Unchanged returns a guard that stops the plan with a message if the value is not the one first applied.
func Unchanged(label string, value, message tf.String) *tf.Trigger {
	guard := &tf.Trigger{Meta: tf.Meta{Label: label}, Input: value}
	guard.Lifecycle = tf.Lifecycle{
		IgnoreChanges:  []string{"input"},
		Postconditions: []tf.Condition{{Test: tf.Equal(remembered, value), Message: message}},
	}
	return guard
}
