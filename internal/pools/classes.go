package pools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
)

// DefaultClass is the class of a pool that names none, and has none of its own name.
const DefaultClass = "default"

// Classes returns the name of each pool's class. That may be [DefaultClass] even if it is
// not among those defined: the caller is then to make it. Pools with a mistake get a name too.
func Classes(pools map[string]nodepool.Spec, defined []string) (map[string]string, error) {
	chosen := make(map[string]string, len(pools))
	for name, pool := range pools {
		switch named := pool.Template.Spec.NodeClassRef.Name; {
		case named != "":
			chosen[name] = named
		case slices.Contains(defined, name):
			chosen[name] = name
		default:
			chosen[name] = DefaultClass
		}
	}
	used := slices.Collect(maps.Values(chosen))
	idle := slices.DeleteFunc(slices.Clone(defined), func(class string) bool { return slices.Contains(used, class) })

	var problems check.Problems
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		class, named := chosen[name], pools[name].Template.Spec.NodeClassRef.Name != ""
		path := []string{name, "template", "spec", "nodeClassRef", "name"}
		switch {
		case slices.Contains(defined, class):
		case !named && len(idle) > 0:
			problems.At(path, fmt.Errorf("is needed: no class is named like the pool or %s, and no pool uses %s", DefaultClass, idle[0]))
		case named && len(defined) > 0:
			problems.At(path, fmt.Errorf("there is no node class %q, only %s", class, strings.Join(defined, ", ")))
		case class != DefaultClass:
			problems.At(path, fmt.Errorf("there is no node class %q; add it to nodeClasses, or remove this to get the default one", class))
		}
	}
	return chosen, problems.Err()
}
