package azure

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const repository = "oci://mcr.microsoft.com/aks/karpenter"

func (p *Parts) install(config chart.Config, own, given tf.Object) *chart.Install {
	s := p.scope
	p.warnings.Nest("install.values", helm.Unread(config.Values, s.release, chartSections, helm.Besides(chartKeys, s.release)))
	p.warnings.Nest("install", helm.CheckSource(config, repository))
	if helm.At(config.Values, "settings.clusterCABundle") != nil {
		p.warnings.Addf("install.values.settings.clusterCABundle", "does nothing: nodes get the authority of the controller's own connection")
	}
	if config.CRDs == chart.TakeOver {
		p.warnings.Addf("install.crds", "makes the CRDs this release's, and Azure's chart cannot keep them: destroy deletes them, and with them every pool of the cluster; "+
			"if some are not genhcl's, use skip")
	}
	config.Values, config.ProviderAlias = given, cmp.Or(config.ProviderAlias, s.Provider.Alias)
	install := helm.Install(withKubeconfig(config), helm.Spec{
		Names: s.names, Namespace: s.Karpenter.Namespace, Repository: repository, Version: s.release.String(),
		Values: own, Objects: p.objects, Needs: []tf.Component{p.Controller},
		API: release.V1, Applied: p.applied, Proof: s.proof(), Cluster: chart.Cluster{Host: s.Cluster.Endpoint},
	})
	if config.Kubeconfig.IsZero() {
		// The host keeps Helm from another cluster whose context has the same name.
		install.Provider.Cluster.Context, install.Provider.Cluster.Host = config.Context.Or(s.Cluster.Name), s.Cluster.Endpoint
	}
	return install
}

// withKubeconfig defaults to the file that az aks get-credentials writes.
func withKubeconfig(config chart.Config) chart.Config {
	config.Kubeconfig = config.Kubeconfig.Or(tf.Call("pathexpand", tf.Text("~/.kube/config")))
	return config
}

// ChartValues returns the values of the controller's chart as one document, for a tool
// other than Terraform. It needs no [Parts.Install].
func (p *Parts) ChartValues() (tf.Object, error) {
	if p.orZero().identity == nil {
		return nil, kinds.ErrNotBuilt
	}
	own, given, err := p.scope.values(*cmp.Or(p.scope.Install, &chart.Config{}), p.identity, p.objects)
	if err != nil {
		return nil, err
	}
	return values.Merge(own, given), nil
}
