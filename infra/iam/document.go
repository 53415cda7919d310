// Package iam builds IAM policy documents and roles, and Karpenter's controller
// role with the permissions that its release needs.
package iam

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Document is an IAM policy document. It is always written with a Version.
type Document struct {
	Statements []Statement
}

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
	return tf.Object{}.With("Version", tf.Text("2012-10-17")).With("Statement", statements)
}

// unknownLength is what a value that only Terraform knows is taken to need. An
// ARN may be longer, but few are half as long.
const unknownLength = 256

// Size returns the document's length in characters, and whether that is exact. A
// value that holds an expression counts as 256. A malformed document has no size.
func (d Document) Size() (size int, exact bool) {
	exact = true
	var standIn func(tf.Value) tf.Value
	standIn = func(value tf.Value) tf.Value {
		switch value := value.(type) {
		case tf.Object:
			for i, field := range value {
				value[i].Value = standIn(field.Value)
			}
		case tf.Tuple:
			for i, item := range value {
				value[i] = standIn(item)
			}
		case tf.List:
			items, known := value.Items()
			if !known {
				return standIn(tf.Expr("unknown"))
			}
			tuple := make(tf.Tuple, len(items))
			for i, item := range items {
				tuple[i] = standIn(item)
			}
			return tuple
		case tf.String:
			if value.IsExpression() {
				exact = false
				return tf.Text(strings.Repeat("x", unknownLength))
			}
		}
		return value
	}
	encoded, _ := json.Marshal(standIn(d.object())) // writing the stack reports what is malformed
	return len(encoded), exact
}

// Fits reports a document that is longer than limit. A plan does not measure it, so
// it would fail only at apply. The error names the document and the way out.
func (d Document) Fits(name string, limit int, wayOut string) error {
	size, exact := d.Size()
	return fits(name, size, exact, limit, wayOut)
}

func fits(name string, size int, exact bool, limit int, wayOut string) error {
	switch {
	case size <= limit:
		return nil
	case exact:
		return fmt.Errorf("%s would have %d characters, AWS allows %d; %s", name, size, limit, wayOut)
	}
	return fmt.Errorf("%s could reach %d characters, with room left for each expression, AWS allows %d; %s", name, size, limit, wayOut)
}
