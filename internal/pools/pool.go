// Package pools checks a NodePool that is written in Karpenter's v1 shape, and
// writes it in the API of the pinned release. It knows no cloud.
package pools

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Cloud is what one release of one cloud's Karpenter brings to pools.
type Cloud struct {
	Release release.Version
	// Region is empty if it is not known.
	Region string
	// Group and Kind are those of the cloud's node classes.
	Group, Kind string
	// Labels holds the cloud's own well-known labels. Any other in the Group's domain is refused.
	Labels map[string]releases.Span
	// Domains are further ones in which only the Labels are allowed.
	Domains []string
	// Refused says, of a label or of a whole domain, why a pool cannot use it.
	Refused map[string]string
	// Lacks holds values that Karpenter knows and the cloud does not, such as windows.
	Lacks []string
	// Values holds all that some of the Labels can have.
	Values map[string][]string
	// NumberedZones says that a zone is the region, - and a digit, or else 0 for none.
	NumberedZones bool
	// NodeLabels and StartupTaints are what every pool of the cluster needs.
	NodeLabels    tf.Map
	StartupTaints []nodepool.Taint
	// Instances picks instance types for a pool that gives no requirements.
	Instances []nodepool.Requirement
	// InstanceLabels are those that pick instance types, the broadest first.
	InstanceLabels []string
}

// Class is what a pool needs to know of its node class.
type Class struct {
	Name string
	// OS is the value of kubernetes.io/os on its nodes, or empty if only the image knows.
	OS string
	// Kubelet holds the settings that, before v1, belong to the pool.
	Kubelet tf.Object
}

// Pool is a node pool, ready for the cluster.
type Pool struct {
	// Object is a NodePool or, before 0.32, a Provisioner.
	Object kube.Object
	// Warnings holds what is legal in the spec but likely to go wrong.
	Warnings check.Problems
}

const group = "karpenter.sh"

// poolSpec lets the steps of [New] be methods.
type poolSpec nodepool.Spec

// New checks a spec, fills its gaps, and writes it for the cloud's release.
func New(name string, asked nodepool.Spec, cloud Cloud, class Class) (*Pool, error) {
	spec := poolSpec(asked)
	given, err := kube.Spec(spec)
	if err != nil {
		return nil, err
	}
	var problems check.Problems
	problems.Nest("", check.ObjectName(name))
	problems.Nest("", check.Struct(spec).Err())
	problems.Nest("", spec.contradictions(cloud, class))
	problems.Nest("", spec.tooNew(given, cloud.Release))

	draft, err := spec.draft(cloud, class)
	problems.Nest("", err)
	draft.Name, draft.Given = name, given
	if cloud.Release.API() != release.V1 {
		bare, err := poolSpec{}.draft(cloud, Class{Name: class.Name, OS: class.OS})
		problems.Nest("", err)
		draft.Bare = bare.Written
	}
	object, err := draft.Object()
	if problems.Nest("", err); len(problems) > 0 {
		return nil, problems.Err()
	}
	return &Pool{Object: object, Warnings: append(spec.unprepared(cloud), spec.doubtfulLimits()...)}, nil
}

// draft fills the spec's gaps, and writes it in the release's API.
func (s poolSpec) draft(cloud Cloud, class Class) (kube.Draft, error) {
	filled, api := s.filled(cloud, class), cloud.Release.API()
	v1, err := kube.Spec(filled)
	draft := kube.Draft{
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
