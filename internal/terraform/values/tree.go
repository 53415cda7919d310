// Package values reads and reshapes nested data, such as a Kubernetes object or a
// chart's values. It changes nothing in place.
package values

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Index returns the step of a path that picks an item of a list.
func Index(i int) string { return "[" + strconv.Itoa(i) + "]" }

// plain turns a tf.List or a tf.Map into a tuple, an object or an expression.
func plain(v tf.Value) tf.Value {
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

// Get returns what a path of keys leads to, or nil.
func Get(v tf.Value, path ...string) tf.Value {
	for _, key := range path {
		object, _ := plain(v).(tf.Object)
		at := indexOf(object, key)
		if at < 0 {
			return nil
		}
		v = object[at].Value
	}
	return plain(v)
}

// Keys splits a path that is written with dots.
func Keys(dotted string) []string { return strings.Split(dotted, ".") }

// Text returns a value that is literal text, and otherwise "".
func Text(v tf.Value) string {
	s, _ := v.(tf.String)
	text, _ := s.Literal()
	return text
}

// Set returns o with a value at a dotted path. Nil, or an unset string, sets nothing.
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

// Without returns o less what is at a dotted path.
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

// Merge lays top over base as Helm does: objects merge, and all else replaces.
func Merge(base, top tf.Object) tf.Object {
	merged := slices.Clone(base)
	for _, field := range top {
		at := indexOf(base, field.Key.String())
		if at < 0 {
			merged = append(merged, field)
			continue
		}
		under, wasObject := plain(base[at].Value).(tf.Object)
		if over, isObject := plain(field.Value).(tf.Object); isObject && wasObject {
			field.Value = Merge(under, over)
		}
		merged[at] = field
	}
	return merged
}

// maxDepth is more than tf writes, so a value that Walk gives up on never reaches the output.
const maxDepth = 1024

// Walk yields v and everything in it, each with its path, parents first. It ends early in a
// value that contains itself, which tf refuses to write.
func Walk(v tf.Value) iter.Seq2[[]string, tf.Value] {
	return func(yield func([]string, tf.Value) bool) { walk(v, nil, yield) }
}

func walk(v tf.Value, path []string, yield func([]string, tf.Value) bool) bool {
	v, path = plain(v), slices.Clip(path)
	going := len(path) <= maxDepth && yield(path, v)
	switch v := v.(type) {
	case tf.Object:
		for _, field := range v {
			going = going && walk(field.Value, append(path, field.Key.String()), yield)
		}
	case tf.Tuple:
		for i, item := range v {
			going = going && walk(item, append(path, Index(i)), yield)
		}
	}
	return going
}

// Find yields what is at a dotted path, in which * stands for each item of a list.
func Find(v tf.Value, dotted string) iter.Seq2[[]string, tf.Value] {
	want := Keys(dotted)
	matches := func(step, wanted string) bool {
		return step == wanted || (wanted == "*" && strings.HasPrefix(step, "["))
	}
	return func(yield func([]string, tf.Value) bool) {
		for path, found := range Walk(v) {
			if slices.EqualFunc(path, want, matches) && !yield(path, found) {
				return
			}
		}
	}
}

// Expressions yields the values that only Terraform knows.
func Expressions(v tf.Value) iter.Seq2[[]string, tf.String] {
	return func(yield func([]string, tf.String) bool) {
		for path, found := range Walk(v) {
			if s, _ := found.(tf.String); s.IsExpression() && !yield(path, s) {
				return
			}
		}
	}
}
