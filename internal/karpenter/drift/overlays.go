package drift

import (
	"slices"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// overlayRules is empty, since Karpenter compares no node with an overlay.
var overlayRules releases.DriftRules

// overlayReasons covers the overlays that are added, removed or changed. No node drifts for an overlay, but other
// prices, or resources on cheaper types, let consolidation replace nodes.
func (p pair) overlayReasons() (reasons []impact.Reason) {
	var names []string
	for _, overlay := range slices.Concat(p.old.Overlays, p.next.Overlays) {
		names = append(names, overlay.Name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		old, next := p.old.overlay(name), p.next.overlay(name)
		reason, what := impact.Reason{Path: []string{"nodeOverlays", name}}, "changes"
		switch {
		case old == nil:
			what = "is a new overlay"
		case next == nil:
			what, reason.Old = "is removed", true
		default:
			changes := rulesOf(&overlayRules, p.next.Release).diff(nil, old.Get(), next.Get())
			if len(changes) == 0 {
				continue
			}
			if !slices.ContainsFunc(changes, func(c change) bool { return !c.sameExpression() }) {
				if what = p.changedDefault(next.Get()); what == "" {
					what = "has an expression, whose value can change without the config"
					reason.SameExpression = true
				}
			}
		}
		if !p.old.overlayReaches(old, p.before) && !p.next.overlayReaches(next, p.after) {
			continue
		}
		// The policy WhenEmpty removes only empty nodes, whatever they cost.
		if pool := p.after.pool; pool.eagerness() > 1 || (change{next: get(pool.fields, "disruption")}).hasExpression() {
			reason.Effect, reason.Pace = impact.MayReplace, "as the budgets for consolidation allow"
			reason.Message = what + ", so Karpenter may find cheaper nodes, and consolidation then moves to them"
		} else {
			reason.Effect = impact.None
			reason.Message = what + ", but the pool does not consolidate nodes that have pods, " +
				"so only new nodes are affected"
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

func (c Cluster) overlay(name string) *nodes.Overlay {
	if i := slices.IndexFunc(c.Overlays, func(o nodes.Overlay) bool { return o.Name == name }); i >= 0 {
		return &c.Overlays[i]
	}
	return nil
}

// overlayReaches reports whether an overlay, which may be nil, can matter to a pool: by itself, or by a conflict that
// makes Karpenter ignore another overlay.
func (c Cluster) overlayReaches(overlay *nodes.Overlay, t *template) bool {
	if overlay == nil || t.pool.name == "" { // any overlay may select a pool outside the config
		return overlay != nil
	}
	pool := c.pool(t.pool.name)
	return overlay.Reaches(pool) || slices.ContainsFunc(c.Overlays, func(other nodes.Overlay) bool {
		return overlay.MayConflict(other) && other.Reaches(pool)
	})
}
