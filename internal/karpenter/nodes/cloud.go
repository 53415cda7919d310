package nodes

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Cloud describes one release of one cloud's Karpenter: everything that is needed to validate a pool and add its
// defaults.
type Cloud struct {
	Release release.Version
	// Region is the cluster's region, or empty if it is an expression.
	Region string
	// Group and Kind are the API group and the kind of the cloud's node classes.
	Group, Kind string
	// Labels maps each node label that the cloud defines to the releases that have it. Any other label in the domain of
	// Group is an error.
	Labels map[string]releases.Span
	// Domains lists further label domains in which a pool may use only the keys of Labels.
	Domains []string
	// Refused maps a label, or a whole label domain, to the reason why a pool cannot use it.
	Refused map[string]string
	// UnsupportedValues lists the label values that Karpenter's core knows but this cloud does not support, such as
	// windows.
	UnsupportedValues []string
	// Values maps some of the Labels to all of their allowed values.
	Values map[string][]string
	// NumberedZones says that a zone is written as REGION-DIGIT, or as 0 for no zone.
	NumberedZones bool
	// NodeLabels and StartupTaints are added to the pools, because the cluster's network needs them on every node.
	NodeLabels    tf.Map
	StartupTaints []nodepool.Taint
	// DefaultInstances is the default requirements on instance types, for a pool that sets no requirements.
	DefaultInstances []nodepool.Requirement
	// InstanceLabels lists the labels that select instance types, the broadest first.
	InstanceLabels []string
}

// The key and the reason of an entry in [Cloud.Refused] for the clouds other than AWS. Users often copy a pool from a
// guide that was written for AWS.
const (
	AWSLabelDomain = "karpenter.k8s.aws"
	AWSLabelReason = "is a label of Karpenter on AWS, and would select nothing here"
)
