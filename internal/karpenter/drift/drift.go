// Package drift works out what a change to a config does to running nodes, in any cloud. The facts are in the tables of
// [releases.DriftRules], and each cloud describes its config as a [Cluster].
//
// Start at [Compare]. spec.go puts the objects that Karpenter gets into one shape, diff.go finds where they differ,
// and fields.go applies the release's rule to each difference. The other files cover what is not in an object.
package drift

import (
	"maps"
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Cluster is everything in one built config that can affect running nodes. The zero Cluster stands for a config that
// does not have the cluster.
type Cluster struct {
	Release release.Version
	// Objects has the classes, then the Pools and then the Overlays.
	Objects  []nodes.Object
	Pools    []nodes.Pool
	Overlays []nodes.Overlay
	// ClassRules is how the cloud's Karpenter compares a node with its class.
	ClassRules *releases.DriftRules
	// Install is nil unless the config has the key install.
	Install *chart.Config
	Gate    Gate
	// Kubernetes is zero unless the config gives the cluster's version.
	Kubernetes release.Kubernetes
	// Settings has the same entries, in the same order, for every config of a cloud.
	Settings []Setting
	// Guarded lists the names that a guard keeps from changing. An expression for such a name hides nothing.
	Guarded []tf.String
	// DefaultKeys maps a field of a class to the config key that its default comes from.
	DefaultKeys map[string]string
	// Variables are the variables that the output declares.
	Variables []tf.Variable
}

// Gate says whether Karpenter replaces drifted nodes, which a feature gate decides before 1.0.
type Gate int

// The states of a [Gate].
const (
	On Gate = iota
	Off
	Unknown
)

func (c Cluster) exists() bool { return c.ClassRules != nil }

func (c Cluster) pool(name string) nodes.Pool {
	return c.Pools[slices.IndexFunc(c.Pools, func(pool nodes.Pool) bool { return pool.Name == name })]
}

// comparison is two configs of one cluster.
type comparison struct{ old, next Cluster }

// Compare returns what happens to the nodes of each pool when next is applied after old.
func Compare(old, next Cluster) (report impact.Report) {
	c, before, after := comparison{old, next}, old.templates(), next.templates()
	all := maps.Clone(before.pools)
	maps.Copy(all, after.pools)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		reasons := c.reasons(before.pools[name], after.pools[name])
		report.Pools = append(report.Pools, impact.Pool{Name: name, Class: all[name].class.name, Reasons: reasons})
	}
	for _, class := range slices.Sorted(maps.Keys(after.unused)) {
		if earlier := before.withoutPool(class); earlier != nil {
			pool := impact.Pool{Class: class, Reasons: c.reasons(earlier, after.unused[class])}
			if pool.Effect().Compare(impact.MayReplace) >= 0 {
				report.OtherPools = append(report.OtherPools, pool)
			}
		}
	}
	return report
}

// reasons compares one pool. old is nil if the pool is new, and next is nil if it is removed.
func (c comparison) reasons(old, next *template) []impact.Reason {
	switch {
	case old == nil:
		return c.added(next)
	case next == nil:
		return []impact.Reason{c.removed(old)}
	}
	p := pair{c, old, next}
	reasons := slices.Concat(p.installReasons(), p.settingReasons())
	// Once the nodes are gone, it does not matter what else has changed.
	if (impact.Pool{Reasons: reasons}).Effect() == impact.Drain {
		return slices.DeleteFunc(reasons, func(r impact.Reason) bool { return r.Effect != impact.Drain })
	}
	return slices.Concat(reasons, p.upgradeReasons(), p.kubernetesReasons(), p.providerReasons(),
		p.fieldReasons(old.pool, next.pool), p.fieldReasons(old.class, next.class), p.overlayReasons(),
		p.freezeReasons())
}

// pair is a pool that both configs have.
type pair struct {
	comparison
	before, after *template
}

// drifted returns the reason for a change that makes nodes drift. what describes the change, and why continues the
// sentence with its result. If drift is off, or may be, the reason says that instead.
func (p pair) drifted(effect impact.Effect, what, why string) impact.Reason {
	switch p.next.Gate {
	case Off:
		return stays(what + ", but drift is off, so only new nodes get the change")
	case Unknown:
		return p.paced(impact.MayReplace, what+why+", if your chart's values turn drift on")
	case On:
	}
	return p.paced(effect, what+why)
}

func stays(message string) impact.Reason { return impact.Reason{Effect: impact.None, Message: message} }
