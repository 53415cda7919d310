package azure

import (
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const repository = "oci://mcr.microsoft.com/aks/karpenter"

// install returns the Helm releases, or nil if the config has no install.
func (s scope) install(controller *Controller) *chart.Install {
	config := s.Install
	if config == nil {
		return nil
	}
	// The node resource group identifies the cluster, because only this cluster's nodes have it in their provider ID.
	group := tf.Format("/subscriptions/%s/resourceGroups/%s/", s.Cluster.SubscriptionID, s.Cluster.NodeResourceGroup)
	install := s.HelmReleases(helm.Spec{
		Repository: repository,
		Needs:      []tf.Component{s.Names.Group("controller", controller)},
		Proof:      helm.Proof{Holds: group}, Cluster: chart.Cluster{Host: s.Cluster.Endpoint},
	})
	s.Warnings.Nest("install", helm.CheckSource(*config, repository))
	if bundle, _ := helm.ValueAt(config.Values, "settings.clusterCABundle").(tf.String); bundle.String() != "" {
		s.Warnings.Warnf(warning.IgnoredChartValue, "install.values.settings.clusterCABundle",
			"does nothing: nodes get the certificate authority that the controller itself uses; remove it")
	}
	if config.CRDs == chart.TakeOver {
		s.Warnings.Warnf(warning.CRDsDeletedOnDestroy, "install.crds",
			"is take-over, and Azure's chart cannot keep the CRDs on uninstall, "+
				"so destroy deletes the CRDs and every pool of the cluster; "+
				"use skip if genhcl does not manage all the pools")
	}
	if config.Kubeconfig.IsZero() {
		// Setting the host keeps Helm out of another cluster whose context has the same name.
		install.Provider.Cluster.Context = config.Context.Or(s.Cluster.Name)
		install.Provider.Cluster.Host = s.Cluster.Endpoint
	}
	return install
}

// withKubeconfig returns a copy of config whose kubeconfig defaults to the file that "az aks get-credentials" writes.
func withKubeconfig(config *chart.Config) *chart.Config {
	if config == nil {
		return nil
	}
	config = new(*config)
	config.Kubeconfig = config.Kubeconfig.Or(tf.Call("pathexpand", tf.Text("~/.kube/config")))
	return config
}
