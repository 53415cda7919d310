package nodes

import "github.com/genhcl/genhcl/tf"

// SpecObject converts a struct with tf tags to an object, and wraps each expression in tostring(). Terraform converts a
// number to a string for a resource's argument, but not inside jsonencode, where these objects go.
func SpecObject[T any](tagged T) (tf.Object, error) {
	fields, err := tf.ObjectOf(tagged)
	spec, _ := stringifyExpressions(fields).(tf.Object)
	return spec, err
}

// stringifyExpressions returns value with every expression in it converted to a string.
func stringifyExpressions(value tf.Value) tf.Value {
	text := func(s tf.String) tf.Value { return stringifyExpressions(s) }
	switch v := value.(type) {
	case tf.String:
		if v.IsExpression() {
			return tf.Call("tostring", v)
		}
	case tf.List:
		return tf.For(v, text)
	case tf.Map:
		if !v.Expression().IsZero() {
			return tf.Call("zipmap", tf.Call("keys", v), tf.For(tf.Call("values", v).AsList(), text))
		}
		object := tf.Object{}
		for key, entry := range v.Known() {
			object = append(object, tf.Field{Key: tf.Text(key), Value: stringifyExpressions(entry)})
		}
		return object
	case tf.Tuple:
		tuple := make(tf.Tuple, len(v))
		for i, item := range v {
			tuple[i] = stringifyExpressions(item)
		}
		return tuple
	case tf.Object:
		object := make(tf.Object, len(v))
		for i, field := range v {
			object[i] = tf.Field{Key: field.Key, Value: stringifyExpressions(field.Value)}
		}
		return object
	}
	return value
}
