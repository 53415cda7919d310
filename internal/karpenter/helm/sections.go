package helm

import (
	"slices"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// hashedSections lists the sections for which Karpenter's hash tells an empty section from a missing one, so that an
// empty one would replace every node.
var hashedSections = []string{
	"spec.kubelet", "spec.template.spec.kubelet", "spec.kubeletConfiguration", "spec.gpu", "spec.security",
}

// withoutEmptySections returns a manifest in which each of [hashedSections] is null if all its keys are. That can be
// only if each key is a variable that may be null.
func withoutEmptySections(manifest tf.Object) tf.Object {
	hasValue := func(field tf.Field) bool {
		value, _ := field.Value.(tf.String)
		return !value.Optional()
	}
	for _, path := range hashedSections {
		section, _ := ValueAt(manifest, path).(tf.Object)
		if len(section) == 0 || slices.ContainsFunc(section, hasValue) {
			continue
		}
		var given tf.Tuple
		for _, field := range section {
			given = append(given, field.Value)
		}
		manifest = values.Set(manifest, path, tf.If(allNull(given), nil, section))
	}
	return manifest
}

// allNull returns the condition that each of one or more values is null.
func allNull(given tf.Tuple) tf.String {
	if len(given) == 1 {
		return tf.Equal(given[0], nil)
	}
	return tf.Exprf("alltrue([for value in %s : value == null])", given)
}
