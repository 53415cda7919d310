// Package iam builds IAM policy documents and roles. Start with [NewController], which builds the role of Karpenter's
// controller with the permissions that the Karpenter release needs. Use [NewRole] and [Document] for any other role.
package iam

import (
	"encoding/json"

	"github.com/genhcl/genhcl/tf"
)

// Document is an IAM policy document. It is always written with a Version.
type Document struct {
	Statements []Statement
}

const policyVersion = "2012-10-17"

// TerraformValue implements [tf.Marshaler].
func (d Document) TerraformValue() tf.Value { return tf.JSON(d.object()) }

// MarshalJSON returns the document as IAM reads it. A value that only Terraform knows is shown as an expression
// inside ${...}.
func (d Document) MarshalJSON() ([]byte, error) { return json.Marshal(d.object()) }

func (d Document) object() tf.Object {
	statements := make(tf.Tuple, len(d.Statements))
	for i := range d.Statements {
		statements[i] = d.Statements[i].object()
	}
	return tf.Object{field("Version", tf.Text(policyVersion)), field("Statement", statements)}
}

func field(key string, value tf.Value) tf.Field { return tf.Field{Key: tf.Text(key), Value: value} }
