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
	// defaultExpiry is v1's. A Provisioner's is never.
	defaultExpiry = "720h"
)

// inBeta reshapes the v1 form of a filled spec.
func (s poolSpec) inBeta(spec tf.Object, class Class) tf.Object {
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
	return values.Set(values.Without(spec, "disruption.consolidateAfter"), "disruption.consolidationPolicy", tf.Text("WhenUnderutilized"))
}

// asProvisioner returns the alpha form of a filled spec.
func (s poolSpec) asProvisioner(cloud Cloud, class Class) (tf.Object, error) {
	s.Template.Spec.Requirements = s.spelledOut(cloud, class)
	v1, err := Fields(s)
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
		spec = values.Set(spec, move[1], values.Get(v1, values.Keys(move[0])...))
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

// spelledOut adds a requirement for each thing that v1 leaves open. Without one, a
// webhook would narrow the Provisioner to Linux, amd64, on-demand and three categories.
func (s poolSpec) spelledOut(cloud Cloud, class Class) []nodepool.Requirement {
	requirements := slices.Clone(s.Template.Spec.Requirements)
	unless := func(labels []string, open nodepool.Requirement) {
		if !slices.ContainsFunc(requirements, func(r nodepool.Requirement) bool { return slices.Contains(labels, r.Key) }) {
			requirements = append(requirements, open)
		}
	}
	unless([]string{osLabel}, nodepool.Require(osLabel, "In", cmp.Or(class.OS, "linux")))
	unless([]string{archLabel}, nodepool.Require(archLabel, "In", "amd64", "arm64"))
	unless([]string{capacityLabel}, nodepool.Require(capacityLabel, "In", "on-demand", "spot"))
	if len(cloud.InstanceLabels) > 0 {
		unless(cloud.InstanceLabels, nodepool.Require(cloud.InstanceLabels[0], "Exists"))
	}
	return requirements
}
