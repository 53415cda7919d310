package config

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/check"
)

// field is a field of a struct that has a config key.
type field struct {
	reflect.StructField
	key, folded string
}

var knownFields sync.Map // of reflect.Type to []field

// fieldsOf returns the keyed fields of a struct, or of what a pointer or slice holds.
func fieldsOf(t reflect.Type) []field {
	if t == nil {
		return nil
	}
	if known, ok := knownFields.Load(t); ok {
		return known.([]field)
	}
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return fieldsOf(t.Elem())
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if key := f.Tag.Get("yaml"); key != "" {
			fields = append(fields, field{f, key, fold(key)})
		} else if reading(f.Tag).is(inline) {
			for _, inner := range fieldsOf(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		}
	}
	knownFields.Store(t, fields)
	return fields
}

func keysOf(t reflect.Type) []string {
	var keys []string
	for _, f := range fieldsOf(t) {
		keys = append(keys, f.key)
	}
	return keys
}

func keyList(t reflect.Type) string { return strings.Join(keysOf(t), ", ") }

// fullKeys returns every key at or below a struct, with its parents and dots. It
// does not look into lists.
func fullKeys(t reflect.Type, prefix string) []string {
	var keys []string
	for _, f := range fieldsOf(t) {
		keys = append(keys, prefix+f.key)
		if f.Type.Kind() != reflect.Slice {
			keys = append(keys, fullKeys(f.Type, prefix+f.key+".")...)
		}
	}
	return keys
}

func fold(word string) string { return check.Fold(word) }

func hasRequiredKey(t reflect.Type) bool {
	return slices.ContainsFunc(fieldsOf(t), func(f field) bool { return reading(f.Tag).shape().Required })
}
