package nodes

import (
	"errors"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/terraform/fields"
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
	Hardware Hardware
	// WithKubelet returns the Hardware of a pool that has kubelet settings of its own, and the warnings about those
	// settings. It is nil unless the release lets a pool have them.
	WithKubelet func(nodepool.Kubelet) (Hardware, check.Problems)
}

// Hardware is what a class says about the machines that its pools can launch.
type Hardware struct {
	// Facts hold for every node of the class.
	Facts []launch.Term
	// LikelyArch is a guess at the architecture of the class's image. It decides only which defaults give way.
	LikelyArch string
	// Filters, HiddenFilters and Capacity are those of a [launch.Pool].
	HiddenFilters bool
	Filters       []launch.Filter
	Capacity      func(t launch.Type, resource string) float64
}

// LinuxClass builds a class of Linux nodes on Azure or Alibaba Cloud, where classes have only one API version. It
// validates the name and the spec's validate tags. The spec's values override the argument defaults.
//
// LinuxClass sets User, Filled and Converted in draft; the caller sets the other fields.
func LinuxClass[S any](spec S, defaults tf.Object, draft Draft) (Class, check.Problems) {
	problems := fields.Excuse(spec, check.Struct(spec))
	problems.Nest("", check.ObjectName(draft.Name))
	user, err := SpecObject(spec)
	problems.Nest("", err)
	filled := values.Merge(append(tf.Object{}, defaults...), user)
	draft.User, draft.Filled, draft.Converted = user, filled, filled
	object, err := draft.Object()
	problems.Nest("", err)
	return Class{Name: draft.Name, OS: "linux", Object: object}, problems
}

// CheckKubelet validates the rules that involve more than one kubelet field.
func CheckKubelet(k nodepool.Kubelet) error {
	var problems check.Problems
	requireMatching := func(field string, signals, others tf.Map, message string) {
		for signal := range signals.Known() {
			if others.Expression().IsZero() && values.Get(others, signal) == nil {
				problems.At([]string{field, signal}, errors.New(message))
			}
		}
	}
	requireMatching("evictionSoft", k.EvictionSoft, k.EvictionSoftGracePeriod,
		"needs a duration in evictionSoftGracePeriod")
	requireMatching("evictionSoftGracePeriod", k.EvictionSoftGracePeriod, k.EvictionSoft,
		"needs a threshold in evictionSoft")
	problems.Nest("", check.ImageCollection(k.ImageGCHighThresholdPercent, k.ImageGCLowThresholdPercent))
	return problems.Err()
}
