package guard

import (
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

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
	guard.Comment = "Guard: stops a plan that gives every resource a new address."
	return guard
}
