package drift

import (
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// This file covers who puts a pool into the cluster, and takes it out. If Terraform does not install the pools, another
// tool is assumed to apply the output of genhcl manifests, and to delete what leaves it.

func (c Cluster) installs() bool { return helm.Installs(c.Install) }

func (c Cluster) takesOver() bool { return c.installs() && c.Install.Pools == chart.TakeOver }

func (c comparison) added(t *template) []impact.Reason {
	reason := impact.Reason{Effect: impact.New, Path: t.pool.configPath(nil), Message: "is a new pool"}
	// If Terraform has installed objects before, the chart refuses to take one over and change it in the same apply.
	installed := helm.InstallsPools(c.old.Install) && len(c.old.Objects) > 0
	if !c.next.takesOver() || installed || len(c.next.chosen(t.pool))+len(c.next.chosen(t.class)) == 0 {
		return []impact.Reason{reason}
	}
	return []impact.Reason{reason, at("install.pools", pair{c, nil, t}.drifted(impact.MayReplace,
		"is take-over, so the config's values are written over any pool or class of the same name",
		"; where they differ from the cluster's, nodes are replaced"))}
}

func (c comparison) removed(t *template) impact.Reason {
	reason := impact.Reason{Effect: impact.Drain, Path: t.pool.configPath(nil), Old: true, Pace: unpaced}
	byHelm := helm.InstallsPools(c.old.Install) && c.next.installs()
	switch {
	case !c.next.exists():
		reason.Message = "is in a cluster that the config no longer has. genhcl leaves that cluster's Terraform " +
			"alone, and destroying it drains every node"
	case byHelm && c.next.Install.Pools == chart.Skip:
		reason.Effect, reason.Pace = impact.None, ""
		reason.Message = "is removed, but install.pools is now skip, so the pool stays in the cluster"
	case byHelm && helm.IsKept(values.Get(t.pool.object.Manifest, "metadata", "annotations")):
		reason.Effect, reason.Pace = impact.None, ""
		reason.Message = "is removed, but has the annotation helm.sh/resource-policy: keep, so it stays in the cluster"
	case helm.InstallsPools(c.old.Install):
		reason.Message = "is removed or renamed, so every node is drained"
	default:
		reason.Message = "is removed or renamed, so every node is drained once the pool is deleted from the cluster"
	}
	return reason
}

func (p pair) installReasons() []impact.Reason {
	uninstall := impact.Reason{Effect: impact.Drain, Pace: unpaced}
	const result = ", so Terraform uninstalls Karpenter, which needs every node to be drained"
	switch {
	case p.old.installs() && p.next.Install == nil:
		uninstall.Message, uninstall.Old = "is removed"+result+StopsThePlan, true
		return []impact.Reason{at("install", uninstall)}
	case p.old.installs() && !p.next.installs():
		uninstall.Message = "is now false" + result
		return []impact.Reason{at("install.enabled", uninstall)}
	case !p.old.installs() && helm.InstallsPools(p.next.Install) && !p.next.takesOver():
		return []impact.Reason{at("install", impact.Reason{Effect: impact.New, Message: "now installs the pool. " +
			"If it is already in the cluster, apply fails unless install.pools is take-over"})}
	}
	return nil
}

// chosen returns the paths of the values that the user has written in a spec, and that can affect a running node.
func (c Cluster) chosen(s *spec) (paths [][]string) {
	rules := rulesOf(s.rules, c.Release)
	for path, value := range values.Walk(s.fields) {
		_, isObject := value.(tf.Object)
		if !isObject && len(untilList(path)) == len(path) && s.written(path) && rules.at(path).affectsNodes() {
			paths = append(paths, path)
		}
	}
	return paths
}

// takenOverReasons covers a default that the user writes out. That is harmless, unless the object was taken over and
// so has kept a value of its own in place of the default.
func (e edit) takenOverReasons(changes []change) (reasons []impact.Reason) {
	if !e.old.takesOver() {
		return nil
	}
	for _, path := range e.next.chosen(e.to) {
		isHere := func(c change) bool { return hasPrefix(c.path, path) && !c.hidden() }
		if e.from.written(path) || (slices.ContainsFunc(changes, isHere) && e.wholeFieldRule(e.rules.at(path)) == nil) {
			continue
		}
		reason := e.drifted(impact.MayReplace, "is now set",
			", so nodes are replaced if the object that was taken over has another value")
		reason.Path = e.to.configPath(path)
		reasons = append(reasons, reason)
	}
	return reasons
}

// unlessKept weakens the reason for a change at path if one side is a default, and the object was taken over.
func (e edit) unlessKept(path []string, reason impact.Reason) impact.Reason {
	if e.old.takesOver() && reason.Effect == impact.Replace && (!e.from.written(path) || !e.to.written(path)) {
		reason.Effect = impact.MayReplace
		reason.Message += ", unless the object that was taken over keeps a value of its own"
	}
	return reason
}

// at gives a reason the path of a config key.
func at(key string, reason impact.Reason) impact.Reason {
	reason.Path = values.SplitPath(key)
	return reason
}
