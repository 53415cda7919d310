package policyeval

import (
	"iter"
	"slices"
)

// Excess says whether one permission of a role (an action on a resource) allows more than Karpenter needs.
type Excess uint8

const (
	// Needed means that Karpenter needs every request that the permission allows, apart from denied requests.
	Needed Excess = iota
	// Broader means that the permission allows some requests that Karpenter needs, and some that it does not need.
	Broader
	// Unneeded means that the permission allows no request that Karpenter needs.
	Unneeded
	// TooComplex means that the work limit (see [Budget]) was reached before the permission could be compared with the
	// permissions that Karpenter needs.
	TooComplex
)

// ExcessChecker decides whether a role's statements allow more than Karpenter needs.
type ExcessChecker struct {
	search
	needed []matchSet
	// harmless contains the requests that Karpenter needs, and the requests that the role's Deny statements block.
	harmless []matchSet
	index    grantIndex
}

// NewExcessChecker returns a checker that compares a role's permissions with the Allow statements in needed. A request
// that a Deny statement in role blocks does not count as excess.
func NewExcessChecker(needed, role []Statement, budget *Budget) *ExcessChecker {
	c := &ExcessChecker{search: search{Budget: budget}, index: newGrantIndex(needed)}
	for _, s := range compileAll(needed, Allow, allKeysKnown) {
		c.needed = append(c.needed, matchSet{s.possible, s})
	}
	c.harmless = slices.Clone(c.needed)
	for _, s := range compileAll(role, Deny, allKeysKnown) {
		if s.certain != nil {
			c.harmless = append(c.harmless, matchSet{s.certain, s})
		}
	}
	c.harmless = simplestFirst(c.harmless)
	return c
}

// Classify splits an Allow statement into pairs of action and resource, and yields each pair with its [Excess]. If the
// work limit is reached, Classify yields the whole statement with [TooComplex] and stops.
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
	if slices.ContainsFunc(c.needed, func(set matchSet) bool {
		// Comparing only the actions first is cheap, and rules out most statements.
		return c.intersects(granted.action, set.statement.action) && c.intersects(granted.possible, set.requestSet)
	}) {
		return Broader
	}
	return Unneeded
}
