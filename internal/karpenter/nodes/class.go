package nodes

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Class is a valid node class, with what its pools need to know about it.
type Class struct {
	Name string
	// OS is the value of the label kubernetes.io/os on the class's nodes. It is empty for a custom image.
	OS string
	// Kubelet is the class's kubelet settings, which the APIs before v1 keep in the pool.
	Kubelet  tf.Object
	Object   Object
	Warnings check.Problems
}

// ClassDraft is a class of Linux nodes, in a cloud whose classes have one API.
type ClassDraft[S any] struct {
	APIVersion, Kind, Name string
	Spec                   S
	Metadata               nodepool.Metadata
	// Spec is laid over Defaults, and Extra over both.
	Defaults, Extra tf.Object
}

// Class checks the spec's tags, and writes it.
func (d ClassDraft[S]) Class() (Class, check.Problems) {
	problems := check.Struct(d.Spec)
	problems.Nest("", check.ObjectName(d.Name))
	given, err := Fields(d.Spec)
	problems.Nest("", err)
	written := values.Merge(append(tf.Object{}, d.Defaults...), given)
	object, err := Draft{
		APIVersion: d.APIVersion, Kind: d.Kind, Name: d.Name, Labels: d.Metadata.Labels, Annotations: d.Metadata.Annotations,
		Given: given, Filled: written, Written: written, Extra: d.Extra,
	}.Object()
	problems.Nest("", err)
	return Class{Name: d.Name, OS: "linux", Object: object}, problems
}
