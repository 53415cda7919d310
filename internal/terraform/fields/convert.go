package fields

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Terraform converts a value to the type of a resource's argument, but not inside the JSON that goes to Kubernetes.
// This file writes that conversion. HCL leaves it out for a variable of the field's type: see [tf.IfTyped].

// convert returns value as the type of a field. value is the field's expression, with or without a default for null.
func convert(t reflect.Type, expression, value tf.String) tf.String {
	apply := func(source string) tf.String {
		if source == "%s" {
			return value
		}
		converted := tf.Exprf(source, slices.Repeat([]tf.Value{value}, strings.Count(source, "%s"))...)
		if kind := Plain(t).Kind(); kind == reflect.Slice || kind == reflect.Struct {
			return UnlessNull(value, converted)
		}
		return converted
	}
	return tf.IfTyped(expression, TypeOf(t), apply(withoutNulls(t, "%s", 0)), apply(conversion(t, "%s", 0)))
}

// unsetIfEmpty lists the fields of a spec in which an empty list means the same as none, but gives the object another
// hash, so that Karpenter would replace its nodes.
var unsetIfEmpty = []string{
	"template.spec.taints", "template.spec.startupTaints", "blockDeviceMappings", "networkInterfaces", "dataDisks",
}

// convertUnlessEmpty is [convert] for a list of objects, with null in place of an empty list.
func convertUnlessEmpty(t reflect.Type, list tf.String) tf.String {
	isEmpty := tf.Exprf("length(%s) == 0", list)
	if refs := list.References(); len(refs) == 1 && list.String() == "${"+refs[0]+"}" {
		isEmpty = tf.Exprf(variableIsEmpty, list)
	}
	apply := func(source string) tf.String { return tf.Exprf("%s ? null : "+source, isEmpty, list) }
	return tf.IfTyped(list, TypeOf(t), apply(withoutNulls(t, "%s", 0)), apply(conversion(t, "%s", 0)))
}

// variableIsEmpty is true for null too, so the output is the same whichever default the variable has.
const variableIsEmpty = "try(length(%s), 0) == 0"

// TakesEmptyAsNull reports whether an expression from [Get] is null if the variable at an address is an empty list.
func TakesEmptyAsNull(expression tf.String, address string) bool {
	return strings.Contains(expression.String(), fmt.Sprintf(variableIsEmpty, address))
}

// UnlessNull returns converted, which is made from expression and fails for null. If expression is a variable that may
// be null, the result is null when the variable is.
func UnlessNull(expression, converted tf.String) tf.String {
	if !expression.Optional() {
		return converted
	}
	return tf.Exprf("%s == null ? null : %s", expression, converted)
}

// conversion returns the source that converts subject to the type t. depth counts the lists around subject.
func conversion(t reflect.Type, subject string, depth int) string {
	switch t = Plain(t); t.Kind() {
	case reflect.Slice:
		item := LoopName(depth)
		return fmt.Sprintf("[for %s in %s : %s]", item, subject, conversion(t.Elem(), item, depth+1))
	case reflect.Map:
		return fmt.Sprintf("{ for key, value in %s : key => tostring(value) }", subject)
	case reflect.Struct:
		if isOnlyText(t) {
			return setAttributes(t, subject, "tostring(value)", nil)
		}
		// This keeps an unknown attribute, and a value that does not convert, so that the API server can name it.
		var converted []string
		for key, f := range Keys(t) {
			if attribute := subject + "." + key; ShapeOf(f.Tag).OneOf == nil { // a choice of words is text already
				converted = append(converted,
					fmt.Sprintf("%s = try(%s, %s, null)", key, conversion(f.Type, attribute, depth), attribute))
			}
		}
		return setAttributes(t, subject, "value", converted)
	default:
		return "to" + TypeOf(t) + "(" + subject + ")"
	}
}

// withoutNulls is [conversion] for a subject that has the type t already. It only removes the optional attributes that
// the caller left out, which Terraform sets to null.
func withoutNulls(t reflect.Type, subject string, depth int) string {
	switch t = Plain(t); t.Kind() {
	case reflect.Slice:
		item := LoopName(depth)
		if each := withoutNulls(t.Elem(), item, depth+1); each != item {
			return fmt.Sprintf("[for %s in %s : %s]", item, subject, each)
		}
	case reflect.Struct:
		var nested []string
		for key, f := range Keys(t) {
			if inner := withoutNulls(f.Type, subject+"."+key, depth); inner != subject+"."+key {
				nested = append(nested, fmt.Sprintf("%s = try(%s, null)", key, inner))
			}
		}
		return setAttributes(t, subject, "value", nested)
	default:
	}
	return subject
}

// setAttributes returns the source of an object with those attributes of subject that are set. value is the source of
// each one's value. replaced has assignments that take the place of the subject's own.
func setAttributes(t reflect.Type, subject, value string, replaced []string) string {
	if replaced != nil {
		subject = "merge(" + subject + ", { " + strings.Join(replaced, ", ") + " })"
	}
	isSet := "value != null"
	if isOnlyText(t) {
		isSet += ` && value != ""` // a taint's value may be empty, but the API server wants it left out then
	}
	return fmt.Sprintf("{ for key, value in %s : key => %s if %s }", subject, value, isSet)
}

func isOnlyText(object reflect.Type) bool {
	for _, f := range Keys(object) {
		if TypeOf(f.Type) != "string" {
			return false
		}
	}
	return true
}

// LoopName returns the name of the loop variable in a for expression that is inside depth others.
func LoopName(depth int) string { return strings.Repeat("sub", depth) + "item" }
