package alibaba

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// archive is the format of the chart's URL. The chart is a file attached to each GitHub release, and is in no Helm
// repository.
const archive = "https://github.com/AliyunContainerService/karpenter-provider-alibabacloud" +
	"/releases/download/v%s/karpenter-%[1]s.tgz"

// install returns the Helm releases, or nil if the config has no install.
func (s scope) install(controller *Controller) *chart.Install {
	if s.Install == nil {
		return nil
	}
	install := s.HelmReleases(helm.Spec{
		Archive: fmt.Sprintf(archive, s.Release), BundledCRDs: true,
		Needs:   []tf.Component{s.Names.Group("controller", controller)},
		Proof:   helm.Proof{ConfigMap: "ack-cluster-profile", Key: "clusterid", Holds: s.Cluster.ID},
		Cluster: chart.Cluster{Host: s.Cluster.Endpoint},
	})
	s.Warnings.Nest("install", ignoredInstallKeys(*s.Install))
	return install
}

// ignoredInstallKeys warns about the keys under install that have no effect in Karpenter for Alibaba Cloud.
func ignoredInstallKeys(config chart.Config) error {
	var warnings check.Problems
	gate := func(name string, on *bool, reason string) {
		if check.IsOn(on) {
			warnings.Nest("featureGates."+name, ignoredWarning(reason))
		}
	}
	gate("nodeRepair", config.FeatureGates.NodeRepair, "it has no rule for when a node is unhealthy")
	gate("reservedCapacity", config.FeatureGates.ReservedCapacity, "instances are launched without a reservation")
	gate("spotToSpotConsolidation", config.FeatureGates.SpotToSpotConsolidation, "it has no price data")
	if config.UninstallTimeout != "" {
		warnings.Warnf(warning.IgnoredInstallKey, "uninstallTimeout",
			"does nothing here: an ECSNodeClass has no finalizer, "+
				"so destroy does not wait for the nodes to terminate; remove this key")
	}
	return warnings.Err()
}
