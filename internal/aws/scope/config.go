package scope

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/release"
)

// These read a config that may have mistakes, and give what they can.

// Home returns where the cluster is, as far as that is known without a lookup.
func Home(c eks.Cluster) facts.Home {
	return facts.HomeOf(c.ARN, c.OIDCProviderARN, c.OIDCIssuer, c.Region)
}

// Kubernetes returns the cluster's version, which may be unknown.
func Kubernetes(c eks.Cluster) release.Kubernetes {
	version, _ := release.ParseKubernetes(c.KubernetesVersion)
	return version
}

// Releases is [compat.Upgrade] for the config's two.
func Releases(k eks.Karpenter) (from, to release.Version) {
	return compat.Upgrade(k.UpgradeFrom, k.Version, k.TreatAs)
}

// Release returns the pinned release as [eks.Scope] has it, or the zero version if it cannot be read.
func Release(k eks.Karpenter) release.Version {
	_, pinned := Releases(k)
	return pinned
}
