package fields

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Get returns the expression for the field at key, converted to the field's type. It is unset if there is none. If it
// is a variable that may be null, fallback takes the place of null, unless fallback is nil.
func Get[T any](spec T, key string, fallback tf.Value) tf.String {
	value := reflect.ValueOf(spec)
	expressions := of(value)
	if !expressions[key].IsExpression() {
		return tf.String{}
	}
	field, tag, err := find(value, Path(key))
	if err != nil { // [SetStandIns] reports it
		return tf.String{}
	}
	expression := expressions[key]
	if fallback != nil {
		expressions = OrDefault(expressions, key, fallback)
	}
	if slices.Contains(unsetIfEmpty, key) {
		return convertUnlessEmpty(field.Type(), expression)
	}
	converted := convert(field.Type(), expression, expressions[key])
	if field.Kind() == reflect.String && tag.Get("load") == "content" {
		// Empty text is valid in such a field and means unset, but the API server refuses it.
		return tf.If(tf.Equal(expressions[key], tf.Text("")), nil, converted)
	}
	return converted
}

// Put returns object, which is spec as an object, with each of the spec's expressions at its path.
func Put[T any](spec T, object tf.Object) tf.Object {
	for _, key := range slices.Sorted(maps.Keys(of(reflect.ValueOf(spec)))) {
		if expression := Get(spec, key, nil); !expression.IsZero() {
			object, _ = put(object, Path(key), expression).(tf.Object)
		}
	}
	return object
}

func put(parent tf.Value, path []string, value tf.Value) tf.Value {
	if len(path) == 0 {
		return value
	}
	if items, isList := parent.(tf.Tuple); isList {
		index, _ := strconv.Atoi(strings.Trim(path[0], "[]")) // find has checked it
		items = slices.Clone(items)
		items[index] = put(items[index], path[1:], value)
		return items
	}
	object, _ := parent.(tf.Object)
	return object.With(path[0], put(values.Get(object, path[0]), path[1:], value))
}
