package test

import (
	"strings"

	"github.com/genhcl/genhcl/test/internal/rig"
)

type object = rig.Object

// at returns the value at a dotted path such as spec.weight, or nil if there is none.
func at(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}
