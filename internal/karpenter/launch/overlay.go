package launch

import (
	"slices"

	"github.com/genhcl/genhcl/internal/check"
)

// PoolLabel is the label with a pool's name, by which an overlay can select the pool.
const PoolLabel = "karpenter.sh/nodepool"

// Unrestricted returns the pool without its requirements. Karpenter applies overlays to all of these instance types,
// whether or not the pool admits them.
func (p Pool) Unrestricted() Pool {
	p.Terms = slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool { return t.Origin == Requirement })
	return p
}

// Selected returns the part of the pool that an overlay's terms select, and whether it may have any instance type. name
// is the pool's name.
func (p Pool) Selected(name string, terms []Term) (selected Pool, mayHaveTypes bool) {
	isCustom := func(key string) bool {
		_, isClouds := p.Label(key)
		return !isClouds && key != PoolLabel
	}
	// An overlay sees a custom label only among the pool's labels, and not among its requirements.
	own := slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool {
		return t.Origin == Requirement && isCustom(t.Key)
	})
	own = append(own, NewFact("the pool is "+name, PoolLabel, "In", name))
	for _, t := range terms {
		if isCustom(t.Key) && !p.Opaque && !slices.ContainsFunc(own, func(o Term) bool { return o.Key == t.Key }) {
			own = append(own, NewFact("the pool has no such label", t.Key, "DoesNotExist"))
		}
	}
	p.Terms = slices.Concat(own, terms)
	return p, p.CanLaunch()
}

// Has reports whether a type of the catalog meets the pool's terms. known is false if the catalog or an expression
// leaves that open.
func (p Pool) Has(t Type) (has, known bool) {
	result := p.matcher()(t)
	return result != no, result == no || (result == yes && !p.HasExpressions())
}

// Contradict reports whether no node can meet all of the terms.
func Contradict(terms []Term) bool { return Pool{Terms: terms}.contradicts() }

// TermWarnings returns what is doubtful about an overlay's terms, such as a misspelt instance type.
func (p Pool) TermWarnings(terms []Term) (warnings check.Problems) {
	p.Terms = terms
	for _, t := range terms {
		warnings.At(t.Path, p.termWarnings(t))
	}
	return warnings
}
