package azure

import (
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/tf"
)

const repository = "oci://mcr.microsoft.com/aks/karpenter"

// install returns the Helm releases, or nil if the config has no install.
func (s scope) install(controller *Controller) *chart.Install {
	config := s.Install
	if config == nil {
		return nil
	}
	s.Warnings.Nest("install", helm.CheckSource(*config, repository))
	if helm.At(config.Values, "settings.clusterCABundle") != nil {
		s.Warnings.Addf("install.values.settings.clusterCABundle", "does nothing: nodes get the authority of the controller's own connection")
	}
	if config.CRDs == chart.TakeOver {
		s.Warnings.Addf("install.crds", "makes the CRDs this release's, and Azure's chart cannot keep them: destroy deletes them, and with them every pool of the cluster; "+
			"if some are not genhcl's, use skip")
	}
	install := s.HelmReleases(helm.Spec{
		Repository: repository, Needs: []tf.Component{controller},
		Proof: s.proof(), Cluster: chart.Cluster{Host: s.Cluster.Endpoint},
	})
	if config.Kubeconfig.IsZero() {
		// The host keeps Helm from another cluster whose context has the same name.
		install.Provider.Cluster.Context, install.Provider.Cluster.Host = config.Context.Or(s.Cluster.Name), s.Cluster.Endpoint
	}
	return install
}

// withKubeconfig returns a copy whose kubeconfig defaults to the file that az aks get-credentials writes.
func withKubeconfig(config *chart.Config) *chart.Config {
	if config == nil {
		return nil
	}
	config = new(*config)
	config.Kubeconfig = config.Kubeconfig.Or(tf.Call("pathexpand", tf.Text("~/.kube/config")))
	return config
}
