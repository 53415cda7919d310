package drift

import (
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

const versionKey = "karpenter.version"

// upgradeReasons covers a change of Karpenter's version or of its drift gate.
func (p pair) upgradeReasons() (reasons []impact.Reason) {
	from, to := p.old.Release, p.next.Release
	what := "changes from " + from.String() + " to " + to.String()
	if (from.API() == release.Alpha) != (to.API() == release.Alpha) {
		return []impact.Reason{at(versionKey, impact.Reason{
			Effect: impact.Drain, Pace: unpaced,
			Message: what + ". A Provisioner and a NodePool are different objects, and deleting the old one drains " +
				"its nodes. See docs/how-to/upgrade-karpenter.md",
		})}
	}
	if p.old.Gate != On && p.next.Gate != Off && p.old.Gate != p.next.Gate {
		key, change := "install.featureGates.drift", "turns drift on"
		if from.In(releases.DriftByDefault) != to.In(releases.DriftByDefault) {
			key, change = versionKey, what+", which turns drift on by default"
		}
		reasons = append(reasons, at(key, p.drifted(impact.MayReplace, change,
			", so each node is replaced that has missed an earlier edit or a newer AMI. That is often every node")))
	}
	if from.String() == to.String() {
		return reasons
	}
	drifts := func(why string) {
		if p.next.Gate != Off {
			reasons = append(reasons, at(versionKey, p.drifted(impact.MayReplace, what, "; "+why)))
		}
	}
	for _, row := range p.next.ClassRules.Upgrades {
		switch {
		case !from.In(row.From) || !to.In(row.To) || !p.meets(row.When):
		case row.When == releases.IfNodesExpire:
			reasons = append(reasons, at(versionKey, impact.Reason{
				Effect: impact.MayReplace, Message: what + "; " + row.Text, Pace: "expired nodes go " + unpaced,
			}))
		default:
			drifts(row.Text)
		}
	}
	for _, row := range releases.RollbackHazards {
		if from.In(row.From) && to.In(row.To) {
			drifts(row.Text)
		}
	}
	if !from.Known() || !to.Known() {
		drifts("genhcl does not know whether a release newer than itself replaces nodes")
	}
	return reasons
}

func (p pair) meets(condition releases.DriftCondition) bool {
	switch class := p.after.class; condition {
	case releases.IfNodesExpire:
		return text(p.before.pool.fields, expireAfter) != never
	case releases.IfBottlerocketRAID:
		family := class.family()
		return get(class.fields, "instanceStorePolicy") != nil && (family == "bottlerocket" || family == "")
	default:
		return true
	}
}
