package nodeclass

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

// categoriesWithoutAccelerators are the instance categories that have no GPU or other accelerator.
var categoriesWithoutAccelerators = []string{"a", "c", "d", "h", "i", "m", "r", "t", "x", "z"}

// mayLaunchAccelerators reports whether a class with these pools may get instances with a GPU or other accelerator.
// A class with no pools may, because a pool from outside the config can use it.
func mayLaunchAccelerators(pools []nodepool.Spec) bool {
	mayLaunch := func(pool nodepool.Spec) bool { return !excludesAccelerators(pool) }
	return len(pools) == 0 || slices.ContainsFunc(pools, mayLaunch)
}

// excludesAccelerators reports whether a pool is certain to launch no instance with a GPU or other accelerator.
func excludesAccelerators(pool nodepool.Spec) bool {
	requirements := pool.Template.Spec.Requirements
	// The default requirements allow no accelerator, but a label that selects instances replaces them.
	if requirements == nil {
		for label := range pool.Template.Metadata.Labels.Known() {
			if strings.Contains(label, "/instance-") {
				return false
			}
		}
		return true
	}
	mayAccelerate := func(category tf.String) bool {
		return !slices.Contains(categoriesWithoutAccelerators, category.String())
	}
	return slices.ContainsFunc(requirements, func(r nodepool.Requirement) bool {
		categories, known := r.Values.Items()
		return r.Key == instance+"category" && r.Operator == "In" && known &&
			!slices.ContainsFunc(categories, mayAccelerate)
	})
}
