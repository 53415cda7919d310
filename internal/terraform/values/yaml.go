package values

// This file writes Helm values as YAML. A YAML library is not used, because the Go libraries give up block text for a
// script with an emoji or with a space at the end of a line, and would take most of the time of a large fleet.
// yamltext.go writes the strings.

import (
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/genhcl/genhcl/tf"
)

// AppendYAML appends the literal fields of o as YAML, and returns the remaining fields, which only Terraform can
// evaluate. A comment stands in the place of each of those. Merging the two by Helm's rules gives o again. Helm does
// not merge lists, so a list that contains an expression is left to Terraform as a whole.
func AppendYAML(out []byte, o tf.Object) (yaml []byte, rest tf.Object) {
	w := yamlWriter{out: out}
	rest, _ = w.split(o, 0)
	return w.out, rest
}

type yamlWriter struct{ out []byte }

// split writes the literal fields of an object, and returns the others. It reports whether it wrote a field.
func (w *yamlWriter) split(o tf.Object, depth int) (rest tf.Object, wrote bool) {
	for _, field := range o {
		start := len(w.out)
		inner, isObject := yamlValue(field.Value).(tf.Object)
		switch {
		case IsLiteral(field.Key) && IsLiteral(field.Value):
			w.indent(depth)
			w.field(field, depth)
			wrote = true
			continue
		case IsLiteral(field.Key) && isObject:
			w.indent(depth)
			w.out = append(appendScalar(w.out, Text(field.Key)), ":\n"...)
			if innerRest, wroteInner := w.split(inner, depth+1); wroteInner {
				rest, wrote = append(rest, tf.Field{Key: field.Key, Value: innerRest}), true
				continue
			}
			w.out = w.out[:start] // a key with nothing under it would mean null, which removes an earlier value
		}
		w.indent(depth)
		w.out = append(appendScalar(append(w.out, "# "...), field.Key.String()), ": set by Terraform\n"...)
		rest = append(rest, field)
	}
	return rest, wrote
}

// yamlValue is like normalize, but returns nil for every value that means null.
func yamlValue(v tf.Value) tf.Value {
	if unset, ok := v.(interface{ IsZero() bool }); ok && unset.IsZero() {
		return nil
	}
	return normalize(v)
}

// IsLiteral reports whether v can be written without Terraform.
func IsLiteral(v tf.Value) bool {
	switch v := yamlValue(v).(type) {
	case nil, tf.Bool, tf.Number:
	case tf.String:
		return !v.IsExpression()
	case tf.Tuple:
		for _, item := range v {
			if !IsLiteral(item) {
				return false
			}
		}
	case tf.Object:
		for _, field := range v {
			if field.Key.IsExpression() || !IsLiteral(field.Value) {
				return false
			}
		}
	default:
		return false
	}
	return true
}

func (w *yamlWriter) indent(depth int) {
	for range depth {
		w.out = append(w.out, "  "...)
	}
}

// field writes a literal field. The caller has written the indentation of its first line.
func (w *yamlWriter) field(field tf.Field, depth int) {
	w.out = append(appendScalar(w.out, Text(field.Key)), ':')
	value := yamlValue(field.Value)
	if isNested(value) {
		w.out = append(w.out, '\n')
		w.indent(depth + 1)
	} else {
		w.out = append(w.out, ' ')
	}
	w.value(value, depth+1)
}

// isNested reports whether a value starts on a new line after its key.
func isNested(v tf.Value) bool {
	object, _ := v.(tf.Object)
	list, _ := v.(tf.Tuple)
	return len(object) > 0 || len(list) > 0
}

// value writes a literal value from the current position to the end of its last line. depth is the indentation of any
// further lines.
func (w *yamlWriter) value(v tf.Value, depth int) {
	switch v := v.(type) {
	case tf.Object:
		for i, field := range v {
			w.indent(min(i, 1) * depth)
			w.field(field, depth)
		}
		if len(v) == 0 {
			w.out = append(w.out, "{}\n"...)
		}
	case tf.Tuple:
		w.list(v, depth)
	case tf.String:
		w.text(norm.NFC.String(Text(v)), depth)
	case tf.Number:
		w.out = append(strconv.AppendFloat(w.out, float64(v), 'f', -1, 64), '\n')
	case tf.Bool:
		w.out = append(strconv.AppendBool(w.out, bool(v)), '\n')
	default:
		w.out = append(w.out, "null\n"...)
	}
}

// list writes each item on a line of its own, so that adding an item adds one line. A list of one-line text inside
// another list, such as a path, takes one line.
func (w *yamlWriter) list(items tf.Tuple, depth int) {
	if len(items) == 0 {
		w.out = append(w.out, "[]\n"...)
	}
	for i, item := range items {
		w.indent(min(i, 1) * depth)
		w.out = append(w.out, "- "...)
		words, isList := item.(tf.List)
		if !isList || words.IsEmpty() {
			w.value(yamlValue(item), depth+1)
			continue
		}
		texts, _ := words.Items()
		separator := "["
		for _, text := range texts {
			w.out, separator = appendScalar(append(w.out, separator...), Text(text)), ", "
		}
		w.out = append(w.out, "]\n"...)
	}
}
