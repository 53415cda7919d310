package nodes

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/pools"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Draft is a class of Linux nodes, in a cloud whose classes have one API.
type Draft[S any] struct {
	APIVersion, Kind, Name string
	Spec                   S
	Metadata               nodepool.Metadata
	// Spec is laid over Defaults, and Extra over both.
	Defaults, Extra tf.Object
}

// Class checks the spec's tags, and writes it.
func (d Draft[S]) Class() (Class, check.Problems) {
	problems := check.Struct(d.Spec)
	problems.Nest("", check.ObjectName(d.Name))
	given, err := kube.Spec(d.Spec)
	problems.Nest("", err)
	written := values.Merge(append(tf.Object{}, d.Defaults...), given)
	object, err := kube.Draft{
		APIVersion: d.APIVersion, Kind: d.Kind, Name: d.Name, Labels: d.Metadata.Labels, Annotations: d.Metadata.Annotations,
		Given: given, Filled: written, Written: written, Extra: d.Extra,
	}.Object()
	problems.Nest("", err)
	return Class{ForPools: pools.Class{Name: d.Name, OS: "linux"}, Object: object}, problems
}

// An entry of [pools.Cloud.Refused] for any other cloud, since most guides' pools are for AWS.
const (
	AWSLabels = "karpenter.k8s.aws"
	AWSOnly   = "is a label of Karpenter on AWS, and would select nothing here"
)
