package config

import (
	"reflect"
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/tf"
)

// This file decodes the Principal and the Condition of an IAM statement, whose syntax does not fit a Go struct.

func (c cursor) readPrincipal() (principal iam.Principal) {
	switch {
	case c.kind != scalar:
		c.decodeStruct(reflect.ValueOf(&principal).Elem())
	case strings.TrimSpace(c.text) == "*":
		principal.Anyone = true
	default:
		c.reject(`expected "*" or a mapping such as {AWS: ARN} or {Service: NAME}, found %q`, c.text)
	}
	return principal
}

func (c cursor) readConditions() (conditions []iam.Condition) {
	c.expect(mapping, "a mapping such as {StringEquals: {KEY: VALUE}}")
	for _, operator := range c.entries {
		tests := c.enterKey(operator)
		if tests.expect(mapping, "a mapping of keys to values") && len(tests.entries) == 0 {
			tests.reject("has no condition; add a condition key and a value, or remove the operator")
		}
		for _, test := range tests.entries {
			conditions = append(conditions, iam.Condition{
				Operator: operator.key, Key: tf.Text(test.key), Values: tests.enterKey(test).readConditionValues(),
			})
		}
	}
	return conditions
}

// readConditionValues reads one value or a list. It does not trim text, and it accepts empty text.
func (c cursor) readConditionValues() tf.List {
	if value, ok := c.readExpression(""); ok {
		return value.AsList()
	}
	c.tag = `load:"single"`
	return tf.ListOf(readItems(c, "a value, a list or {expr: EXPRESSION}", func(item cursor) tf.String {
		if item.kind == scalar {
			return tf.Text(item.text)
		}
		return item.readTextOrExpression()
	})...)
}
