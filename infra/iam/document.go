// Package iam builds IAM policy documents and roles, and Karpenter's controller
// role with the permissions that its release needs.
package iam

import (
	"encoding/json"

	"github.com/genhcl/genhcl/tf"
)

// Document is an IAM policy document. It is always written with a Version.
type Document struct {
	Statements []Statement
}

const version = "2012-10-17"

// TerraformValue implements [tf.Marshaler].
func (d Document) TerraformValue() tf.Value { return tf.JSON(d.object()) }

// MarshalJSON returns the document as IAM reads it. A value that only Terraform
// can supply appears as its expression, inside ${...}.
func (d Document) MarshalJSON() ([]byte, error) { return json.Marshal(d.object()) }

func (d Document) object() tf.Object {
	statements := make(tf.Tuple, len(d.Statements))
	for i, s := range d.Statements {
		statements[i] = s.object()
	}
	return tf.Object{field("Version", tf.Text(version)), field("Statement", statements)}
}

func field(key string, value tf.Value) tf.Field { return tf.Field{Key: tf.Text(key), Value: value} }
