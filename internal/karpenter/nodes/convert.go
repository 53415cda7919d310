package nodes

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	never     = "Never"
	whenEmpty = "WhenEmpty"
	// defaultExpiry is the default of expireAfter in v1. It is written into a Provisioner, whose nodes otherwise never
	// expire.
	defaultExpiry = "720h"
)

// toBeta converts spec, the v1 object for s with its defaults, to the API v1beta1.
func (s poolSpec) toBeta(spec tf.Object, class Class) tf.Object {
	node, d := s.Template.Spec, s.Disruption
	spec = values.Set(spec, "template.spec.nodeClassRef", tf.Object{}.
		With("apiVersion", tf.Text(node.NodeClassRef.Group+"/"+string(release.Beta))).
		With("kind", tf.Text(node.NodeClassRef.Kind)).
		With("name", tf.Text(class.Name)))
	if len(class.Kubelet) > 0 {
		spec = values.Set(spec, "template.spec.kubelet", class.Kubelet)
	}
	spec = values.Set(spec, "disruption.expireAfter", values.Get(spec, "template", "spec", "expireAfter"))
	spec = values.Without(spec, "template.spec.expireAfter")
	if d.ConsolidationPolicy == whenEmpty || d.ConsolidateAfter == never {
		return values.Set(spec, "disruption.consolidationPolicy", tf.Text(whenEmpty))
	}
	spec = values.Without(spec, "disruption.consolidateAfter")
	return values.Set(spec, "disruption.consolidationPolicy", tf.Text("WhenUnderutilized"))
}

// toProvisioner converts s, which must have its defaults, to the spec of a v1alpha5 Provisioner.
func (s poolSpec) toProvisioner(cloud Cloud, class Class) (tf.Object, error) {
	s.Template.Spec.Requirements = s.explicitRequirements(cloud, class)
	v1, err := SpecObject(s)
	spec := values.Set(nil, "providerRef.name", tf.Text(class.Name))
	for _, move := range [][2]string{
		{"template.metadata.labels", "labels"},
		{"template.metadata.annotations", "annotations"},
		{"template.spec.requirements", "requirements"},
		{"template.spec.taints", "taints"},
		{"template.spec.startupTaints", "startupTaints"},
		{"limits", "limits.resources"},
		{"weight", "weight"},
	} {
		spec = values.Set(spec, move[1], values.Get(v1, values.SplitPath(move[0])...))
	}
	if len(class.Kubelet) > 0 {
		spec = spec.With("kubeletConfiguration", class.Kubelet)
	}
	if expiry := cmp.Or(s.Template.Spec.ExpireAfter, defaultExpiry); expiry != never {
		spec = spec.With("ttlSecondsUntilExpired", seconds(expiry))
	}
	switch d := s.Disruption; {
	case d.ConsolidateAfter == never:
	case d.ConsolidationPolicy == whenEmpty:
		spec = spec.With("ttlSecondsAfterEmpty", seconds(d.ConsolidateAfter))
	default:
		spec = values.Set(spec, "consolidation.enabled", tf.Bool(true))
	}
	return spec, err
}

// explicitRequirements returns the pool's requirements, with an explicit requirement added for each of the OS,
// architecture, capacity type and instance type that the pool does not restrict. Otherwise Karpenter's webhook would
// restrict the Provisioner to Linux, amd64, on-demand and three instance categories, which v1 does not do.
func (s poolSpec) explicitRequirements(cloud Cloud, class Class) []nodepool.Requirement {
	requirements := slices.Clone(s.Template.Spec.Requirements)
	addIfMissing := func(labels []string, fallback nodepool.Requirement) {
		restricts := func(r nodepool.Requirement) bool { return slices.Contains(labels, r.Key) }
		if !slices.ContainsFunc(requirements, restricts) {
			requirements = append(requirements, fallback)
		}
	}
	addIfMissing([]string{osLabel}, nodepool.Require(osLabel, "In", cmp.Or(class.OS, "linux")))
	addIfMissing([]string{archLabel}, nodepool.Require(archLabel, "In", "amd64", "arm64"))
	addIfMissing([]string{capacityLabel}, nodepool.Require(capacityLabel, "In", "on-demand", "spot"))
	if len(cloud.InstanceLabels) > 0 {
		addIfMissing(cloud.InstanceLabels, nodepool.Require(cloud.InstanceLabels[0], "Exists"))
	}
	return requirements
}
