package nodes

import "github.com/genhcl/genhcl/tf"

// Fields returns the fields of a tagged struct, with each expression made to yield text.
// Terraform converts a number for a resource's argument, but not inside jsonencode.
func Fields[T any](tagged T) (tf.Object, error) {
	fields, err := tf.ObjectOf(tagged)
	spec, _ := asText(fields).(tf.Object)
	return spec, err
}

func asText(value tf.Value) tf.Value {
	text := func(s tf.String) tf.Value { return asText(s) }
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
			object = append(object, tf.Field{Key: tf.Text(key), Value: asText(entry)})
		}
		return object
	case tf.Tuple:
		tuple := make(tf.Tuple, len(v))
		for i, item := range v {
			tuple[i] = asText(item)
		}
		return tuple
	case tf.Object:
		object := make(tf.Object, len(v))
		for i, field := range v {
			object[i] = tf.Field{Key: field.Key, Value: asText(field.Value)}
		}
		return object
	}
	return value
}
