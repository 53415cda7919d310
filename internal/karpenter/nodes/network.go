package nodes

import (
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// A cluster's network may need a label and a startup taint on every node.

func (s poolSpec) hasTaint(wanted nodepool.Taint) bool {
	return slices.ContainsFunc(slices.Concat(s.Template.Spec.Taints, s.Template.Spec.StartupTaints), func(taint nodepool.Taint) bool {
		return taint.Key == wanted.Key
	})
}

// prepared returns a copy that has them, unless the spec is complete.
func (s poolSpec) prepared(cloud Cloud) poolSpec {
	if s.complete() {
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

// unprepared warns of those that a complete spec lacks.
func (s poolSpec) unprepared(cloud Cloud) (warnings check.Problems) {
	if !s.complete() {
		return nil
	}
	const why = "which the cluster's network needs; add it, since genhcl adds nothing to a complete pool"
	labels := s.Template.Metadata.Labels
	for key, value := range cloud.NodeLabels.Known() {
		if labels.Expression().IsZero() && values.Get(labels, key) == nil {
			warnings.Addf("template.metadata.labels", "lacks %s: %s, %s", key, value, why)
		}
	}
	for _, taint := range cloud.StartupTaints {
		if !s.hasTaint(taint) {
			warnings.Addf("template.spec.startupTaints", "lacks %s=%s:%s, %s", taint.Key, taint.Value, taint.Effect, why)
		}
	}
	return warnings
}
