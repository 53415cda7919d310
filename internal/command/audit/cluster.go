package audit

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/release"
)

// TargetForCluster returns the [Target] for a cluster of a config, or an error if the cluster is not on AWS. A version
// that is not zero overrides the config's Karpenter version.
func TargetForCluster(cluster *config.Cluster, version release.Version) (Target, error) {
	settings, parts, onAWS := cluster.OnAWS()
	if !onAWS {
		return Target{}, fmt.Errorf("audit is for AWS only, and this cluster is on %s", cluster.Info().Name)
	}
	return NewTarget(settings, parts, version)
}
