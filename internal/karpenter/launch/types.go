package launch

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// answer is whether a type meets a condition. The answer for several conditions is the least of theirs.
type answer int8

const (
	unasked answer = iota
	no
	perhaps
	yes
)

// meets returns whether a cell of the catalog meets the constraint.
func (c constraint) meets(cell string) answer {
	switch {
	case cell == Unknown:
		return perhaps
	case cell == Absent && c.allowsAbsence():
		return yes
	case cell == Absent:
		return no
	}
	first, second, several := strings.Cut(cell, ",")
	if c.has(first) || (several && c.meets(second) == yes) {
		return yes
	}
	return no
}

func (f Filter) meets(t Type) answer {
	switch {
	case t.Get(f.Column) == Unknown:
		return perhaps
	case f.Admits(t):
		return yes
	}
	return no
}

// matcher returns a function that tells whether a type of the catalog meets the pool's terms.
func (p Pool) matcher() func(Type) answer {
	var tests []func(Type) answer
	// The pool's own terms come after the facts, and rule out more types, so they are tried first.
	for _, key := range slices.Backward(p.keys()) {
		terms := p.on(key)
		switch {
		case !p.Catalog.has(key):
		case key == TypeLabel && len(terms) == 1 && terms[0].Origin == Fact: // its index is the largest
		case key == CapacityLabel && intersect(terms).has("reserved"): // any type can be reserved
		default:
			tests = append(tests, p.Catalog.test(key, intersect(terms)))
		}
	}
	return func(t Type) answer {
		result := yes
		for i := 0; i < len(tests) && result != no; i++ {
			result = min(result, tests[i](t))
		}
		return result
	}
}

// test returns a function that tells whether a type's label meets a constraint. It asks once for each value.
func (c *Catalog) test(key string, wanted constraint) func(Type) answer {
	column := c.index(key)
	answers := make([]answer, len(column.cells))
	return func(t Type) answer {
		at := column.ofType[t.row]
		if answers[at] == unasked {
			answers[at] = wanted.meets(column.cells[at])
		}
		return answers[at]
	}
}

// Types yields the instance types that the pool admits, in the catalog's order. The pool must have a catalog, and its
// limits play no part.
//
// A newer type, which the catalog knows only by name, is included if its name shows that it meets every term. If the
// pool asks for particular or new types, such a type is included unless its name shows that it fails a term.
func (p Pool) Types() iter.Seq[Type] {
	return func(yield func(Type) bool) {
		matches, enough := p.matcher(), yes
		if p.asksForNewTypes() {
			enough = perhaps
		}
		for _, t := range p.Catalog.types {
			refuses := func(f Filter) bool { return f.meets(t) < enough }
			if matches(t) >= enough && !slices.ContainsFunc(p.Filters, refuses) && !yield(t) {
				return
			}
		}
	}
}

// admitsAny reports whether the pool admits a type for which isWanted is true.
func (p Pool) admitsAny(isWanted func(Type) bool) bool {
	for t := range p.Types() {
		if isWanted(t) {
			return true
		}
	}
	return false
}

// DescribedTypes returns the instance types that the pool admits and whose CPUs, memory and other labels are all in the
// catalog. It leaves out the newer types that the catalog knows only by name.
func (p Pool) DescribedTypes() []Type {
	return slices.DeleteFunc(slices.Collect(p.Types()), func(t Type) bool { return !t.Described() })
}

// asksForNewTypes reports whether the pool asks for particular types or for the newest, so that the types which the
// catalog describes cannot stand in for the others.
func (p Pool) asksForNewTypes() bool { return p.picksTypes() || p.wantsNewest() }

// picksTypes reports whether the pool lists the types or the families that it wants.
func (p Pool) picksTypes() bool { return slices.ContainsFunc(p.Terms, p.picks) }

func (p Pool) picks(t Term) bool {
	if t.Origin == Fact || t.Operator != "In" || len(t.Expressions) > 0 {
		return false
	}
	label, _ := p.Label(t.Key)
	return label.PicksTypes
}

// wantsNewest reports whether the pool allows no generation before the catalog's newest.
func (p Pool) wantsNewest() bool {
	c := intersect(p.on(p.Catalog.generation))
	for older := range p.Catalog.newest {
		if c.has(strconv.Itoa(older)) {
			return false
		}
	}
	return !c.isEmpty()
}

// isNew reports whether a value that the catalog lacks may be that of a newer type.
func (p Pool) isNew(key, value string) bool {
	label, _ := p.Label(key)
	return label.Grows && p.Catalog.has(key) && !p.Catalog.knows(key, value) && label.validate(value) == nil
}

// namesNewTypes reports whether the pool lists a value that only a type newer than the catalog can have.
func (p Pool) namesNewTypes() bool {
	return slices.ContainsFunc(p.Terms, func(t Term) bool {
		return t.Operator == "In" && slices.ContainsFunc(t.Values, func(value string) bool {
			return p.isNew(t.Key, value) && p.Allows(t.Key, value)
		})
	})
}

// awaitsNewTypes reports whether the pool may be meant for types that are newer than the catalog.
// A newer generation would not help if no type of any generation meets the other terms.
func (p Pool) awaitsNewTypes() bool {
	if p.namesNewTypes() {
		return true
	}
	anyAge := p
	anyAge.Terms = slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool { return t.Key == p.Catalog.generation })
	return p.wantsNewest() && !p.picksTypes() && !anyAge.admitsNone()
}

// admitsNone reports whether the pool has a catalog, and admits none of its types.
func (p Pool) admitsNone() bool {
	return p.Catalog != nil && !p.admitsAny(func(Type) bool { return true })
}

// CanLaunch reports whether some node may meet all of the pool's terms. Its limits and minValues play no part.
func (p Pool) CanLaunch() bool {
	p.Filters = slices.DeleteFunc(slices.Clone(p.Filters), func(f Filter) bool { return f.Widens })
	return !p.contradicts() && (!p.admitsNone() || p.awaitsNewTypes())
}

func (p Pool) contradicts() bool {
	return slices.ContainsFunc(p.keys(), func(key string) bool { return contradict(p.on(key)) })
}
