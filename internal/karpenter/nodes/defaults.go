package nodes

import (
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// isDefault reports whether the written value at a path is genhcl's choice, and not the user's. An older
// API has fields that v1 lacks, and such a field is a default if an empty spec is written the same.
func (d Draft) isDefault(path []string) bool {
	return values.Get(d.Given, path...) == nil &&
		(values.Get(d.Filled, path...) != nil || reflect.DeepEqual(values.Get(d.Written, path...), values.Get(d.Bare, path...)))
}

// defaults returns the paths of the defaults in the part of the written spec that is at a path. A list counts as one value.
func (d Draft) defaults(path []string) (paths [][]string) {
	object, isObject := values.Get(d.Written, path...).(tf.Object)
	extra := values.Get(d.Extra, path...)
	if _, merges := extra.(tf.Object); extra != nil && (!merges || !isObject) {
		return nil
	}
	if !isObject && d.isDefault(path) {
		return [][]string{path}
	}
	for _, field := range object {
		paths = append(paths, d.defaults(append(slices.Clip(path), field.Key.String()))...)
	}
	return paths
}
