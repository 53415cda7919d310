// Package nodepool holds the spec of a NodePool, in Karpenter's v1 shape. Every cloud's
// Config takes it under NodePools, checks it, and writes it in the API of the pinned release.
package nodepool

import "github.com/genhcl/genhcl/tf"

// Spec is the spec of a v1 NodePool. The zero value is a bounded pool of general-purpose,
// on-demand nodes.
type Spec struct {
	// Metadata is the NodePool's own, which its nodes do not get.
	Metadata Metadata `yaml:"metadata" tf:"-"`
	// Template describes the pool's nodes.
	Template Template `yaml:"template" tf:"template"`
	// Disruption says when Karpenter may take a node away.
	Disruption Disruption `yaml:"disruption" tf:"disruption"`
	// Limits caps the pool's total of each resource; `{}` sets no cap. The default is `cpu: 1000`,
	// unless the pool has `replicas` or is complete. See docs/node-pools.md#defaults.
	Limits tf.Map `yaml:"limits" tf:"limits" validate:"quantities"`
	// Weight makes Karpenter try this pool before those with less.
	Weight int `yaml:"weight" tf:"weight" validate:"omitempty,min=1,max=100"`
	// Replicas keeps a fixed number of nodes, and turns on the gate `staticCapacity`. From 1.8.
	Replicas *int `yaml:"replicas" tf:"replicas" validate:"omitnil,min=0,max=2147483647"`
	// Extra is laid over the spec unchecked, for fields that genhcl lacks. See docs/node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
}

// Metadata is the labels and annotations of an object.
type Metadata struct {
	// Labels are Kubernetes labels.
	Labels tf.Map `yaml:"labels" tf:"labels" validate:"labels"`
	// Annotations are Kubernetes annotations.
	Annotations tf.Map `yaml:"annotations" tf:"annotations" validate:"annotations"`
}

// Template describes a pool's nodes.
type Template struct {
	// Metadata goes on each node.
	Metadata Metadata `yaml:"metadata" tf:"metadata"`
	// Spec says which nodes to launch.
	Spec NodeSpec `yaml:"spec" tf:"spec"`
}

// NodeSpec says which nodes a pool launches.
type NodeSpec struct {
	// NodeClassRef picks the node class.
	NodeClassRef ClassRef `yaml:"nodeClassRef" tf:"nodeClassRef"`
	// Requirements must all hold for a node; `[]` allows any. The default is amd64, on-demand,
	// the class's operating system, and the cloud's general-purpose machines. See docs/node-pools.md#defaults.
	Requirements []Requirement `yaml:"requirements" tf:"requirements" validate:"max=100,dive"`
	// Taints keep pods without a toleration off the nodes.
	Taints []Taint `yaml:"taints" tf:"taints" validate:"dive"`
	// StartupTaints are taints that something removes once a node is ready.
	StartupTaints []Taint `yaml:"startupTaints" tf:"startupTaints" validate:"dive"`
	// ExpireAfter is how long a node lives, or `Never`. The default is `720h`.
	ExpireAfter string `yaml:"expireAfter" tf:"expireAfter" validate:"omitempty,periodornever"`
	// TerminationGracePeriod is the longest that a drain may take. From 1.0.
	TerminationGracePeriod string `yaml:"terminationGracePeriod" tf:"terminationGracePeriod" validate:"omitempty,period"`
}

// ClassRef names a node class.
type ClassRef struct {
	// Group is the cloud's, and may be left out.
	Group string `yaml:"group" tf:"group"`
	// Kind is the cloud's too.
	Kind string `yaml:"kind" tf:"kind"`
	// Name is the class's. The default is the class with the pool's name, or else `default`.
	Name string `yaml:"name" tf:"name"`
}

// Requirement is a test on one label of a node.
type Requirement struct {
	// Key is the label.
	Key string `yaml:"key" tf:"key" validate:"required,labelkey"`
	// Operator compares the label with the values. Before 1.9 `Gte` and `Lte` are written as `Gt` and `Lt`.
	Operator string `yaml:"operator" tf:"operator" validate:"required,oneof=In NotIn Exists DoesNotExist Gt Lt Gte Lte"`
	// Values are what the label is compared with.
	Values tf.List `yaml:"values" tf:"values" validate:"labelvalues" load:"content"`
	// MinValues is how many distinct values must stay open when a node is launched. From 0.35.
	MinValues int `yaml:"minValues" tf:"minValues" validate:"omitempty,min=1,max=50"`
}

// Require returns the requirement that a label compares with values as the operator says.
func Require(key, operator string, values ...string) Requirement {
	r := Requirement{Key: key, Operator: operator}
	if len(values) > 0 {
		r.Values = tf.TextList(values...)
	}
	return r
}

// Taint is a Kubernetes taint.
type Taint struct {
	// Key is what a toleration names.
	Key string `yaml:"key" tf:"key" validate:"required,labelkey"`
	// Value is optional.
	Value string `yaml:"value" tf:"value" validate:"taintvalue" load:"content"`
	// Effect is what happens to pods that do not tolerate it.
	Effect string `yaml:"effect" tf:"effect" validate:"required,oneof=NoSchedule PreferNoSchedule NoExecute"`
	// TimeAdded is when the taint counts as added, in RFC 3339.
	TimeAdded string `yaml:"timeAdded" tf:"timeAdded" validate:"omitempty,timestamp"`
}

// Disruption says when Karpenter may take a node away.
type Disruption struct {
	// ConsolidationPolicy says which nodes are candidates. The default is
	// `WhenEmptyOrUnderutilized`. `Balanced` is from 1.14.
	ConsolidationPolicy string `yaml:"consolidationPolicy" tf:"consolidationPolicy" validate:"omitempty,oneof=WhenEmpty WhenEmptyOrUnderutilized Balanced"`
	// ConsolidateAfter is how long a node must be quiet first, or `Never`. The default is `0s`.
	// Before 1.0 only `WhenEmpty` can wait.
	ConsolidateAfter string `yaml:"consolidateAfter" tf:"consolidateAfter" validate:"omitempty,periodornever"`
	// Budgets limit how many nodes go at once. The default is 10%. From 0.34.
	Budgets []Budget `yaml:"budgets" tf:"budgets" validate:"max=50,dive"`
}

// Budget limits how many of a pool's nodes may be disrupted at once.
type Budget struct {
	// Nodes is a number, or a share such as `20%`. The default is `10%`.
	Nodes string `yaml:"nodes" tf:"nodes" validate:"omitempty,budgetnodes"`
	// Reasons narrows the budget to some causes. From 1.0; `Unhealthy`, for node repair, is from 1.15.
	Reasons []string `yaml:"reasons" tf:"reasons" validate:"unique,dive,oneof=Underutilized Empty Drifted Unhealthy"`
	// Schedule is when the budget starts to apply, as a cron line in UTC.
	Schedule string `yaml:"schedule" tf:"schedule" validate:"omitempty,schedule"`
	// Duration is how long it then applies, in hours and minutes.
	Duration string `yaml:"duration" tf:"duration" validate:"omitempty,budgetperiod"`
}
