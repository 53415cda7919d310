package nodes

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/budget"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const group = "karpenter.sh"

// poolSpec is a nodepool.Spec, redeclared so that this package can give it methods.
type poolSpec nodepool.Spec

// build validates the spec, adds its defaults, and returns it as a NodePool or, before Karpenter 0.32, a Provisioner.
func (s poolSpec) build(name string, cloud Cloud, class Class) (object Object, warnings check.Problems, err error) {
	user, err := SpecObject(s)
	if err != nil {
		return Object{}, nil, err
	}
	var problems check.Problems
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(s).Err())
	problems.Nest("", s.validate(cloud, class))
	problems.Nest("", s.checkReleaseSupport(user, cloud.Release))

	draft := s.draft(cloud, class)
	draft.Name, draft.User = name, user
	if cloud.Release.API() != release.V1 {
		draft.Empty = poolSpec{}.draft(cloud, Class{Name: class.Name, OS: class.OS}).Converted
	}
	object, err = draft.Object()
	problems.Nest("", err)
	warnings = slices.Concat(s.networkWarnings(cloud), s.limitWarnings())
	warnings = append(warnings, budget.Warnings(nodepool.Spec(s), cloud.Release)...)
	return object, warnings, problems.Err()
}

// draft adds the defaults to the spec, and converts it to the API of the cloud's release.
func (s poolSpec) draft(cloud Cloud, class Class) Draft {
	filled, api := s.withDefaults(cloud, class), cloud.Release.API()
	v1, _ := SpecObject(filled) // build has converted the user's values, and the defaults always convert
	draft := Draft{
		APIVersion: group + "/" + string(api), Kind: "NodePool",
		Metadata: s.Metadata, Filled: v1, Converted: v1, Extra: s.Extra,
	}
	switch api {
	case release.V1:
	case release.Beta:
		draft.Converted = filled.toBeta(v1, class)
	case release.Alpha:
		draft.APIVersion, draft.Kind = group+"/v1alpha5", "Provisioner"
		draft.Converted = filled.toProvisioner(cloud, class)
	}
	return draft
}

// defaultLimit keeps a runaway workload from launching an unlimited number of nodes.
var defaultLimit = tf.TextMap(map[string]string{"cpu": "1000"})

// isComplete reports whether Karpenter would accept the spec as it is: it has requirements and a full nodeClassRef.
// genhcl adds no limit, label or taint to such a spec, so that a pool copied from a cluster behaves as before.
func (s poolSpec) isComplete() bool {
	ref := s.Template.Spec.NodeClassRef
	return s.Template.Spec.Requirements != nil && ref.Group != "" && ref.Kind != "" && ref.Name != ""
}

// withDefaults returns a copy of the spec with the defaults added. If the release lacks the operators Gte and Lte, they
// are rewritten.
func (s poolSpec) withDefaults(cloud Cloud, class Class) poolSpec {
	node := &s.Template.Spec
	if s.Limits.IsZero() && s.Replicas == nil && !s.isComplete() {
		s.Limits = defaultLimit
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
	return s
}

// defaultRequirements returns the requirements for a pool that sets none. It leaves out a requirement if one of the
// pool's labels already decides the same thing.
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
	return requirements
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
		if !s.hasTaint(taint) {
			s.Template.Spec.StartupTaints = append(slices.Clip(s.Template.Spec.StartupTaints), taint)
		}
	}
	return s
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
			warnings.Addf("template.metadata.labels", "lacks %s: %s, %s", key, value, why)
		}
	}
	for _, taint := range cloud.StartupTaints {
		if !s.hasTaint(taint) {
			warnings.Addf("template.spec.startupTaints", "lacks %s=%s:%s, %s", taint.Key, taint.Value, taint.Effect,
				why)
		}
	}
	return warnings
}
