// Package values reads and edits nested data, such as a Kubernetes object or a Helm chart's values. An edit returns a
// copy and leaves its argument unchanged. Start at [Get] and [Set]. [AppendYAML] writes such data as a
// values file for Helm.
package values

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Index returns the path element for item i of a list, such as "[2]".
func Index(i int) string { return "[" + strconv.Itoa(i) + "]" }

// normalize converts a tf.List to a tuple and a tf.Map to an object, but returns the list's or map's expression if only
// Terraform knows the items. Other values are returned unchanged.
func normalize(v tf.Value) tf.Value {
	switch v := v.(type) {
	case tf.List:
		if !v.Expression().IsZero() {
			return v.Expression()
		}
		return tf.For(v, func(item tf.String) tf.Value { return item })
	case tf.Map:
		if !v.Expression().IsZero() {
			return v.Expression()
		}
		object := tf.Object{}
		for key, value := range v.Known() {
			object = append(object, tf.Field{Key: tf.Text(key), Value: value})
		}
		return object
	}
	return v
}

func indexOf(o tf.Object, key string) int {
	return slices.IndexFunc(o, func(f tf.Field) bool { return f.Key.String() == key })
}

// Get returns the value at a path of keys, or nil if there is none.
func Get(v tf.Value, path ...string) tf.Value {
	for _, key := range path {
		object, _ := normalize(v).(tf.Object)
		at := indexOf(object, key)
		if at < 0 {
			return nil
		}
		v = object[at].Value
	}
	return normalize(v)
}

// SplitPath splits a dotted path, such as "controller.image", into its keys.
func SplitPath(dotted string) []string { return strings.Split(dotted, ".") }

// Text returns v's text if v is a literal string, and otherwise "".
func Text(v tf.Value) string {
	s, _ := v.(tf.String)
	text, _ := s.Literal()
	return text
}

// Set returns o with v at a dotted path, creating objects on the way. If v is nil or an unset string, Set returns o
// unchanged.
func Set(o tf.Object, dotted string, v tf.Value) tf.Object {
	if s, isString := v.(tf.String); v == nil || (isString && s.IsZero()) {
		return o
	}
	key, rest, nested := strings.Cut(dotted, ".")
	if nested {
		inner, _ := Get(o, key).(tf.Object)
		v = Set(inner, rest, v)
	}
	return o.With(key, v)
}

// Without returns o with the value at a dotted path removed.
func Without(o tf.Object, dotted string) tf.Object {
	key, rest, nested := strings.Cut(dotted, ".")
	if !nested {
		return slices.DeleteFunc(slices.Clone(o), func(f tf.Field) bool { return f.Key.String() == key })
	}
	if inner, ok := Get(o, key).(tf.Object); ok {
		return Set(o, key, Without(inner, rest))
	}
	return o
}

// Merge returns base overridden by top, by Helm's rules: two objects are merged key by key, and any other value in top
// replaces the value in base.
func Merge(base, top tf.Object) tf.Object {
	merged := slices.Clone(base)
	for _, field := range top {
		at := indexOf(base, field.Key.String())
		if at < 0 {
			merged = append(merged, field)
			continue
		}
		baseObject, wasObject := normalize(base[at].Value).(tf.Object)
		if topObject, isObject := normalize(field.Value).(tf.Object); isObject && wasObject {
			field.Value = Merge(baseObject, topObject)
		}
		merged[at] = field
	}
	return merged
}

// Transform returns a deep copy of v, in which each value that is not an object or a tuple is replaced by the result of
// convert. v must not contain itself.
func Transform(v tf.Value, convert func(tf.Value) tf.Value) tf.Value {
	switch v := v.(type) {
	case tf.Object:
		object := slices.Clone(v)
		for i, field := range v {
			object[i].Value = Transform(field.Value, convert)
		}
		return object
	case tf.Tuple:
		tuple := slices.Clone(v)
		for i, item := range v {
			tuple[i] = Transform(item, convert)
		}
		return tuple
	}
	return convert(v)
}

// Clone returns a deep copy of o, which must not contain itself.
func Clone(o tf.Object) tf.Object {
	return Transform(o, func(v tf.Value) tf.Value { return v }).(tf.Object)
}

// maxDepth is the depth of nesting at which [Walk] stops. Package tf refuses to write data that is nested so deeply, so
// a value that Walk skips never reaches the output.
const maxDepth = 1024

// Walk yields v and every value nested in it, each with its path, parents first. It stops early if a value contains
// itself.
func Walk(v tf.Value) iter.Seq2[[]string, tf.Value] {
	return func(yield func([]string, tf.Value) bool) { walk(v, nil, yield) }
}

func walk(v tf.Value, path []string, yield func([]string, tf.Value) bool) bool {
	v, path = normalize(v), slices.Clip(path)
	more := len(path) <= maxDepth && yield(path, v)
	switch v := v.(type) {
	case tf.Object:
		for _, field := range v {
			more = more && walk(field.Value, append(path, field.Key.String()), yield)
		}
	case tf.Tuple:
		for i, item := range v {
			more = more && walk(item, append(path, Index(i)), yield)
		}
	}
	return more
}

// Find yields every value that matches a dotted path, in which * stands for each item of a list.
func Find(v tf.Value, dotted string) iter.Seq2[[]string, tf.Value] {
	return func(yield func([]string, tf.Value) bool) { find(v, nil, SplitPath(dotted), yield) }
}

// find yields the values under v that match the steps in want. path is the path of v.
func find(v tf.Value, path, want []string, yield func([]string, tf.Value) bool) bool {
	v, path = normalize(v), slices.Clip(path)
	if len(want) == 0 {
		return yield(path, v)
	}
	more := true
	switch v := v.(type) {
	case tf.Object:
		if at := indexOf(v, want[0]); at >= 0 {
			more = find(v[at].Value, append(path, want[0]), want[1:], yield)
		}
	case tf.Tuple:
		for i := 0; more && want[0] == "*" && i < len(v); i++ {
			more = find(v[i], append(path, Index(i)), want[1:], yield)
		}
	}
	return more
}

// Expressions yields every Terraform expression in v, with its path.
func Expressions(v tf.Value) iter.Seq2[[]string, tf.String] {
	return func(yield func([]string, tf.String) bool) {
		for path, found := range Walk(v) {
			if s, _ := found.(tf.String); s.IsExpression() && !yield(path, s) {
				return
			}
		}
	}
}
