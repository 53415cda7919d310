// Package guard builds guards: Terraform resources that record in the state what was applied, and stop a plan that
// would lose running nodes. They work in any cloud, and need only the state. Start at [NewRecord].
// docs/explanation/guards.md describes the guards for users.
//
// A guard is a terraform_data resource that keeps its old input through ignore_changes, and has a postcondition that
// compares the old input with the config. A user overrides a guard by replacing it, which discards the old input.
// Users' state contains each guard's label and keys, so never rename them.
package guard

import (
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// recordedInput is the expression with which a guard's postconditions read the guard's input from the state.
var recordedInput = tf.Expr("self.input")

// List is a list of resources that can be used as a [tf.Component].
type List []tf.Resource

// AddTo implements [tf.Component].
func (l List) AddTo(stack *tf.Stack) { stack.Add(l...) }

// OverrideHint returns the end of a guard's error message: the command that overrides the guard with this label.
func OverrideHint(label string) string {
	return "run terraform apply -replace=terraform_data." + label +
		" (in a module, put the module's address before it)."
}

// RememberKeys returns a guard whose input is a map. Each apply writes entries to the map and removes all other keys,
// except for the keys in kept. Terraform ignores changes to a key in kept: the key keeps the value from an earlier
// apply, or stays absent. The keys in kept must not contain characters that need escaping in HCL.
func RememberKeys(label string, entries tf.Object, kept []string) *tf.Trigger {
	// ignore_changes can name single keys only of a map. For an object, Terraform would ignore the whole input.
	guard := &tf.Trigger{Meta: tf.Meta{Label: label}, Input: tf.Call("tomap", entries)}
	guard.Lifecycle.IgnoreChanges = make([]string, len(kept))
	for i, key := range kept {
		guard.Lifecycle.IgnoreChanges[i] = `input["` + key + `"]`
	}
	return guard
}

// RequireUnchanged returns a guard that stops the plan with message if value differs from the value that was first
// applied.
func RequireUnchanged(label string, value, message tf.String) *tf.Trigger {
	guard := &tf.Trigger{Meta: tf.Meta{Label: label}, Input: value}
	guard.Lifecycle = tf.Lifecycle{
		IgnoreChanges:  []string{"input"},
		Postconditions: []tf.Condition{{Test: tf.Equal(recordedInput, value), Message: message}},
	}
	return guard
}

// Prefix returns the guard that stops a plan after terraform.prefix has changed. Unlike every other label, this guard's
// label does not contain the prefix, so the guard survives the change.
//
// If the state may contain several clusters, cluster is text that identifies this cluster. Otherwise it is empty.
func Prefix(prefix, cluster string) *tf.Trigger {
	label := "genhcl_prefix"
	if cluster != "" {
		label += "_" + naming.Hash(cluster)
	}
	message := tf.Format("terraform.prefix was %s, and is now %s. Terraform would destroy every resource, "+
		"and drain the nodes. Restore the prefix, or add a moved block for each resource and %s",
		recordedInput, tf.Text(prefix), tf.Text(OverrideHint(label)))
	guard := RequireUnchanged(label, tf.Text(prefix), message)
	guard.Comment = "Guard: stops a plan that changes terraform.prefix, and so the address of every resource."
	return guard
}
