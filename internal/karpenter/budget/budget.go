// Package budget works out what a pool's disruption budgets really allow. [Warnings] finds budgets that do not do what
// they seem to, and [Pace] says how fast drifted nodes are replaced. calendar.go finds which budgets are ever active
// together.
//
// Karpenter's rule is short: for a reason, the strictest of the active budgets that cover it holds, and with none there
// is no limit. See docs/explanation/disruption-budgets.md.
package budget

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
)

// The reasons for which Karpenter disrupts a node.
const (
	drifted       = "Drifted"
	empty         = "Empty"
	underutilized = "Underutilized"
	unhealthy     = "Unhealthy"
)

// defaultNodes is the CRD's default, both for a budget's nodes and for the one budget of a pool that lists none.
const defaultNodes = "10%"

// Set is a set of a pool's budgets. Bit i stands for the budget at index i. Karpenter allows 50 budgets.
type Set uint64

func only(i int) Set { return 1 << i }

func (s Set) has(i int) bool { return s&only(i) != 0 }

func (s Set) indexes() iter.Seq[int] {
	return func(yield func(int) bool) {
		for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
			s &= s - 1
		}
	}
}

// limit is a budget's nodes.
type limit struct {
	number    int
	isPercent bool
}

var allNodes = limit{100, true}

// parseLimit fails for a number that does not fit in the 32 bits that Karpenter keeps of it.
func parseLimit(nodes string) (limit, error) {
	digits, isPercent := strings.CutSuffix(cmp.Or(nodes, defaultNodes), "%")
	number, err := strconv.ParseUint(digits, 10, 31)
	return limit{int(number), isPercent && number > 0}, err
}

// atMost reports whether l allows no more nodes than other, whatever the size of the pool. Karpenter rounds a
// percentage up, so any but 0% allows one node.
func (l limit) atMost(other limit) bool {
	if l.isPercent == other.isPercent {
		return l.number <= other.number
	}
	return other == allNodes || (!l.isPercent && l.number <= 1)
}

// budget is a parsed nodepool.Budget.
type budget struct {
	nodepool.Budget
	limit limit
}

// covers reports whether the budget is for a reason. An empty list of reasons, unlike a missing one, covers none.
func (b budget) covers(reason string) bool {
	return b.Reasons == nil || slices.Contains(b.Reasons, reason)
}

func (b budget) isWindow() bool { return b.Schedule != "" }

// isGeneral reports whether the budget is for every reason and at all times.
func (b budget) isGeneral() bool { return b.Reasons == nil && !b.isWindow() }

func (b budget) isZero() bool { return b.limit.number == 0 }

// pool is the budgets of one pool, with their calendar.
type pool struct {
	budgets []budget
	*Calendar
}

// parse returns false if a budget is invalid, which the pool's validation reports.
func parse(budgets []nodepool.Budget) (p pool, ok bool) {
	for _, b := range budgets {
		limit, err := parseLimit(b.Nodes)
		if err != nil {
			return p, false
		}
		p.budgets = append(p.budgets, budget{b, limit})
	}
	p.Calendar = CalendarOf(budgets)
	return p, p.Calendar != nil
}

// where returns the budgets that pass a test.
func (p pool) where(test func(budget) bool) (set Set) {
	for i, b := range p.budgets {
		if test(b) {
			set |= only(i)
		}
	}
	return set
}

func (p pool) covering(reason string) Set {
	return p.where(func(b budget) bool { return b.covers(reason) })
}

// isBlocked reports whether a budget of zero covers the reason at all times.
func (p pool) isBlocked(reason string) bool {
	return p.gap(p.covering(reason)&p.where(budget.isZero)) == nil
}

// overruling returns the budgets that make budget i pointless for a reason, because one of them is active whenever i
// is. It returns none if there is a time at which i decides the limit.
//
// An equal budget counts only if i is a window and the other is not, since the window then suggests a difference that
// does not exist. A general budget is a fallback, so only another general budget can overrule it.
func (p pool) overruling(i int, reason string) (found Set) {
	b := p.budgets[i]
	rivals := p.covering(reason) & p.where(func(other budget) bool {
		switch {
		case b.isGeneral() && !other.isGeneral():
			return false
		case other.limit == b.limit:
			return b.isWindow() && !other.isWindow()
		}
		return other.limit.atMost(b.limit)
	})
	if constant := rivals & p.always; constant != 0 {
		return constant
	}
	for _, moment := range p.Moments {
		if moment.Active.has(i) {
			if moment.Active&rivals == 0 {
				return 0
			}
			found |= moment.Active & rivals
		}
	}
	return found
}
