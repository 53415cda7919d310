// Package nodes joins a config's pools to its node classes, in any cloud.
package nodes

import (
	"maps"
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/pools"
)

// Class is a cloud's node class, checked and written.
type Class struct {
	ForPools pools.Class
	Object   kube.Object
	Warnings check.Problems
}

// Specs returns the classes, with the zero spec as the default one if a pool needs that, and each pool's class.
func Specs[S any](poolSpecs map[string]nodepool.Spec, given map[string]S) (specs map[string]S, chosen map[string]string, err error) {
	chosen, err = pools.Classes(poolSpecs, slices.Sorted(maps.Keys(given)))
	specs = map[string]S{}
	if err == nil && slices.Contains(slices.Collect(maps.Values(chosen)), pools.DefaultClass) {
		specs[pools.DefaultClass] = *new(S)
	}
	maps.Copy(specs, given)
	return specs, chosen, err
}

// Objects returns the classes and then the pools, each in the order of their names. The
// problems' paths start at the top of the config. install may be nil.
func Objects[S any](
	poolSpecs map[string]nodepool.Spec, given map[string]S, install *chart.Config, cloud pools.Cloud,
	newClass func(name string, spec S) (Class, error),
) (objects []kube.Object, warnings check.Problems, err error) {
	var problems check.Problems
	specs, chosen, err := Specs(poolSpecs, given)
	problems.Nest("nodePools", err)

	classes := map[string]pools.Class{}
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		at := []string{"nodeClasses", name}
		class, err := newClass(name, specs[name])
		if problems.At(at, err); err == nil {
			classes[name], objects = class.ForPools, append(objects, class.Object)
			warnings.At(at, class.Warnings.Err())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(poolSpecs)) {
		at, class := []string{"nodePools", name}, classes[chosen[name]]
		class.Name = chosen[name] // even if the class is wrong or missing
		pool, err := pools.New(name, poolSpecs[name], cloud, class)
		if problems.At(at, err); err == nil {
			objects = append(objects, pool.Object)
			warnings.At(at, pool.Warnings.Err())
		}
	}
	forHelm, err := helm.CheckObjects(install, objects)
	problems.Nest("", err)
	return objects, append(warnings, forHelm...), problems.Err()
}
