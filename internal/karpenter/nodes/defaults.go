package nodes

import (
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// isDefault reports whether the value at a path of the converted spec is a default that genhcl chose, and not a value
// of the user's. An older API has fields that v1 lacks: such a field is a default if converting an empty spec gives the
// same value.
func (d Draft) isDefault(path []string) bool {
	return values.Get(d.User, path...) == nil &&
		(values.Get(d.Filled, path...) != nil ||
			reflect.DeepEqual(values.Get(d.Converted, path...), values.Get(d.Empty, path...)))
}

// defaults returns the path of every default at or below path in the converted spec. A list counts as one value. A
// value that extra replaces is not a default.
func (d Draft) defaults(path []string) (paths [][]string) {
	object, isObject := values.Get(d.Converted, path...).(tf.Object)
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
