package config

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/infra/nodepool"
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

// suggest says what an unknown key in the struct t may have been meant as: a
// key nearly so spelled, or one that belongs at another depth.
func suggest(key string, t reflect.Type, path []string) string {
	if nearest, distance := check.Nearest(key, keysOf(t)); distance <= max(2, len(nearest)/3) && distance < len(nearest) {
		return "did you mean " + nearest + "?"
	}
	if len(path) >= 2 && (path[0] == "nodePools" || path[0] == "nodeClasses") {
		return suggestInSpec(key, t, path[0])
	}
	key = fold(key[:min(len(key), check.LongestSlip)])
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

// moved says where v1 has what older APIs, and so older guides, put elsewhere.
var moved = map[string]string{
	"nodePools.kubelet":              "in v1 it belongs to the node class",
	"nodePools.kubeletConfiguration": "in v1 it is the node class's kubelet",
	"nodePools.expireAfter":          "in v1 it is under template.spec",
	"nodePools.apiVersion":           "in v1 a nodeClassRef has group, kind and name",
	"nodeClasses.userDataFile":       "write userData: {file: PATH}",
}

func suggestInSpec(key string, t reflect.Type, section string) string {
	if hint, known := moved[section+"."+key]; known {
		return hint
	}
	if t == reflect.TypeFor[nodepool.Metadata]() {
		return "the keys here are " + keyList(t)
	}
	if section == "nodePools" {
		for _, full := range fullKeys(reflect.TypeFor[nodepool.Spec](), "") {
			if parent, found := strings.CutSuffix(full, "."+key); found && parent != "metadata" {
				return "did you mean " + key + ", indented under " + parent + "?"
			}
		}
	}
	return "the keys here are " + keyList(t) + ". A field that is newer than genhcl goes under the spec's extra"
}

func hasRequiredKey(t reflect.Type) bool {
	return slices.ContainsFunc(fieldsOf(t), func(f field) bool { return reading(f.Tag).shape().Required })
}
