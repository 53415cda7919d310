// Package nodes turns a config's node pools and classes into Kubernetes objects, in the API of the pinned Karpenter
// release. It knows no cloud: each cloud passes a [Cloud] that describes its labels, and a function that builds its
// classes.
//
// Start at [NewSet] and [Set.Build]. A pool is built in pool.go, and package launch finds what it can launch.
package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// DefaultClass is the class of a pool that names no class, unless a class has the pool's own name.
const DefaultClass = "default"

// Set is a config's pools and classes, with each pool matched to a class. S is the cloud's type of class spec.
type Set[S any] struct {
	// Classes has the config's classes, and an empty spec for [DefaultClass] if a pool needs that class and the config
	// lacks it.
	Classes map[string]S
	// Overlays is for the caller to set, in a cloud that has them.
	Overlays map[string]nodeoverlay.Spec

	pools   map[string]nodepool.Spec
	classOf map[string]string // maps a pool's name to the name of its class
	// problems has each pool whose class does not exist, and each expression that stands for no field.
	problems check.Problems
}

// NewSet matches each pool to its class. [Set.Build] reports a pool whose class does not exist.
func NewSet[S any](pools map[string]nodepool.Spec, classes map[string]S) Set[S] {
	s := Set[S]{Classes: map[string]S{}, classOf: make(map[string]string, len(pools))}
	s.pools, classes = withStandIns(pools, "nodePools", &s.problems), withStandIns(classes, "nodeClasses", &s.problems)
	for name, pool := range pools {
		s.classOf[name] = ClassOf(name, pool, classes)
	}
	unmatched := s.validateMatches(slices.Sorted(maps.Keys(classes)))
	s.problems.Nest("nodePools", unmatched)
	if unmatched == nil && len(s.PoolsOf(DefaultClass)) > 0 {
		s.Classes[DefaultClass] = *new(S)
	}
	maps.Copy(s.Classes, classes)
	return s
}

// withStandIns applies [fields.WithStandIns] to each spec under a top-level key, and adds the errors to problems.
func withStandIns[S any](specs map[string]S, key string, problems *check.Problems) map[string]S {
	prepared := make(map[string]S, len(specs))
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		spec, err := fields.WithStandIns(specs[name])
		problems.At([]string{key, name}, err)
		prepared[name] = spec
	}
	return prepared
}

// ClassOf returns the name of the class that a pool uses: the one in its nodeClassRef, or else the class that has the
// pool's name, or else [DefaultClass].
func ClassOf[S any](name string, pool nodepool.Spec, classes map[string]S) string {
	fallback := DefaultClass
	if _, exists := classes[name]; exists {
		fallback = name
	}
	return cmp.Or(pool.Template.Spec.NodeClassRef.Name, fallback)
}

// PoolsOf returns the specs of the pools that use a class, sorted by name.
func (s Set[S]) PoolsOf(class string) (pools []nodepool.Spec) {
	var names []string
	for name, used := range s.classOf {
		if used == class {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		pools = append(pools, s.pools[name])
	}
	return pools
}

// validateMatches reports each pool whose class is not defined, unless genhcl can safely create the default class for
// the pool. Creating the default class is not safe if a defined class has no pool, because the pool was probably meant
// to use that class.
func (s Set[S]) validateMatches(defined []string) error {
	used := slices.Collect(maps.Values(s.classOf))
	unused := slices.DeleteFunc(slices.Clone(defined), func(class string) bool { return slices.Contains(used, class) })
	var problems check.Problems
	for _, name := range slices.Sorted(maps.Keys(s.pools)) {
		class, named := s.classOf[name], s.pools[name].Template.Spec.NodeClassRef.Name != ""
		path := []string{name, "template", "spec", "nodeClassRef", "name"}
		switch {
		case slices.Contains(defined, class):
		case !named && len(unused) > 0:
			problems.At(path,
				fmt.Errorf("is required, since no class has the pool's name or the name %s, "+
					"and no pool uses the class %s",
					DefaultClass, unused[0]))
		case named && len(defined) > 0:
			problems.At(path, fmt.Errorf("there is no node class %q, only %s", class, strings.Join(defined, ", ")))
		case class != DefaultClass:
			problems.At(path, fmt.Errorf("there is no node class %q; add it to nodeClasses or its file to manifests, "+
				"or remove this key to get the default class", class))
		}
	}
	return problems.Err()
}

// Result is what [Set.Build] returns. The paths of its problems and warnings start at the top of the config.
type Result struct {
	// Objects has the valid classes, then the valid pools and then the valid overlays, each sorted by name.
	Objects []Object
	// Pools has the valid pools, sorted by name.
	Pools []Pool
	// Overlays has the valid overlays, sorted by name.
	Overlays           []Overlay
	Problems, Warnings check.Problems
}

// Build validates every class, pool and overlay, and converts them to Kubernetes objects. The cloud's newClass
// validates and converts one class.
func (s Set[S]) Build(cloud Cloud, newClass func(name string, spec S) (Class, error)) Result {
	r := Result{Problems: slices.Clone(s.problems)}
	add := func(path []string, object Object, warnings check.Problems, err error) {
		r.Problems.At(path, err)
		if err == nil && object.Manifest != nil {
			r.Objects = append(r.Objects, object)
		}
		if err == nil {
			r.Warnings.At(path, warnings.Err())
		}
	}
	classes, inline := map[string]Class{}, s.inlineClasses(cloud.Release)
	for _, name := range slices.Sorted(maps.Keys(s.Classes)) {
		class, err := newClass(name, s.Classes[name])
		object := class.Object
		if inline[name] {
			object = Object{}
		}
		add([]string{"nodeClasses", name}, object, class.Warnings, err)
		if err == nil {
			classes[name] = class
		}
	}
	r.Overlays = buildOverlays(withStandIns(s.Overlays, "nodeOverlays", &r.Problems), cloud, &r.Problems)
	for _, name := range slices.Sorted(maps.Keys(s.pools)) {
		class := classes[s.classOf[name]]
		class.Name = s.classOf[name] // even if the class is invalid or missing
		spec := poolSpec(s.pools[name])
		if len(r.Overlays) > 0 && class.Hardware.Capacity != nil {
			class.Hardware.Capacity = overlaidCapacity(name, spec.withoutRequirements(cloud, class), r.Overlays)
		}
		pool, err := spec.build(name, cloud, class)
		add([]string{"nodePools", name}, pool.Object, pool.Warnings, err)
		if err == nil {
			r.Pools = append(r.Pools, pool)
		}
	}
	for i, overlay := range r.Overlays {
		warnings := slices.Concat(overlay.Warnings, overlay.poolWarnings(r.Pools, r.Overlays[i+1:]))
		add([]string{"nodeOverlays", overlay.Name}, overlay.Object, warnings, nil)
	}
	return r
}
