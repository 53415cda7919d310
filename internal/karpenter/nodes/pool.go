package nodes

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const group = "karpenter.sh"

// poolSpec is a nodepool.Spec with the steps of [poolSpec.build] as methods.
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

	draft, err := s.draft(cloud, class)
	problems.Nest("", err)
	draft.Name, draft.User = name, user
	if cloud.Release.API() != release.V1 {
		empty, err := poolSpec{}.draft(cloud, Class{Name: class.Name, OS: class.OS})
		problems.Nest("", err)
		draft.Empty = empty.Converted
	}
	object, err = draft.Object()
	problems.Nest("", err)
	return object, append(s.networkWarnings(cloud), s.limitWarnings()...), problems.Err()
}

// draft adds the defaults to the spec, and converts it to the API of the cloud's release.
func (s poolSpec) draft(cloud Cloud, class Class) (Draft, error) {
	filled, api := s.withDefaults(cloud, class), cloud.Release.API()
	v1, err := SpecObject(filled)
	draft := Draft{
		APIVersion: group + "/" + string(api), Kind: "NodePool",
		Labels: s.Metadata.Labels, Annotations: s.Metadata.Annotations,
		Filled: v1, Converted: v1, Extra: s.Extra,
	}
	switch api {
	case release.V1:
	case release.Beta:
		draft.Converted = filled.toBeta(v1, class)
	case release.Alpha:
		draft.APIVersion, draft.Kind = group+"/v1alpha5", "Provisioner"
		draft.Converted, err = filled.toProvisioner(cloud, class)
	}
	return draft, err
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
	node.Requirements = slices.Clone(node.Requirements)
	for i, r := range node.Requirements {
		if !cloud.Release.In(releases.InclusiveBounds) {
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
