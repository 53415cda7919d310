package alibaba

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/tf"
)

// archive is the chart's URL: it is a file of each release, and in no repository.
const archive = "https://github.com/AliyunContainerService/karpenter-provider-alibabacloud/releases/download/v%s/karpenter-%[1]s.tgz"

// install returns the Helm releases, or nil if the config has no install.
func (s scope) install(controller *Controller) *chart.Install {
	config := s.Install
	if config == nil {
		return nil
	}
	s.Warnings.Nest("install", idle(*config))
	return s.HelmReleases(helm.Spec{
		Archive: fmt.Sprintf(archive, s.Release), BundledCRDs: true, Needs: []tf.Component{controller},
		Proof: s.proof(), Cluster: chart.Cluster{Host: s.Cluster.Endpoint},
	})
}

// idle warns of the keys that do nothing with this Karpenter.
func idle(config chart.Config) error {
	var warnings check.Problems
	gate := func(name string, on *bool, so string) {
		if check.IsOn(on) {
			warnings.Nest("featureGates."+name, ignores(so))
		}
	}
	gate("nodeRepair", config.FeatureGates.NodeRepair, "it has no rule for when a node is unhealthy")
	gate("reservedCapacity", config.FeatureGates.ReservedCapacity, "no launch asks for a reservation")
	gate("spotToSpotConsolidation", config.FeatureGates.SpotToSpotConsolidation, "it knows no prices")
	if config.UninstallTimeout != "" {
		warnings.Addf("uninstallTimeout", "does nothing here: a class has no finalizer, so destroy waits for no node")
	}
	return warnings.Err()
}
