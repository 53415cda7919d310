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
	given, err := Fields(s)
	if err != nil {
		return Object{}, nil, err
	}
	var problems check.Problems
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(s).Err())
	problems.Nest("", s.contradictions(cloud, class))
	problems.Nest("", s.tooNew(given, cloud.Release))

	draft, err := s.draft(cloud, class)
	problems.Nest("", err)
	draft.Name, draft.Given = name, given
	if cloud.Release.API() != release.V1 {
		bare, err := poolSpec{}.draft(cloud, Class{Name: class.Name, OS: class.OS})
		problems.Nest("", err)
		draft.Bare = bare.Written
	}
	object, err = draft.Object()
	problems.Nest("", err)
	return object, append(s.unprepared(cloud), s.doubtfulLimits()...), problems.Err()
}

// draft fills the spec's gaps, and writes it in the release's API.
func (s poolSpec) draft(cloud Cloud, class Class) (Draft, error) {
	filled, api := s.filled(cloud, class), cloud.Release.API()
	v1, err := Fields(filled)
	draft := Draft{
		APIVersion: group + "/" + string(api), Kind: "NodePool", Labels: s.Metadata.Labels, Annotations: s.Metadata.Annotations,
		Filled: v1, Written: v1, Extra: s.Extra,
	}
	switch api {
	case release.V1:
	case release.Beta:
		draft.Written = filled.inBeta(v1, class)
	case release.Alpha:
		draft.APIVersion, draft.Kind = group+"/v1alpha5", "Provisioner"
		draft.Written, err = filled.asProvisioner(cloud, class)
	}
	return draft, err
}

// defaultLimit keeps a runaway workload from launching without end.
var defaultLimit = tf.TextMap(map[string]string{"cpu": "1000"})

// complete reports a spec that Karpenter would take as it stands. It is the user's own, and keeps its meaning.
func (s poolSpec) complete() bool {
	ref := s.Template.Spec.NodeClassRef
	return s.Template.Spec.Requirements != nil && ref.Group != "" && ref.Kind != "" && ref.Name != ""
}

// filled returns a copy with the defaults, and with operators that the release has.
func (s poolSpec) filled(cloud Cloud, class Class) poolSpec {
	node := &s.Template.Spec
	if s.Limits.IsZero() && s.Replicas == nil && !s.complete() {
		s.Limits = defaultLimit
	}
	s = s.prepared(cloud)
	node.NodeClassRef = nodepool.ClassRef{Group: cloud.Group, Kind: cloud.Kind, Name: class.Name}
	if node.Requirements == nil {
		node.Requirements = s.defaultRequirements(cloud, class)
	}
	node.Requirements = slices.Clone(node.Requirements)
	for i, r := range node.Requirements {
		if !cloud.Release.In(releases.InclusiveBounds) {
			node.Requirements[i] = exclusive(r)
		}
	}
	if d := &s.Disruption; d.ConsolidationPolicy != "" || d.Budgets != nil {
		d.ConsolidateAfter = cmp.Or(d.ConsolidateAfter, "0s") // the API defaults it only with the whole section
	}
	return s
}

// defaultRequirements leaves out those that a label of the pool settles.
func (s poolSpec) defaultRequirements(cloud Cloud, class Class) []nodepool.Requirement {
	requirements := append([]nodepool.Requirement{
		nodepool.Require(archLabel, "In", "amd64"),
		nodepool.Require(osLabel, "In", cmp.Or(class.OS, "linux")),
		nodepool.Require(capacityLabel, "In", "on-demand"),
	}, cloud.Instances...)
	for label := range s.Template.Metadata.Labels.Known() {
		label = current(label)
		requirements = slices.DeleteFunc(requirements, func(r nodepool.Requirement) bool {
			return r.Key == label || (slices.Contains(cloud.InstanceLabels, label) && slices.Contains(cloud.InstanceLabels, r.Key))
		})
	}
	return requirements
}
