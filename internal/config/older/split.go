package older

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
)

// poolKubelet is the kubelet settings of an older pool, with the path at which they were written.
type poolKubelet struct {
	nodepool.Kubelet
	written []string
}

// setKubelet keeps a pool's kubelet settings until all pools and classes are known. written is their path in the pool.
func (o object) setKubelet(kubelet nodepool.Kubelet, written ...string) {
	if !isZero(kubelet) {
		o.kubelets[o.spec[1]] = poolKubelet{kubelet, slices.Concat(o.written, written)}
		o.moved("template.spec.kubelet", written...)
	}
}

func isZero[T any](value T) bool { return reflect.ValueOf(value).IsZero() }

// set is all the pools and classes of a config, of any API. S is the cloud's type of class spec.
type set[S any] struct {
	*Converter
	pools   map[string]nodepool.Spec
	classes map[string]S

	// hasKubelet reports whether a class has kubelet settings of its own.
	hasKubelet func(S) bool
	// withKubelet returns a class with the kubelet settings of a pool.
	withKubelet func(S, nodepool.Kubelet) S
	// kubeletMoved records where the settings that withKubelet has put in a class were written.
	kubeletMoved func(class string, from poolKubelet)
}

func (s set[S]) classOf(pool string) string { return nodes.ClassOf(pool, s.pools[pool], s.classes) }

func (s set[S]) setClass(pool, class string) {
	spec := s.pools[pool]
	spec.Template.Spec.NodeClassRef.Name = class
	s.pools[pool] = spec
}

// isFree reports whether a new class for the pool owner can have a name. It cannot if another pool would then use it.
func (s set[S]) isFree(name, owner string) bool {
	for pool, spec := range s.pools {
		_, inline := s.providers[pool]
		if pool != owner && !inline &&
			(s.classOf(pool) == name || (pool == name && spec.Template.Spec.NodeClassRef.Name == "")) {
			return false
		}
	}
	_, exists := s.classes[name]
	return !exists
}

// freeName returns the wanted name for a new class. If that is taken or too long, it ends the name with a hash.
func (s set[S]) freeName(wanted, owner string) string {
	const maxLength = 63 // the name becomes a label's value
	name, seed := wanted, wanted+"/"+owner
	for len(name) > maxLength || !s.isFree(name, owner) {
		seed = naming.Hash(seed)
		name = strings.TrimRight(wanted[:min(len(wanted), maxLength-len(seed)-1)], "-.") + "-" + seed
	}
	return name
}

// addDefaultClass adds the class that genhcl makes for a config that defines none, if a pool uses it. It must be there
// to take kubelet settings, and before any other class is added.
func (s set[S]) addDefaultClass() {
	if len(s.classes) == 0 && !s.isFree(nodes.DefaultClass, "") {
		s.classes[nodes.DefaultClass] = *new(S)
	}
}

// variant is a class with the kubelet settings of some of its pools.
type variant[S any] struct {
	spec  S
	pools []string // sorted
}

// keepKubelets leaves the kubelet settings with each pool in which the release can have them.
func (s set[S]) keepKubelets() {
	for pool, kubelet := range s.kubelets {
		if spec, found := s.pools[pool]; found && (!s.writes(release.V1) || slices.Contains(s.annotated, pool)) {
			spec.Original.Kubelet = kubelet.Kubelet
			s.pools[pool] = spec
			delete(s.kubelets, pool)
		}
	}
}

// moveKubelets moves the kubelet settings of each other pool to its class.
func (s set[S]) moveKubelets() {
	if len(s.kubelets) == 0 {
		return
	}
	poolsOf := map[string][]string{}
	for _, pool := range slices.Sorted(maps.Keys(s.pools)) {
		poolsOf[s.classOf(pool)] = append(poolsOf[s.classOf(pool)], pool)
	}
	for _, class := range slices.Sorted(maps.Keys(s.classes)) {
		if variants := s.variants(class, poolsOf[class]); len(variants) > 0 {
			s.split(class, variants)
		}
	}
}

// variants returns what a class must be for each of its pools. The first variant is to keep the class's name. That is
// the class as it is, if it has settings of its own or a pool needs it so. Otherwise it is the variant for the pool
// that has the class's name, or else for the first pool.
func (s set[S]) variants(class string, pools []string) (variants []variant[S]) {
	written := s.classes[class]
	if s.hasKubelet(written) {
		variants = append(variants, variant[S]{spec: written})
	}
	for _, pool := range pools {
		spec := written
		if kubelet, found := s.kubelets[pool]; found {
			spec = s.withKubelet(written, kubelet.Kubelet)
		}
		at := slices.IndexFunc(variants, func(v variant[S]) bool { return reflect.DeepEqual(v.spec, spec) })
		if at < 0 {
			at, variants = len(variants), append(variants, variant[S]{spec: spec})
		}
		variants[at].pools = append(variants[at].pools, pool)
	}
	rank := func(v variant[S]) int {
		return slices.Index([]bool{reflect.DeepEqual(v.spec, written), slices.Contains(v.pools, class), true}, true)
	}
	slices.SortStableFunc(variants, func(a, b variant[S]) int { return rank(a) - rank(b) })
	return variants
}

// split gives each variant but the first a class of its own, which is named after the class and the variant's first
// pool.
func (s set[S]) split(class string, variants []variant[S]) {
	for _, v := range variants[1:] {
		name := s.freeName(class+"-"+v.pools[0], v.pools[0])
		s.classes[name] = v.spec
		s.Paths.copyClass(name, class)
		s.kubeletMoved(name, s.kubelets[v.pools[0]])
		for _, pool := range v.pools {
			s.setClass(pool, name)
		}
	}
	if first := variants[0]; !reflect.DeepEqual(first.spec, s.classes[class]) {
		s.classes[class] = first.spec
		s.kubeletMoved(class, s.kubelets[first.pools[0]])
	}
}
