package policyeval

import (
	"iter"
	"slices"
)

// Excess says how a grant of the role goes beyond what is needed.
type Excess uint8

// The kinds of grant.
const (
	Needed Excess = iota
	// Broader allows something that is needed, and more.
	Broader
	// Unneeded allows nothing that is.
	Unneeded
	// TooComplex may be any of the three: the budget ran out before the grant was compared.
	TooComplex
)

// Needs decides whether a role's grants go beyond what is needed.
type Needs struct {
	search
	needed []region
	// harmless holds the requests that are needed, and those that the role denies.
	harmless []region
	written  written
}

// NewNeeds takes what is needed from the Allow statements of needed. What the Deny statements of role
// take away does not count as excess.
func NewNeeds(needed, role []Statement, budget *Budget) *Needs {
	n := &Needs{search: search{Budget: budget}, written: newWritten(needed)}
	for _, s := range compileAll(needed, Allow, everyKey) {
		n.needed = append(n.needed, region{s.wide, s})
	}
	n.harmless = slices.Clone(n.needed)
	for _, s := range compileAll(role, Deny, everyKey) {
		if s.narrow != nil {
			n.harmless = append(n.harmless, region{s.narrow, s})
		}
	}
	n.harmless = simplestFirst(n.harmless)
	return n
}

// Excess yields each grant of an Allow statement, with its kind. If the budget runs out, it ends
// with the whole statement as [TooComplex].
func (n *Needs) Excess(s Statement) iter.Seq2[Statement, Excess] {
	return func(yield func(Statement, Excess) bool) {
		grants, isSplit := n.Split(s)
		for _, grant := range grants {
			n.startQuestion()
			excess := n.kindOf(grant)
			if n.ranOut() {
				yield(s, TooComplex)
				return
			}
			if !yield(grant, excess) {
				return
			}
		}
		if !isSplit {
			yield(s, TooComplex)
		}
	}
}

func (n *Needs) kindOf(grant Statement) Excess {
	if n.written.has(grant, n.Budget) {
		return Needed
	}
	has := compileStatement(grant, everyKey)
	if isHarmless, _ := n.covers(n.harmless, has.wide); isHarmless {
		return Needed
	}
	if slices.ContainsFunc(n.needed, func(need region) bool {
		return n.meets(has.action, need.of.action) && n.meets(has.wide, need.clause)
	}) {
		return Broader
	}
	return Unneeded
}
