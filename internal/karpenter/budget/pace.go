package budget

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

// Pace says how fast Karpenter v replaces the drifted nodes of a pool with these budgets. The phrase follows the words
// "its nodes are replaced". As in a config, nil is the default budget and an empty list is no budget.
func Pace(budgets []nodepool.Budget, v release.Version) string {
	if !v.In(releases.Budgets) {
		return "with no limit, since Karpenter has budgets only from " + releases.Budgets.Since
	}
	if budgets == nil {
		budgets = []nodepool.Budget{{}}
	}
	p, ok := parse(budgets)
	if !ok {
		return "as fast as the pool's budgets allow"
	}
	if p.isBlocked(drifted) {
		return "not until a budget allows it"
	}
	limiting := p.covering(drifted) & p.ever & p.where(func(b budget) bool { return b.limit != allNodes })
	if limiting == 0 {
		return "with no limit: all at once"
	}
	var phrases []string
	if constant := p.strictest(limiting & p.always); constant != nil {
		phrases = append(phrases, strings.Join(constant, " and ")+" at a time")
	}
	for i := range (limiting &^ p.always).indexes() {
		if b := p.budgets[i]; p.overruling(i, drifted) == 0 {
			amount := b.limit.String() + " at a time"
			if b.isZero() {
				amount = "none"
			}
			phrases = append(phrases, fmt.Sprintf("%s for %s from %s (UTC)", amount, b.Duration, b.Schedule))
		}
	}
	if p.gap(limiting) != nil {
		phrases = append(phrases, "all at once at other times")
	}
	return strings.Join(phrases, ", and ")
}

// BlocksDrift reports whether the budgets keep Karpenter v from replacing a drifted node at all times.
func BlocksDrift(budgets []nodepool.Budget, v release.Version) bool {
	if len(budgets) == 0 || !v.In(releases.Budgets) {
		return false
	}
	p, ok := parse(budgets)
	return ok && p.isBlocked(drifted)
}

// strictest describes the limits of the budgets, without those that another makes needless. At most a percentage and a
// number remain.
func (p pool) strictest(budgets Set) (phrases []string) {
	for i := range budgets.indexes() {
		l := p.budgets[i].limit
		stricter := p.where(func(other budget) bool { return other.limit != l && other.limit.atMost(l) })
		if budgets&stricter == 0 && !slices.Contains(phrases, l.String()) {
			phrases = append(phrases, l.String())
		}
	}
	return phrases
}

func (l limit) String() string {
	switch {
	case l.isPercent:
		return fmt.Sprintf("at most %d%% of the pool's nodes", l.number)
	case l.number == 1:
		return "at most 1 node"
	}
	return fmt.Sprintf("at most %d nodes", l.number)
}
