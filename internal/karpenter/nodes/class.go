package nodes

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Class is a valid node class, with the facts that its pools need.
type Class struct {
	Name string
	// OS is the value of the label kubernetes.io/os on the class's nodes. It is empty for a custom image.
	OS string
	// Kubelet is the class's kubelet settings. In the APIs before v1, they are written in each pool instead.
	Kubelet  tf.Object
	Object   Object
	Warnings check.Problems
}

// ClassDraft is the input for building a class of Linux nodes on Azure or Alibaba Cloud, where classes have only one
// API version. S is the cloud's type of class spec.
type ClassDraft[S any] struct {
	APIVersion, Kind, Name string
	Spec                   S
	Metadata               nodepool.Metadata
	// Spec overrides Defaults, and Extra overrides both.
	Defaults, Extra tf.Object
}

// Class validates the name and the spec's validate tags, and converts the spec to a Kubernetes object.
func (d ClassDraft[S]) Class() (Class, check.Problems) {
	problems := check.Struct(d.Spec)
	problems.Nest("", check.ObjectName(d.Name))
	user, err := SpecObject(d.Spec)
	problems.Nest("", err)
	filled := values.Merge(append(tf.Object{}, d.Defaults...), user)
	object, err := Draft{
		APIVersion: d.APIVersion, Kind: d.Kind, Name: d.Name,
		Labels: d.Metadata.Labels, Annotations: d.Metadata.Annotations,
		User: user, Filled: filled, Converted: filled, Extra: d.Extra,
	}.Object()
	problems.Nest("", err)
	return Class{Name: d.Name, OS: "linux", Object: object}, problems
}
