package alibaba

import (
	"cmp"
	"fmt"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// archive is the chart's URL: it is a file of each release, and in no repository.
const archive = "https://github.com/AliyunContainerService/karpenter-provider-alibabacloud/releases/download/v%s/karpenter-%[1]s.tgz"

func (p *Parts) install(config chart.Config, own, given tf.Object) *chart.Install {
	s := p.scope
	p.warnings.Nest("install.values", helm.Unread(config.Values, s.release, chartSections, helm.Besides(chartKeys, s.release)))
	p.warnings.Nest("install", idle(config))
	config.Values, config.ProviderAlias = given, cmp.Or(config.ProviderAlias, s.Provider.Alias)
	return helm.Install(config, helm.Spec{
		Names: s.names, Namespace: s.Karpenter.Namespace, Archive: fmt.Sprintf(archive, s.release), Version: s.release.String(),
		BundledCRDs: true, Values: own, Objects: p.objects, Needs: []tf.Component{p.Controller},
		API: release.V1, Applied: p.applied, Proof: s.proof(), Cluster: chart.Cluster{Host: s.Cluster.Endpoint},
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

// ChartValues returns the values of the controller's chart as one document, for a tool
// other than Terraform. It needs no [Parts.Install].
func (p *Parts) ChartValues() (tf.Object, error) {
	if p.orZero().scope.names.Prefix == "" {
		return nil, kinds.ErrNotBuilt
	}
	own, given, err := p.scope.values(*cmp.Or(p.scope.Install, &chart.Config{}), p.objects)
	if err != nil {
		return nil, err
	}
	return values.Merge(own, given), nil
}
