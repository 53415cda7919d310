package nodeclass

import (
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
)

// This file is about a class that was written in the older API of the pinned release. Any added field could change the
// class's hash, and so replace its nodes.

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

// defaultProfileWarning warns about an AWSNodeTemplate for Windows that relies on the controller's default profile.
// Call [classSpec.withIdentity] first.
func (s classSpec) defaultProfileWarning(v release.Version) error {
	if !nodes.IsOriginal(s.Original, v) || v.API() != release.Alpha || s.os() != "windows" ||
		s.originalHas("instanceProfile") {
		return nil
	}
	return warning.UnmanagedNodeRole.Errorf("names no instanceProfile, so its Windows nodes get the controller's "+
		"default, whose role genhcl lets join only as Linux nodes; set instanceProfile: %s, which replaces the nodes",
		s.InstanceProfile)
}
