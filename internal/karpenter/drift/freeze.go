package drift

import (
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/budget"
	"github.com/genhcl/genhcl/internal/terraform/values"
)

// This file covers a freeze: budgets that block drift at all times. Nodes still drift, and wait for it to be lifted.

// freezes reports whether a pool is sure to have a freeze. A budget with an expression cannot loosen the others.
func (c Cluster) freezes(t *template) bool {
	budgets, _ := t.pool.budgets()
	return budget.BlocksDrift(budgets, c.Release)
}

// Frozen reports whether the config has pools, and the budgets of each one block drift at all times.
func (c Cluster) Frozen() bool {
	all := c.templates()
	for _, t := range all.pools {
		if !c.freezes(t) {
			return false
		}
	}
	return len(all.pools) > 0 && len(all.unused) == 0 // a class without a pool may serve a pool outside the config
}

// freezeReasons covers a freeze that is lifted.
func (p pair) freezeReasons() []impact.Reason {
	if p.next.Gate == Off || !p.old.freezes(p.before) || p.next.freezes(p.after) {
		return nil
	}
	what := "no longer blocks drift"
	if _, known := p.after.pool.budgets(); !known {
		what = "may no longer block drift"
	}
	reason := p.drifted(impact.MayReplace, what,
		", so the nodes that have already drifted are now replaced. After an upgrade, that can be every node")
	pool := p.after.pool
	if get(pool.fields, budgetsField) == nil {
		pool, reason.Old = p.before.pool, true
	}
	reason.Path = pool.configPath(values.SplitPath(budgetsField))
	return []impact.Reason{reason}
}
