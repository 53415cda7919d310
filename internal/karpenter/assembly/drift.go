package assembly

import (
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

// ForDrift describes the cluster for [drift.Compare], with the cloud's own rules and settings.
func (a *Assembly) ForDrift(classRules *releases.DriftRules, settings []drift.Setting) drift.Cluster {
	if a.applied == nil {
		return drift.Cluster{}
	}
	c := drift.Cluster{
		Release: a.Release, Objects: a.Objects, Pools: a.Pools, Overlays: a.Overlays,
		ClassRules: classRules, Install: a.config.Install, Variables: a.Declared,
	}
	c.Settings = slices.Concat(settings, c.InstallSettings(a.Names.Prefix, a.Namespace))
	return c
}
