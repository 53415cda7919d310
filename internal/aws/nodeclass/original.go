package nodeclass

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
)

// This file is about a class that was written in an older API. If the pinned release has that API, any added field
// could change the class's hash, and so replace its nodes.

func (s classSpec) originalHas(field string) bool { return values.Get(s.Original.Spec, field) != nil }

// asWritten returns the draft with the class as it was written. Only a field without which Karpenter would refuse the
// class gets its default. An AWSNodeTemplate needs no instance profile, since the controller has a default for that.
func (s classSpec) asWritten(d nodes.Draft) nodes.Draft {
	switch {
	case s.Original.API == release.Beta:
		return d.AsWritten(s.Original.Spec,
			"role", "instanceProfile", "amiFamily", "subnetSelectorTerms", "securityGroupSelectorTerms")
	case s.originalHas("launchTemplate"):
		return d.AsWritten(s.Original.Spec, "subnetSelector")
	}
	return d.AsWritten(s.Original.Spec, "subnetSelector", "securityGroupSelector")
}

// usesControllersProfile reports whether the class is an AWSNodeTemplate that release v gets with no instance profile.
// Its nodes then get the profile of its launch template, or else the controller's default.
func (s classSpec) usesControllersProfile(v release.Version) bool {
	return nodes.IsOriginal(s.Original, v) && v.API() == release.Alpha && !s.originalHas("instanceProfile")
}

// defaultProfileWarning warns about an AWSNodeTemplate that relies on the controller's default profile, if genhcl sets
// none that suits it. Call [classSpec.withIdentity] first.
func (s classSpec) defaultProfileWarning(v release.Version) error {
	const windows = "names no instanceProfile, so its Windows nodes get the controller's default, " +
		"whose role genhcl lets join only as Linux nodes; set %s, which replaces the nodes"
	switch {
	case !s.usesControllersProfile(v) || s.originalHas("launchTemplate"):
	case s.os() == "windows" && s.InstanceProfile.IsZero():
		return warning.UnmanagedNodeRole.Errorf(windows, "nodes.windows, and name its profile in instanceProfile")
	case s.os() == "windows":
		return warning.UnmanagedNodeRole.Errorf(windows, "instanceProfile: "+s.InstanceProfile.String())
	case s.InstanceProfile.IsZero():
		return warning.NoInstanceProfile.Errorf("names no instanceProfile, and genhcl makes none, so it launches " +
			"nodes only if the controller has a default; name your profile in the chart's value " +
			"settings.aws.defaultInstanceProfile, or set nodes.instanceProfile.enabled to true")
	}
	return nil
}

// kubeletKey says, for a message, where the user sets the kubelet settings of the class's nodes.
func (r *review) kubeletKey() string {
	switch {
	case r.spec.Original.Spec == nil:
		return "the class's kubelet"
	case r.spec.Original.API == release.Alpha:
		return "the Provisioner's kubeletConfiguration"
	}
	return "the pool's kubelet"
}

// withPoolKubelet returns the value of [nodes.Class.WithKubelet].
func (s classSpec) withPoolKubelet(scope *eks.Scope) func(nodepool.Kubelet) (nodes.Hardware, check.Problems) {
	return func(kubelet nodepool.Kubelet) (nodes.Hardware, check.Problems) {
		r := s.newReview(scope)
		r.spec.Kubelet = kubelet
		r.checkKubelet()
		return r.spec.hardware(scope), r.warnings
	}
}
