package drift

import (
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// changedDefault starts a sentence about the first variable in a value whose default changes. It returns "" if there is
// none. A type counts too, since it may have defaults for its attributes.
func (c comparison) changedDefault(value tf.Value) string {
	for _, expression := range values.Expressions(value) {
		for _, address := range expression.References() {
			old, next := c.old.variable(address), c.next.variable(address)
			from, to := plain(old.Default), plain(next.Default)
			isNone := func(v tf.Value) bool { return v == nil || sameValue(v, tf.Tuple{}) }
			staysUnset := fields.TakesEmptyAsNull(expression, address) && isNone(from) && isNone(to)
			if !staysUnset && !sameValue(from, to) {
				return "uses " + address + ", whose default " + describe(from, to)
			}
			if old.Type != next.Type && old.Type != "" && next.Type != "" {
				return "uses " + address + ", whose type changes"
			}
		}
	}
	return ""
}

// sameValue ignores the order of an object's keys.
func sameValue(a, b tf.Value) bool {
	flatten := func(v tf.Value) map[string]tf.Value {
		flat := map[string]tf.Value{}
		for path, part := range values.Walk(v) {
			switch part.(type) {
			case tf.Object:
				part = tf.Object{}
			case tf.Tuple:
				part = tf.Tuple{}
			}
			flat[strings.Join(path, "\x00")] = part
		}
		return flat
	}
	return reflect.DeepEqual(flatten(a), flatten(b))
}

// variable returns the declaration of var.NAME, or the zero Variable.
func (c Cluster) variable(address string) tf.Variable {
	if at := slices.IndexFunc(c.Variables, func(v tf.Variable) bool { return "var."+v.Name == address }); at >= 0 {
		return c.Variables[at]
	}
	return tf.Variable{}
}
