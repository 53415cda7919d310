package guard

import (
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Prefix returns the guard that stops a plan after terraform.prefix has changed. A new prefix changes
// every other label, so this one does not hold it. Where a state may have several clusters, cluster is
// some text that tells this one from the others. Otherwise it is empty.
func Prefix(prefix, cluster string) *tf.Trigger {
	label := "genhcl_prefix"
	if cluster != "" {
		label += "_" + naming.Hash(cluster)
	}
	guard := Unchanged(label, tf.Text(prefix), tf.Format("terraform.prefix was %s, and is now %s. Terraform would destroy every resource, and drain the nodes. "+
		"Restore the prefix, or add a moved block for each resource and %s", remembered, tf.Text(prefix), tf.Text(Consent(label))))
	guard.Comment = "Guard: stops a plan that gives every resource a new address."
	return guard
}
