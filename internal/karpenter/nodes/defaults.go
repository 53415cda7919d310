package nodes

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// defaultLimit keeps a runaway workload from launching an unlimited number of nodes.
var defaultLimit = tf.TextMap(map[string]string{"cpu": "1000"})

// isComplete reports whether Karpenter would accept the spec as it is: it has requirements and a full nodeClassRef.
// genhcl adds no limit, label or taint to such a spec, so that a pool copied from a cluster behaves as before. A spec
// that was converted from an older API is always complete.
func (s poolSpec) isComplete() bool {
	ref := s.Template.Spec.NodeClassRef
	return s.Original.API != "" ||
		(s.Template.Spec.Requirements != nil && ref.Group != "" && ref.Kind != "" && ref.Name != "")
}

// withDefaults returns a copy of the spec with the defaults added. If the release lacks the operators Gte and Lte, they
// are rewritten.
func (s poolSpec) withDefaults(cloud Cloud, class Class) poolSpec {
	node := &s.Template.Spec
	switch limits := s.Limits.Expression(); {
	case s.Replicas != nil || s.isComplete():
	case s.Limits.IsZero():
		s.Limits = defaultLimit
	case limits.Optional():
		orDefault := tf.If(tf.Equal(limits, nil), defaultLimit, limits)
		s.Limits = tf.IfTyped(limits, "map(string)", orDefault, orDefault).AsMap() // it has the variable's type
	}
	s = s.withNetworkDefaults(cloud)
	node.NodeClassRef = nodepool.ClassRef{Group: cloud.Group, Kind: cloud.Kind, Name: class.Name}
	if node.Requirements == nil {
		node.Requirements = s.defaultRequirements(cloud, class)
	}
	if !cloud.Release.In(releases.InclusiveBounds) {
		node.Requirements = slices.Clone(node.Requirements)
		for i, r := range node.Requirements {
			node.Requirements[i] = withExclusiveBound(r)
		}
	}
	if d := &s.Disruption; d.ConsolidationPolicy != "" || d.Budgets != nil {
		// The API server defaults consolidateAfter only if the whole section disruption is missing.
		d.ConsolidateAfter = cmp.Or(d.ConsolidateAfter, "0s")
	}
	s.Expressions = fields.OrDefault(s.Expressions, "disruption.consolidateAfter", tf.Text("0s"))
	return s
}

// defaultRequirements returns the requirements for a pool that sets none. It leaves out a requirement if one of the
// pool's labels already decides the same thing, or if the pool could launch nothing with it.
func (s poolSpec) defaultRequirements(cloud Cloud, class Class) []nodepool.Requirement {
	requirements := append([]nodepool.Requirement{
		nodepool.Require(archLabel, "In", "amd64"),
		nodepool.Require(osLabel, "In", cmp.Or(class.OS, "linux")),
		nodepool.Require(capacityLabel, "In", "on-demand"),
	}, cloud.DefaultInstances...)
	for label := range s.Template.Metadata.Labels.Known() {
		label = canonicalLabel(label)
		selectsInstances := slices.Contains(cloud.InstanceLabels, label)
		requirements = slices.DeleteFunc(requirements, func(r nodepool.Requirement) bool {
			return r.Key == label || (selectsInstances && slices.Contains(cloud.InstanceLabels, r.Key))
		})
	}
	return giveWay(requirements, s.withoutRequirements(cloud, class), cloud, class)
}

