package check

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/genhcl/genhcl/tf"
)

// Rule is the validation behind one validate tag. Create a Rule from a [Form] with [Text], [List] or a similar
// function.
type Rule struct {
	validate func(field reflect.Value) error
	form     Form // describes the field's text, or each item of a list or map
	keys     Form // describes the keys of a map, and may be unset
	notEmpty bool
}

// Register adds validate tags. Each cloud calls it from an init function, because tags cannot be added after the first
// validation.
func Register(tags map[string]Rule) {
	for tag, rule := range tags {
		if _, taken := rules[tag]; taken {
			panic("two rules have the validate tag " + tag)
		}
		rules[tag] = rule
	}
}

// Text returns a Rule that validates a string or tf.String field with f.
func Text(f Form) Rule {
	return Rule{form: f, validate: func(field reflect.Value) error {
		if value, ok := reflect.TypeAssert[tf.String](field); ok {
			return f.Check(value)
		}
		return f.Validate(field.String())
	}}
}

// List returns a Rule that validates each item of a tf.List, []string or []tf.String field with f. Duplicates are
// allowed.
func List(f Form) Rule {
	return Rule{form: f, validate: func(field reflect.Value) error {
		list := asList(field)
		return cmp.Or(list.Expression().Err(), Items(list, f.Check))
	}}
}

// Set is like [List], but rejects duplicate items.
func Set(f Form) Rule {
	return Rule{form: f, validate: func(field reflect.Value) error {
		list := asList(field)
		items, known := list.Items()
		if !known {
			return list.Err()
		}
		seen := make(map[string]bool, len(items))
		return Each(items, func(item tf.String) error {
			text, err := item.String(), f.Check(item)
			if err == nil && seen[text] {
				err = fmt.Errorf("%q is listed twice", text)
			}
			seen[text] = true
			return err
		})
	}}
}

// NonEmptySet is like [Set], but also rejects an empty list.
func NonEmptySet(f Form) Rule {
	set := Set(f)
	return Rule{form: f, notEmpty: true, validate: func(field reflect.Value) error {
		if asList(field).IsEmpty() {
			return errors.New("is empty; list at least one item")
		}
		return set.validate(field)
	}}
}

func asList(field reflect.Value) tf.List {
	switch value := field.Interface().(type) {
	case []string:
		return tf.TextList(value...)
	case []tf.String:
		return tf.ListOf(value...)
	}
	value, _ := reflect.TypeAssert[tf.List](field)
	return value
}

// Map returns a Rule that validates a tf.Map field with a function. The argument value is used only to describe the
// map's values in the JSON Schema.
func Map(value Form, validate func(tf.Map) error) Rule {
	return Rule{form: value, validate: func(field reflect.Value) error {
		entries, _ := reflect.TypeAssert[tf.Map](field)
		return validate(entries)
	}}
}

func mapOf(key, value Form) Rule {
	rule := Map(value, func(entries tf.Map) error { return EachEntry(entries, key, value) })
	rule.keys = key
	return rule
}

// ErrNoValue is the error for a map entry whose value is an unset tf.String. Only a Go program can cause it.
var ErrNoValue = errors.New(`has no value; for an empty value, use tf.Text("")`)

// EachEntry validates every key and value of a map. The path of each problem is the entry's key.
func EachEntry(entries tf.Map, key, value Form) error {
	var problems Problems
	for k, v := range entries.Known() {
		if v.IsZero() {
			problems.AtKey(k, ErrNoValue)
		}
		problems.AtKey(k, cmp.Or(key.Check(tf.Text(k)), value.Check(v)))
	}
	problems.Nest("", entries.Expression().Err())
	return problems.Err()
}

// Entries returns an error if a map has more entries than the service allows.
func Entries(entries tf.Map, maxEntries int, service string) error {
	count := 0
	for range entries.Known() {
		count++
	}
	if count > maxEntries {
		return fmt.Errorf("has %d entries, and %s allows %d", count, service, maxEntries)
	}
	return nil
}

// RoomForTags returns an error if a resource would have more than maxTags tags. added is the number of tags that
// Karpenter adds itself.
func RoomForTags(tags tf.Map, maxTags, added int, cloud string) error {
	if added > 0 {
		cloud += ", after the tags that Karpenter adds,"
	}
	return Entries(tags, maxTags-added, cloud)
}
