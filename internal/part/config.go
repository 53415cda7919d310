package part

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/compat"
	"github.com/genhcl/genhcl/release"
)

// These read a config that may have mistakes, and give what they can.

// Home returns where the cluster is, as far as that is known without a lookup.
func Home(c eks.Cluster) aws.Home {
	return aws.HomeOf(c.ARN, c.OIDCProviderARN, c.OIDCIssuer, c.Region)
}

// Kubernetes returns the cluster's version, which may be unknown.
func Kubernetes(c eks.Cluster) compat.Kubernetes {
	version, _ := compat.ParseKubernetes(c.KubernetesVersion)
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
