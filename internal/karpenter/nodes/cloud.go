package nodes

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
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

// An entry of [Cloud.Refused] for any other cloud, since most guides' pools are for AWS.
const (
	AWSLabels = "karpenter.k8s.aws"
	AWSOnly   = "is a label of Karpenter on AWS, and would select nothing here"
)
