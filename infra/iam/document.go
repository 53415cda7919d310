// Package iam builds IAM policy documents and roles, and Karpenter's controller
// role with the permissions that its release needs.
package iam

import (
	"encoding/json"
	"slices"

	"github.com/genhcl/genhcl/tf"
)

// Document is an IAM policy document. It is always written with a Version.
type Document struct {
	Statements []Statement
}

// Statement is one statement of a [Document].
type Statement struct {
	Sid string
	// Deny makes the effect Deny rather than Allow.
	Deny bool
	// Principal is for trust policies and resource policies.
	Principal  Principal
	Actions    []string
	Resources  []tf.String
	Conditions []Condition
}

// Principal is whom a [Statement] is about.
type Principal struct {
	// Type is "AWS", "Service" or "Federated"; or "*", with no IDs, for anyone.
	Type string
	IDs  []tf.String
}

// Service returns the principal of an AWS service, such as "ec2.amazonaws.com".
func Service(name string) Principal {
	return Principal{Type: "Service", IDs: []tf.String{tf.Text(name)}}
}

// Condition tests one key of a request against Values.
type Condition struct {
	Operator string
	Key      tf.String
	Values   []tf.String
}

// When returns a condition whose key is literal text.
func When(operator, key string, values ...tf.String) Condition {
	return Condition{Operator: operator, Key: tf.Text(key), Values: values}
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

func (s Statement) object() tf.Object {
	var o tf.Object
	if s.Sid != "" {
		o = o.With("Sid", tf.Text(s.Sid))
	}
	effect := "Allow"
	if s.Deny {
		effect = "Deny"
	}
	o = o.With("Effect", tf.Text(effect))
	if s.Principal.Type == "*" {
		o = o.With("Principal", tf.Text("*"))
	} else if s.Principal.Type != "" {
		o = o.With("Principal", tf.Object{}.With(s.Principal.Type, oneOrMany(s.Principal.IDs)))
	}
	actions, _ := tf.TextList(s.Actions...).Items()
	o = o.With("Action", oneOrMany(actions))
	if len(s.Resources) > 0 {
		o = o.With("Resource", oneOrMany(s.Resources))
	}
	if len(s.Conditions) > 0 {
		o = o.With("Condition", byOperator(s.Conditions))
	}
	return o
}

func byOperator(conditions []Condition) tf.Object {
	var operators []string
	tests := map[string]tf.Object{}
	for _, c := range conditions {
		if !slices.Contains(operators, c.Operator) {
			operators = append(operators, c.Operator)
		}
		tests[c.Operator] = append(tests[c.Operator], tf.Field{Key: c.Key, Value: oneOrMany(c.Values)})
	}
	var o tf.Object
	for _, operator := range operators {
		o = o.With(operator, tests[operator])
	}
	return o
}

func oneOrMany(items []tf.String) tf.Value {
	if len(items) == 1 {
		return items[0]
	}
	return tf.ListOf(items...)
}
