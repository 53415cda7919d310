// Package nodepool defines [Spec], the spec of a NodePool, with the fields of Karpenter's v1 API. Put specs in the
// NodePools of any cloud's Config. The cloud's New validates them, and converts them to the API version of the config's
// release.
package nodepool

import (
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Spec is the spec of a v1 NodePool. The zero value is a pool of general-purpose, on-demand nodes, with a CPU limit.
type Spec struct {
	// Metadata is the labels and annotations of the NodePool object. The nodes do not get them.
	Metadata Metadata `yaml:"metadata" tf:"-"`
	// Template describes the pool's nodes.
	Template Template `yaml:"template" tf:"template"`
	// Disruption says when Karpenter may remove or replace a node.
	Disruption Disruption `yaml:"disruption" tf:"disruption"`
	// Limits is the maximum total of each resource in the pool; `{}` means no limit. The default is `cpu: 1000`, unless
	// the pool has `replicas`, or has both `requirements` and a full `nodeClassRef`. See
	// docs/how-to/configure-node-pools.md#defaults.
	Limits tf.Map `yaml:"limits" tf:"limits" validate:"quantities"`
	// Weight is the pool's priority. Karpenter tries pools with a higher weight first.
	Weight int `yaml:"weight" tf:"weight" validate:"omitempty,min=1,max=100"`
	// Replicas keeps a fixed number of nodes in the pool, and turns on the feature gate `staticCapacity`. Needs
	// Karpenter 1.8 or later.
	Replicas *int `yaml:"replicas" tf:"replicas" validate:"omitnil,min=0,max=2147483647"`
	// Extra is merged into the spec without validation. Use it for fields that genhcl does not know. See
	// docs/how-to/configure-node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
	// Expressions gives Terraform expressions to the fields that take none themselves, by the path of the key, such as
	// "weight" or "template.spec.taints[0].value". An expression overrides its field. It is not a config key.
	Expressions map[string]tf.String `tf:"-" validate:"-"`
	// Original is set by genhcl for a pool from an older manifest. Leave it unset.
	Original Original `tf:"-" validate:"-"`
}

// Original is what a v1 spec cannot say about a pool or a class that was read from an older manifest. Only the command
// genhcl sets it, for the files under `manifests`. It is not a config key, and a Go program should leave it unset.
type Original struct {
	// API is the manifest's API. If it is set, a pool gets no default limit, label or taint, and a class no AMI pin.
	API release.API
	// Spec is the manifest's spec. A release with that API gets it in place of the v1 spec, which is still validated.
	Spec tf.Object
	// Kubelet is a pool's own kubelet settings, which take the place of its class's. Needs Karpenter 1.0 or earlier.
	Kubelet Kubelet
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
	// Metadata is the labels and annotations that each node gets.
	Metadata Metadata `yaml:"metadata" tf:"metadata"`
	// Spec says which nodes to launch.
	Spec NodeSpec `yaml:"spec" tf:"spec"`
}

// NodeSpec says which nodes a pool launches.
type NodeSpec struct {
	// NodeClassRef names the node class that the pool uses.
	NodeClassRef ClassRef `yaml:"nodeClassRef" tf:"nodeClassRef"`
	// Requirements are conditions that every node must meet; `[]` allows any node. The default is amd64, on-demand, the
	// node class's operating system, and the cloud's general-purpose machines. See
	// docs/how-to/configure-node-pools.md#defaults.
	Requirements []Requirement `yaml:"requirements" tf:"requirements" validate:"max=100,dive"`
	// Taints keep pods without a toleration off the nodes.
	Taints []Taint `yaml:"taints" tf:"taints" validate:"dive"`
	// StartupTaints are temporary taints, which another component removes once the node is ready.
	StartupTaints []Taint `yaml:"startupTaints" tf:"startupTaints" validate:"dive"`
	// ExpireAfter is how long a node may run before Karpenter removes it, or `Never`. The default is `720h`.
	ExpireAfter string `yaml:"expireAfter" tf:"expireAfter" validate:"omitempty,periodornever"`
	// TerminationGracePeriod is the maximum time that draining a node may take. Needs Karpenter 1.0 or later.
	TerminationGracePeriod string `yaml:"terminationGracePeriod" tf:"terminationGracePeriod" validate:"omitempty,period"`
}

// ClassRef names a node class.
type ClassRef struct {
	// Group is the API group of the node class. The default is the group of the cloud's node classes.
	Group string `yaml:"group" tf:"group" literal:"the cloud has only one kind of node class"`
	// Kind is the kind of the node class. The default is the cloud's kind, such as `EC2NodeClass`.
	Kind string `yaml:"kind" tf:"kind" literal:"the cloud has only one kind of node class"`
	// Name is the name of the node class. The default is the class that has the pool's name, or else `default`.
	Name string `yaml:"name" tf:"name" literal:"it decides which classes genhcl writes, and the pool's defaults"`
}

// Requirement is a condition on one label of a node.
type Requirement struct {
	// Key is the key of the node label.
	Key string `yaml:"key" tf:"key" validate:"required,labelkey"`
	// Operator says how the label is compared with `values`. Before Karpenter 1.9, genhcl converts `Gte` and `Lte` to
	// `Gt` and `Lt`.
	Operator string `yaml:"operator" tf:"operator" validate:"required,oneof=In NotIn Exists DoesNotExist Gt Lt Gte Lte"`
	// Values are the values that the label is compared with.
	Values tf.List `yaml:"values" tf:"values" validate:"labelvalues" load:"content"`
	// MinValues is the minimum number of different values of the label, such as 5 instance families, that Karpenter
	// must be able to choose from when it launches a node. Needs Karpenter 0.35 or later.
	MinValues int `yaml:"minValues" tf:"minValues" validate:"omitempty,min=1,max=50"`
}

// Require returns a Requirement with the given label key, operator and values.
func Require(key, operator string, values ...string) Requirement {
	r := Requirement{Key: key, Operator: operator}
	if len(values) > 0 {
		r.Values = tf.TextList(values...)
	}
	return r
}

// Taint is a Kubernetes taint.
type Taint struct {
	// Key is the taint's key, which a pod's toleration must match.
	Key string `yaml:"key" tf:"key" validate:"required,labelkey"`
	// Value is the taint's value, which is optional.
	Value string `yaml:"value" tf:"value" validate:"taintvalue" load:"content"`
	// Effect is what happens to pods that do not tolerate the taint.
	Effect string `yaml:"effect" tf:"effect" validate:"required,oneof=NoSchedule PreferNoSchedule NoExecute"`
	// TimeAdded is the time at which the taint was added, in RFC 3339 format.
	TimeAdded string `yaml:"timeAdded" tf:"timeAdded" validate:"omitempty,timestamp"`
}

// Disruption says when Karpenter may remove or replace a node.
type Disruption struct {
	// ConsolidationPolicy says which nodes Karpenter may consolidate. The default is `WhenEmptyOrUnderutilized`.
	// `Balanced` needs Karpenter 1.14 or later.
	ConsolidationPolicy string `yaml:"consolidationPolicy" tf:"consolidationPolicy" validate:"omitempty,oneof=WhenEmpty WhenEmptyOrUnderutilized Balanced"`
	// ConsolidateAfter is how long a node's pods must stay unchanged before Karpenter may consolidate it, or `Never`.
	// The default is `0s`. Before Karpenter 1.0, only the policy `WhenEmpty` supports a delay.
	ConsolidateAfter string `yaml:"consolidateAfter" tf:"consolidateAfter" validate:"omitempty,periodornever"`
	// Budgets limit how many nodes Karpenter may disrupt at the same time. The default is 10%. Needs Karpenter 0.34 or
	// later.
	Budgets []Budget `yaml:"budgets" tf:"budgets" validate:"max=50,dive"`
}

// Budget limits how many of a pool's nodes may be disrupted at once.
type Budget struct {
	// Nodes is how many nodes may be disrupted at the same time: a number, or a percentage such as `20%`. The default
	// is `10%`.
	Nodes string `yaml:"nodes" tf:"nodes" validate:"omitempty,budgetnodes"`
	// Reasons limits the budget to these reasons for disruption. Needs Karpenter 1.0 or later, or 1.15 for `Unhealthy`,
	// which is node repair.
	Reasons []string `yaml:"reasons" tf:"reasons" validate:"unique,dive,oneof=Underutilized Empty Drifted Unhealthy"`
	// Schedule is when the budget starts to apply, as a cron expression in UTC.
	Schedule string `yaml:"schedule" tf:"schedule" validate:"omitempty,schedule"`
	// Duration is how long the budget applies after each start in `schedule`, in hours and minutes.
	Duration string `yaml:"duration" tf:"duration" validate:"omitempty,budgetperiod"`
}
