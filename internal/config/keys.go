package config

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
)

// field is a struct field that has a config key. folded is the key as [fold] returns it.
type field struct {
	reflect.StructField
	key, folded string
}

var knownFields sync.Map // knownFields caches the results of [fieldsOf] by struct type.

// fieldsOf returns the fields of a struct that have config keys. t may also be a pointer to the struct, or a slice of
// it.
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
		} else if fieldTag(f.Tag).has(inline) {
			for _, inner := range fieldsOf(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		}
	}
	knownFields.Store(t, fields)
	return fields
}

// findField returns the field for a config key, which must already be normalized by [fold]. If there is no such field,
// the result's Type is nil.
func findField(fields []field, folded string) field {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.folded == folded }); i >= 0 {
		return fields[i]
	}
	return field{}
}

// fileType returns the type of a cloud's [cloud.File], whose fields are the keys of a config.
func fileType(c cloud.Cloud) reflect.Type { return reflect.TypeOf(c.Keys().File).Elem() }

func keysOf(t reflect.Type) []string {
	var keys []string
	for _, f := range fieldsOf(t) {
		keys = append(keys, f.key)
	}
	return keys
}

func keyList(t reflect.Type) string { return strings.Join(keysOf(t), ", ") }

// fullKeys returns the dotted path of every key in a struct, at any depth, except the keys inside lists.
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

// fold returns the form in which keys and enum values are compared: lower case, without separators.
func fold(word string) string { return check.Fold(word) }

func hasRequiredKey(t reflect.Type) bool {
	return slices.ContainsFunc(fieldsOf(t), func(f field) bool { return fieldTag(f.Tag).shape().Required })
}
