package nodes

import (
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// A cluster's network plugin, such as Cilium, may need a label and a startup taint on every node.

func (s poolSpec) hasTaint(wanted nodepool.Taint) bool {
	taints := slices.Concat(s.Template.Spec.Taints, s.Template.Spec.StartupTaints)
	return slices.ContainsFunc(taints, func(taint nodepool.Taint) bool { return taint.Key == wanted.Key })
}

// withNetworkDefaults returns a copy of the spec with the labels and startup taints that the network needs. A complete
// spec (see [poolSpec.isComplete]) is returned unchanged.
func (s poolSpec) withNetworkDefaults(cloud Cloud) poolSpec {
	if s.isComplete() {
		return s
	}
	if !cloud.NodeLabels.IsEmpty() {
		s.Template.Metadata.Labels = tf.Merge(cloud.NodeLabels, s.Template.Metadata.Labels)
	}
	for _, taint := range cloud.StartupTaints {
		if !s.hasTaint(taint) {
			s.Template.Spec.StartupTaints = append(slices.Clip(s.Template.Spec.StartupTaints), taint)
		}
	}
	return s
}

// networkWarnings warns about each label and startup taint that the network needs and a complete spec lacks.
func (s poolSpec) networkWarnings(cloud Cloud) (warnings check.Problems) {
	if !s.isComplete() {
		return nil
	}
	const why = "which the cluster's network needs; add it, " +
		"since genhcl adds nothing to a pool that has requirements and a full nodeClassRef"
	labels := s.Template.Metadata.Labels
	for key, value := range cloud.NodeLabels.Known() {
		if labels.Expression().IsZero() && values.Get(labels, key) == nil {
			warnings.Addf("template.metadata.labels", "lacks %s: %s, %s", key, value, why)
		}
	}
	for _, taint := range cloud.StartupTaints {
		if !s.hasTaint(taint) {
			warnings.Addf("template.spec.startupTaints", "lacks %s=%s:%s, %s", taint.Key, taint.Value, taint.Effect,
				why)
		}
	}
	return warnings
}
