package policyeval

import (
	"iter"
	"slices"
)

// Excess says whether a grant of a role allows more than is needed.
type Excess uint8

const (
	// Needed means that every request of the grant is needed, or is denied by the role.
	Needed Excess = iota
	// Broader means that the grant allows some requests that are needed, and some that are not.
	Broader
	// Unneeded means that the grant allows no request that is needed.
	Unneeded
	// TooComplex means that the budget ran out before the grant was compared.
	TooComplex
)

// ExcessChecker decides whether a role's grants allow more than is needed.
type ExcessChecker struct {
	search
	needed []region
	// harmless contains the requests that are needed, and the requests that the role denies.
	harmless []region
	index    grantIndex
}

// NewExcessChecker returns a checker that compares grants with the Allow statements in needed. A request that a Deny
// statement in role blocks does not count as excess.
func NewExcessChecker(needed, role []Statement, budget *Budget) *ExcessChecker {
	c := &ExcessChecker{search: search{Budget: budget}, index: newGrantIndex(needed)}
	for _, s := range compileAll(needed, Allow, allKeysKnown) {
		c.needed = append(c.needed, region{s.possible, s})
	}
	c.harmless = slices.Clone(c.needed)
	for _, s := range compileAll(role, Deny, allKeysKnown) {
		if s.certain != nil {
			c.harmless = append(c.harmless, region{s.certain, s})
		}
	}
	c.harmless = simplestFirst(c.harmless)
	return c
}

// Classify splits an Allow statement into grants, and yields each grant with its [Excess]. If the budget runs out, it
// yields the whole statement with [TooComplex] and stops.
func (c *ExcessChecker) Classify(s Statement) iter.Seq2[Statement, Excess] {
	return func(yield func(Statement, Excess) bool) {
		grants, isSplit := c.Split(s)
		if !isSplit {
			yield(s, TooComplex)
			return
		}
		for _, grant := range grants {
			c.startQuery()
			excess := c.classifyGrant(grant)
			if c.ranOut() {
				yield(s, TooComplex)
				return
			}
			if !yield(grant, excess) {
				return
			}
		}
	}
}

func (c *ExcessChecker) classifyGrant(grant Statement) Excess {
	if c.index.contains(grant, c.Budget) {
		return Needed
	}
	granted := compileStatement(grant, allKeysKnown)
	if isHarmless, _ := c.covers(c.harmless, granted.possible); isHarmless {
		return Needed
	}
	if slices.ContainsFunc(c.needed, func(need region) bool {
		// Comparing only the actions first is cheap, and rules out most statements.
		return c.intersects(granted.action, need.statement.action) && c.intersects(granted.possible, need.clause)
	}) {
		return Broader
	}
	return Unneeded
}
