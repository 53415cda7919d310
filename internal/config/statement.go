package config

import (
	"reflect"
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/tf"
)

// This file decodes the Principal and the Condition of an IAM statement, whose syntax does not fit a Go struct.

func (d *decoder) principal(n *node, path []string) (principal iam.Principal) {
	switch {
	case n.kind != scalar:
		d.structure(n, reflect.ValueOf(&principal).Elem(), path)
	case strings.TrimSpace(n.text) == "*":
		principal.Anyone = true
	default:
		d.reject(path, `expected "*" or a mapping such as {AWS: ARN} or {Service: NAME}, found %q`, n.text)
	}
	return principal
}

func (d *decoder) conditions(n *node, path []string) []iam.Condition {
	var conditions []iam.Condition
	d.expect(n, mapping, path, "a mapping such as {StringEquals: {KEY: VALUE}}")
	for _, operator := range n.entries {
		operatorPath := child(path, operator.key)
		d.recordPosition(operator.value, operatorPath, operator.at)
		isMapping := d.expect(operator.value, mapping, operatorPath, "a mapping of keys to values")
		if isMapping && len(operator.value.entries) == 0 {
			d.reject(operatorPath, "tests nothing; give it a key and a value, or remove it")
		}
		for _, test := range operator.value.entries {
			testPath := child(operatorPath, test.key)
			d.recordPosition(test.value, testPath, test.at)
			conditions = append(conditions, iam.Condition{
				Operator: operator.key, Key: tf.Text(test.key), Values: d.conditionValues(test.value, testPath),
			})
		}
	}
	return conditions
}

// conditionValues decodes one value or a list. It does not trim text, and it accepts empty text.
func (d *decoder) conditionValues(n *node, path []string) tf.List {
	if value, ok := d.expression(n, path, ""); ok {
		return value.AsList()
	}
	const want = "a value, a list or {expr: EXPRESSION}"
	return tf.ListOf(items(d, n, path, `load:"single"`, want, func(item *node, path []string) tf.String {
		if item.kind == scalar {
			return tf.Text(item.text)
		}
		return d.textOrExpression(item, path, "")
	})...)
}
