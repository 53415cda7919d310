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