// giveWay returns the defaults with which a pool can launch a node. That is all of them if possible. Otherwise it takes
// them in order, and leaves out each that would leave no node, or puts its form for arm64 in its place.
func giveWay(defaults []nodepool.Requirement, pool launch.Pool, cloud Cloud, class Class) []nodepool.Requirement {
	narrow := func(r nodepool.Requirement) bool {
		narrowed := withRequirements(pool, r)
		canLaunch := narrowed.CanLaunch()
		if canLaunch {
			pool = narrowed
		}
		return canLaunch
	}
	if arch := class.Hardware.LikelyArch; arch != "" {
		narrow(nodepool.Require(archLabel, "In", arch))
	}
	for _, t := range pool.Terms {
		if t.Operator == "In" && len(t.Values) == 1 {
			for _, implied := range cloud.Implies(t.Key, t.Values[0]) {
				narrow(implied)
			}
		}
	}
	if withRequirements(pool, defaults...).CanLaunch() {
		return defaults
	}
	kept := []nodepool.Requirement{}
	forARM := append([]nodepool.Requirement{nodepool.Require(archLabel, "In", "arm64")}, cloud.ARMInstances...)
	for _, r := range defaults {
		at := slices.IndexFunc(forARM, func(arm nodepool.Requirement) bool { return arm.Key == r.Key })
		if narrow(r) {
			kept = append(kept, r)
		} else if at >= 0 && narrow(forARM[at]) {
			kept = append(kept, forARM[at])
		}
	}
	return kept
}

// withRequirements returns the pool with more requirements, whose values must be literal.
func withRequirements(pool launch.Pool, requirements ...nodepool.Requirement) launch.Pool {
	pool.Terms = slices.Clip(pool.Terms)
	for _, r := range requirements {
		pool.Terms = append(pool.Terms, newTerm(launch.Requirement, r.Key, r.Operator, values.Get(r.Values)))
	}
	return pool
}

// A cluster's network plugin, such as Cilium, may need a label and a startup taint on every node.

func (s poolSpec) hasTaint(wanted nodepool.Taint) bool {
	taints := slices.Concat(s.Template.Spec.Taints, s.Template.Spec.StartupTaints)
	return slices.ContainsFunc(taints, func(taint nodepool.Taint) bool { return taint.Key == wanted.Key })
}

// withNetworkDefaults returns a copy of the spec with the labels and startup taints that the network needs. A complete
// spec (see [poolSpec.isComplete]) is returned unchanged.
func (s poolSpec) withNetworkDefaults(cloud Cloud) poolSpec {
	if s.isComplete() {
		return s
	}
	if !cloud.NodeLabels.IsEmpty() {
		s.Template.Metadata.Labels = tf.Merge(cloud.NodeLabels, s.Template.Metadata.Labels)
	}
	for _, taint := range cloud.StartupTaints {
		switch list := s.Expressions[startupTaints]; {
		case s.hasTaint(taint):
		case list.IsExpression():
			s.Expressions = fields.With(s.Expressions, startupTaints, withTaint(list, taint))
		default:
			s.Template.Spec.StartupTaints = append(slices.Clip(s.Template.Spec.StartupTaints), taint)
		}
	}
	return s
}

const startupTaints = "template.spec.startupTaints"

// withTaint returns an expression for a list of taints, with one more at its end unless the list has that key.
func withTaint(list tf.String, taint nodepool.Taint) tf.String {
	if list.Optional() {
		list = tf.Exprf("flatten([for list in [%s] : list if list != null])", list) // coalesce needs items of one type
	}
	added, _ := SpecObject(taint) // it has only text
	const source = "flatten([%s, [for taint in [%s] : taint if !contains([for own in %s : own.key], taint.key)]])"
	return tf.Exprf(source, list, added, list)
}

// networkWarnings warns about each label and startup taint that the network needs but genhcl does not add, because the
// spec is complete (see [poolSpec.isComplete]).
func (s poolSpec) networkWarnings(cloud Cloud) (warnings check.Problems) {
	if !s.isComplete() {
		return nil
	}
	const why = "which the cluster's network needs; add it, " +
		"since genhcl adds nothing to a pool that has requirements and a full nodeClassRef"
	labels := s.Template.Metadata.Labels
	for key, value := range cloud.NodeLabels.Known() {
		if labels.Expression().IsZero() && values.Get(labels, key) == nil {
			warnings.Warnf(warning.NetworkNeeds, "template.metadata.labels", "lacks %s: %s, %s", key, value, why)
		}
	}
	for _, taint := range cloud.StartupTaints {
		if !s.hasTaint(taint) && !fields.Has(s.Expressions, startupTaints, "template.spec.taints") {
			warnings.Warnf(warning.NetworkNeeds, startupTaints, "lacks %s=%s:%s, %s",
				taint.Key, taint.Value, taint.Effect, why)
		}
	}
	return warnings
}
