package fields

import (
	"fmt"
	"iter"
	"reflect"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Plain returns the ordinary Go type that has the same values as a field of type t, such as []string for a tf.List.
func Plain(t reflect.Type) reflect.Type {
	switch t {
	case reflect.TypeFor[tf.String]():
		return reflect.TypeFor[string]()
	case reflect.TypeFor[tf.List]():
		return reflect.TypeFor[[]string]()
	case reflect.TypeFor[tf.Map]():
		return reflect.TypeFor[map[string]string]()
	}
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// Keys yields each field of a struct that has a config key, with that key.
func Keys(t reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for f := range t.Fields() {
			if key := f.Tag.Get("yaml"); key != "" && !yield(key, f) {
				return
			}
		}
	}
}

// ShapeOf returns the shape in a field's validate tag.
func ShapeOf(tag reflect.StructTag) check.Shape { return check.ShapeOf(tag.Get("validate")) }

// TypeOf returns Terraform's type constraint for a field of type t.
func TypeOf(t reflect.Type) string {
	switch t = Plain(t); t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "bool"
	case reflect.Int, reflect.Float64:
		return "number"
	case reflect.Slice:
		return "list(" + TypeOf(t.Elem()) + ")"
	case reflect.Map:
		return "map(" + TypeOf(t.Elem()) + ")"
	case reflect.Struct:
		var attributes []string
		for key, f := range Keys(t) {
			format := "%s = optional(%s)"
			if ShapeOf(f.Tag).Required {
				format = "%s = %s"
			}
			attributes = append(attributes, fmt.Sprintf(format, key, TypeOf(f.Type)))
		}
		return "object({ " + strings.Join(attributes, ", ") + " })"
	default:
		return "any"
	}
}

// convert returns an expression as the type of a field. Terraform converts a value for a resource's argument, but not
// inside the JSON or YAML that goes to Kubernetes.
func convert(t reflect.Type, expression tf.String) tf.String {
	source := conversion(t, "%s", 0)
	args := make([]tf.Value, strings.Count(source, "%s"))
	for i := range args {
		args[i] = expression
	}
	if kind := Plain(t).Kind(); kind == reflect.Slice || kind == reflect.Struct {
		return UnlessNull(expression, tf.Exprf(source, args...))
	}
	return tf.Exprf(source, args...)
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
		return objectConversion(t, subject, depth)
	default:
		return "to" + TypeOf(t) + "(" + subject + ")"
	}
}

// objectConversion leaves out the attributes that are null, as an optional one is, and the empty value of a taint. It
// keeps an unknown attribute, and a value that does not convert, so that the API server can name it.
func objectConversion(t reflect.Type, subject string, depth int) string {
	var attributes []string
	onlyText := true
	for key, f := range Keys(t) {
		onlyText = onlyText && TypeOf(f.Type) == "string"
		if attribute := subject + "." + key; ShapeOf(f.Tag).OneOf == nil { // a choice of words is text already
			converted := conversion(f.Type, attribute, depth)
			attributes = append(attributes, fmt.Sprintf("%s = try(%s, %s, null)", key, converted, attribute))
		}
	}
	if onlyText {
		return fmt.Sprintf("{ for key, value in %s : key => tostring(value) if value != null && value != \"\" }",
			subject)
	}
	return fmt.Sprintf("{ for key, value in merge(%s, { %s }) : key => value if value != null }",
		subject, strings.Join(attributes, ", "))
}

// LoopName returns the name of the loop variable in a for expression that is inside depth others.
func LoopName(depth int) string { return strings.Repeat("sub", depth) + "item" }
