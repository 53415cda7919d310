package helm

import (
	"cmp"
	"slices"
	"time"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Spec is what a cloud, rather than its user, settles about an install.
type Spec struct {
	// Prefix starts the releases' labels and the name of the generated chart's folder.
	Prefix    string
	Namespace string
	// Repository and Version locate the official charts.
	Repository, Version string
	// Archive is the URL of the controller's chart, if that is in no repository.
	Archive string
	// NoFinalizer says that nothing holds the classes while Karpenter has nodes.
	NoFinalizer bool
	// BundledCRDs says that the CRDs have no chart of their own.
	BundledCRDs bool
	// Values and CRDValues go to the two charts. The config's own follow Values.
	Values, CRDValues tf.Object
	// Objects are the node classes and pools.
	Objects []tf.Object
	// Needs is all that must be there before the controller starts, and until it is gone.
	Needs []tf.Component
	// Cluster is how Helm reaches the cluster without a kubeconfig.
	Cluster chart.Cluster
}

// Users' clusters and state hold these names: a new one would reinstall, and drain every node.
const (
	crdsName       = "karpenter-crd"
	controllerName = "karpenter"
	nodesName      = "karpenter-nodes"
)

// Each revision is a Secret, and the provider's default keeps them all.
const maxHistory = 10

// Install returns the releases that a config asks for. The config must have passed [Validate].
func Install(config chart.Config, spec Spec) *chart.Install {
	i := &chart.Install{Provider: newProvider(config, spec.Cluster)}
	if check.IsOff(config.Enabled) {
		return i
	}

	var earlier []tf.Component
	release := func(purpose, name string, path tf.String, values ...tf.Object) *chart.Release {
		r := &chart.Release{
			Meta: tf.Meta{Label: spec.Prefix + "_" + purpose, After: earlier},
			Name: name, Namespace: spec.Namespace, Chart: path.Or(tf.Text(name)), Replace: true, MaxHistory: maxHistory,
			CreateNamespace: earlier == nil && spec.Namespace != "kube-system",
		}
		if config.ProviderAlias != "" {
			r.Provider = "helm." + config.ProviderAlias
		}
		if path.IsZero() { // with no token: one would expire, and show as a change in every plan
			r.Repository, r.Version = config.Chart.Repository.Or(tf.Text(spec.Repository)), spec.Version
		}
		for _, document := range values {
			if len(document) > 0 {
				r.Values = append(r.Values, tf.JSON(document))
			}
		}
		if name != nodesName {
			r.After = slices.Concat(earlier, spec.Needs)
		}
		earlier = []tf.Component{r}
		return r
	}

	if config.CRDs != chart.Skip && !spec.BundledCRDs {
		i.CRDs = release("crds", crdsName, config.Chart.CRDPath, spec.CRDValues)
		i.CRDs.Comment = "Karpenter's CRDs. Destroying them deletes every node pool of the cluster."
		i.CRDs.TakeOwnership = config.CRDs == chart.TakeOver
	}
	source := config.Chart.Path
	if spec.Archive != "" && config.Chart.Repository.IsZero() {
		source = source.Or(tf.Text(spec.Archive))
	}
	i.Controller = release("controller", controllerName, source, spec.Values, config.Values)
	i.Controller.Comment = "The controller. It starts after all that it needs, and goes before any of that."
	i.Controller.SkipCRDs = config.CRDs == chart.Skip || !spec.BundledCRDs
	i.Controller.Wait, i.Controller.TimeoutSeconds = new(!check.IsOff(config.Wait)), seconds(cmp.Or(config.Timeout, "10m"))
	if len(spec.Objects) > 0 && config.Pools != chart.Skip {
		i.Nodes = release("nodes", nodesName, tf.Concat(tf.Expr("path.module"), tf.Text("/"+folder(spec.Prefix))), nodesValues(spec.Objects))
		i.Nodes.Comment = "The node classes and pools. Destroy waits here until Karpenter has removed their nodes."
		if spec.NoFinalizer {
			i.Nodes.Comment = "The node classes and pools. Destroy does not wait for their nodes: remove the pools first."
		}
		i.Nodes.Description, i.Nodes.TakeOwnership = describe(spec.Objects), config.Pools == chart.TakeOver
		i.Files = Files(spec.Prefix)
		// Without wait, an uninstall ignores the classes' finalizers.
		i.Nodes.Wait, i.Nodes.TimeoutSeconds = new(true), seconds(cmp.Or(config.UninstallTimeout, "1h"))
	}
	return i
}

func seconds(duration string) int {
	parsed, _ := time.ParseDuration(duration) // it has been checked
	return int(parsed.Seconds())
}

func newProvider(config chart.Config, cluster chart.Cluster) *chart.Provider {
	if !config.Kubeconfig.IsZero() {
		cluster = chart.Cluster{Kubeconfig: config.Kubeconfig, Context: config.Context}
	}
	return &chart.Provider{Alias: config.ProviderAlias, Cluster: cluster}
}
