package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// fieldsOf returns the fields of a struct that have a config key.
func fieldsOf(t reflect.Type) []reflect.StructField {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return keyOf(f) == "" })
}

func keyOf(field reflect.StructField) string { return field.Tag.Get("yaml") }

func keysOf(t reflect.Type) []string {
	var keys []string
	for _, field := range fieldsOf(t) {
		keys = append(keys, keyOf(field))
	}
	return keys
}

func fieldFor(t reflect.Type, key string) (reflect.StructField, bool) {
	for _, field := range fieldsOf(t) {
		if keyOf(field) == key {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

// fullKeys returns every key at or below a struct, with its parents and dots.
func fullKeys(t reflect.Type, prefix string) []string {
	var keys []string
	for _, field := range fieldsOf(t) {
		keys = append(keys, prefix+keyOf(field))
		keys = append(keys, fullKeys(field.Type, prefix+keyOf(field)+".")...)
	}
	return keys
}

var separators = strings.NewReplacer("_", "", "-", "", ".", "")

func fold(key string) string { return separators.Replace(strings.ToLower(key)) }

// suggest says what an unknown key in the struct t may have been meant as: a
// key nearly so spelled, or one that belongs at another depth.
func suggest(key string, t reflect.Type) string {
	keys := keysOf(t)
	distance := func(to string) int { return levenshtein.Distance(fold(key), fold(to), nil) }
	nearest := slices.MinFunc(keys, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(nearest)/3) && distance(nearest) < len(nearest) {
		return "did you mean " + nearest + "?"
	}
	elsewhere := slices.DeleteFunc(fullKeys(reflect.TypeFor[file](), ""), func(full string) bool {
		return distance(full) > 0 && distance(full[strings.LastIndex(full, ".")+1:]) > 0
	})
	if len(elsewhere) == 1 {
		if dot := strings.LastIndex(elsewhere[0], "."); dot >= 0 {
			return "did you mean " + elsewhere[0][dot+1:] + ", indented under " + elsewhere[0][:dot] + "?"
		}
		return "did you mean " + elsewhere[0] + ", at the top level?"
	}
	return "the keys here are " + strings.Join(keys, ", ")
}
