package config

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agext/levenshtein"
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

var separators = strings.NewReplacer("_", "", "-", "")

// fold makes equal the spellings of one of our keys, or of an enum's value.
func fold(word string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(word))) }

// longestSlip is longer than any key with its parents.
const longestSlip = 100

// nearestTo returns the first of the words that the fewest edits lead to.
func nearestTo(slip string, words []string) (nearest string, distance int) {
	slip = fold(slip[:min(len(slip), longestSlip)])
	for i, word := range words {
		if edits := levenshtein.Distance(slip, fold(word), nil); i == 0 || edits < distance {
			nearest, distance = word, edits
		}
	}
	return nearest, distance
}

// suggest says what an unknown key in the struct t may have been meant as: a
// key nearly so spelled, or one that belongs at another depth.
func suggest(key string, t reflect.Type) string {
	if nearest, distance := nearestTo(key, keysOf(t)); distance <= max(2, len(nearest)/3) && distance < len(nearest) {
		return "did you mean " + nearest + "?"
	}
	key = fold(key[:min(len(key), longestSlip)])
	elsewhere := slices.DeleteFunc(fullKeys(reflect.TypeFor[File](), ""), func(full string) bool {
		return key != fold(full) && key != fold(full[strings.LastIndex(full, ".")+1:])
	})
	switch {
	case slices.ContainsFunc(elsewhere, func(full string) bool { return fold(full) == key && !strings.Contains(full, ".") }):
		return "did you mean " + key + ", at the top level?"
	case len(elsewhere) == 1:
		dot := strings.LastIndex(elsewhere[0], ".")
		return "did you mean " + elsewhere[0][dot+1:] + ", indented under " + elsewhere[0][:dot] + "?"
	}
	return "the keys here are " + keyList(t)
}
