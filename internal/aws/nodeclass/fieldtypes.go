package nodeclass

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// valueType is the type of a field, in the words that an error message uses.
type valueType string

const (
	aBool     valueType = "true or false"
	aText     valueType = "text"
	anInteger valueType = "a whole number"
	aCount    valueType = "a whole number from 0 to 4294967295"
	aNumber   valueType = "a number"
	aDuration valueType = "a duration such as 30s"
	aList     valueType = "a list"
	aMapping  valueType = "a mapping"
	// unchecked is for the few fields that accept several types, or whose nested fields are not listed.
	unchecked valueType = "anything"
)

func (want valueType) accepts(value tf.Value) bool {
	switch value := value.(type) {
	case tf.Bool:
		return want == aBool
	case tf.Number:
		whole := float64(value) == math.Trunc(float64(value))
		return want == aNumber || (want == anInteger && whole) ||
			(want == aCount && whole && value >= 0 && value <= math.MaxUint32)
	case tf.String:
		_, err := time.ParseDuration(value.String())
		return want == aText || (want == aDuration && err == nil)
	}
	return false
}

// fieldType describes a field of a document that another program decodes, such as the kubelet's configuration.
type fieldType struct {
	want valueType
	// nested has the fields of a mapping by key, or under * if the user chooses the keys. A list's items are under [].
	nested map[string]*fieldType
}

// newFieldType returns the type of a document, from the paths of its fields separated by spaces. In a path, [] stands
// for each item of a list, and * for each key of a mapping.
func newFieldType(pathsByType map[valueType]string) *fieldType {
	document := &fieldType{}
	for want, paths := range pathsByType {
		for path := range strings.FieldsSeq(paths) {
			field := document
			for key := range strings.SplitSeq(path, ".") {
				if field.nested == nil {
					field.want, field.nested = aMapping, map[string]*fieldType{}
				}
				if key == "[]" {
					field.want = aList
				}
				if field.nested[key] == nil {
					field.nested[key] = &fieldType{}
				}
				field = field.nested[key]
			}
			field.want = want
		}
	}
	return document
}

// mismatch is a value of the wrong type or, if want is empty, a key that the document does not have.
type mismatch struct {
	path  []string
	value tf.Value
	want  valueType
	// didYouMean suggests a key in place of an unknown one. It is empty if none is close.
	didYouMean string
}

func (m mismatch) dotted() string { return problem.Problem{Path: m.path}.Field() }

// wanted says what the value must be, for a message.
func (m mismatch) wanted() string {
	switch m.value.(type) {
	case tf.Number, tf.Bool:
		if m.want == aText {
			return "text, in quotes"
		}
	}
	return string(m.want)
}

// respelled returns a value with each key in the case that the type lists, for a decoder that ignores case.
func (t *fieldType) respelled(value tf.Value) tf.Value {
	fields, isMapping := value.(tf.Object)
	if t == nil || !isMapping {
		return value
	}
	result := tf.Object{}
	for _, field := range fields {
		key := field.Key.String()
		for listed := range t.nested {
			if strings.EqualFold(listed, key) {
				key = listed
			}
		}
		result = result.With(key, cmp.Or(t.nested[key], t.nested["*"]).respelled(field.Value))
	}
	return result
}

// mismatches compares a value with the type. path is the value's own path. An expression matches every type.
func (t *fieldType) mismatches(value tf.Value, path ...string) (found []mismatch) {
	// With no path, Get only converts a tf.List or a tf.Map to a tuple or an object.
	value = values.Get(value)
	text, isText := value.(tf.String)
	if value == nil || t.want == unchecked || (isText && (text.IsZero() || text.IsExpression())) {
		return nil
	}
	under := func(key string) []string { return append(slices.Clip(path), key) }
	items, isList := value.(tf.Tuple)
	fields, isMapping := value.(tf.Object)
	if !t.want.accepts(value) && (t.want != aList || !isList) && (t.want != aMapping || !isMapping) {
		return []mismatch{{path: path, value: value, want: t.want}}
	}
	for i, item := range items {
		found = append(found, t.nested["[]"].mismatches(item, under(check.Index(i))...)...)
	}
	for _, field := range fields {
		key := field.Key.String()
		if nested := cmp.Or(t.nested[key], t.nested["*"]); nested != nil {
			found = append(found, nested.mismatches(field.Value, under(key)...)...)
		} else {
			known := slices.Sorted(maps.Keys(t.nested))
			found = append(found, mismatch{path: under(key), didYouMean: check.DidYouMean(key, known)})
		}
	}
	return found
}
