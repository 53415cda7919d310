package helm

import (
	"cmp"
	"slices"
	"time"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Spec is what a cloud, rather than its user, settles about an install.
type Spec struct {
	Names     naming.Names
	Namespace string
	// Repository and Version locate the official charts.
	Repository, Version string
	// Archive is the URL of the controller's chart, if that is in no repository.
	Archive string
	// API is the generation of the pools and classes.
	API release.API
	// BundledCRDs says that the CRDs have no chart of their own.
	BundledCRDs bool
	// Values and CRDValues go to the two charts. The config's own follow Values.
	Values, CRDValues tf.Object
	// Objects are the node classes and pools.
	Objects []nodes.Object
	// Needs is all that must be there before the controller starts, and until it is gone.
	Needs []tf.Component
	// Applied is the cluster's record of what was applied.
	Applied *guard.Applied
	// Cluster is how Helm reaches the cluster without a kubeconfig. Its host is used with one too.
	Cluster chart.Cluster
	// Proof tells the config's cluster from any other that Helm may be connected to.
	Proof Proof
}

// Users' clusters and state hold these names: a new one would reinstall, and drain every node.
const (
	crdsName       = "karpenter-crd"
	controllerName = "karpenter"
	nodesName      = "karpenter-nodes"
)

// Each revision is a Secret, and the provider's default keeps them all.
const maxHistory = 10

// installer builds the releases of one install. Each comes after all that were made before it.
type installer struct {
	Spec
	config  chart.Config
	earlier guard.List
}

// Install returns the releases that a config asks for. The config must have passed [Validate].
func Install(config chart.Config, spec Spec) *chart.Install {
	in := &installer{Spec: spec, config: config}
	connection := in.connectionGuards()
	install := &chart.Install{Provider: newProvider(config, spec.Cluster), Guards: connection.resources()}
	if !check.IsOff(config.Enabled) {
		install.CRDs, install.Controller = in.crds(), in.controller()
		install.Controller.Lifecycle.Preconditions = []tf.Condition{connection.sameCluster}
		if in.API != release.Alpha { // which has no NodeClaims
			install.Guards = append(install.Guards, in.drainGuard(connection))
		}
		install.Nodes = in.nodes()
	}
	if install.Nodes != nil && config.Pools != chart.Skip {
		install.Files = chartFiles(in.Names.Prefix, nodesChart)
	}
	install.Files = append(install.Files, chartFiles(in.Names.Prefix, guardChart)...)
	return install
}

func (in *installer) meta(purpose string) tf.Meta {
	return in.Names.Meta(purpose, "helm", in.config.ProviderAlias)
}

// release returns one from a local chart, or from the repository if path is unset.
func (in *installer) release(purpose, name string, path tf.String, values ...tf.Object) *chart.Release {
	r := &chart.Release{
		Meta: in.meta(purpose), Name: name, Namespace: in.Namespace, Chart: path.Or(tf.Text(name)), Replace: true, MaxHistory: maxHistory,
	}
	if path.IsZero() { // with no token: one would expire, and show as a change in every plan
		r.Repository, r.Version = in.config.Chart.Repository.Or(tf.Text(in.Repository)), in.Version
	}
	for _, document := range values {
		if len(document) > 0 {
			r.Values = append(r.Values, tf.JSON(document))
		}
	}
	r.After, in.earlier = []tf.Component{slices.Clone(in.earlier)}, append(in.earlier, r)
	return r
}

// needing has a release wait for the cloud's resources and the user's.
func (in *installer) needing(r *chart.Release) *chart.Release {
	r.After, r.DependsOnAddresses = append(r.After, in.Needs...), slices.Clone(in.config.DependsOn)
	return r
}

func (in *installer) crds() *chart.Release {
	var r *chart.Release
	switch {
	case in.BundledCRDs:
		return nil
	case in.config.CRDs == chart.Skip:
		r = in.handOver("crds", crdsName, "crds")
	default:
		r = in.needing(in.release("crds", crdsName, in.config.Chart.CRDPath, in.CRDValues))
		r.Comment = "Karpenter's CRDs. Destroying them deletes every node pool of the cluster."
		r.TakeOwnership = in.config.CRDs == chart.TakeOver
	}
	r.CreateNamespace = in.Namespace != naming.DefaultNamespace
	return r
}

func (in *installer) controller() *chart.Release {
	config, source := in.config, in.config.Chart.Path
	if in.Archive != "" && config.Chart.Repository.IsZero() {
		source = source.Or(tf.Text(in.Archive))
	}
	r := in.needing(in.release("controller", controllerName, source, in.Values, config.Values))
	r.Comment = "The controller. It starts after all that it needs, and goes before any of that."
	r.CreateNamespace = in.BundledCRDs && in.Namespace != naming.DefaultNamespace
	r.SkipCRDs = config.CRDs == chart.Skip || !in.BundledCRDs
	r.Wait, r.TimeoutSeconds = new(!check.IsOff(config.Wait)), seconds(cmp.Or(config.Timeout, "10m"))
	return r
}

func (in *installer) nodes() *chart.Release {
	if in.config.Pools == chart.Skip {
		return in.handOver("nodes", nodesName, "pools")
	}
	if len(in.Objects) == 0 {
		return nil
	}
	r := in.release("nodes", nodesName, chartPath(in.Names.Prefix, nodesChart), nodesValues(in.Objects, in.config.Pools))
	r.Comment = "The node classes and pools. Destroy removes them first, so that Karpenter can drain their nodes."
	r.Description, r.TakeOwnership = describe(in.Objects), in.config.Pools == chart.TakeOver
	// Without wait, an uninstall ignores the classes' finalizers.
	r.Wait, r.TimeoutSeconds = new(true), seconds(cmp.Or(in.config.UninstallTimeout, "1h"))
	return r
}

// handOver keeps the address of a release that the key install.crds or install.pools skips. Without the
// address, Terraform would uninstall the release. Where there was no release, this is an empty one under
// another name, so that the usual name is free for whatever does install the objects.
func (in *installer) handOver(purpose, name, key string) *chart.Release {
	r := in.release(purpose, name+"-skipped", chartPath(in.Names.Prefix, guardChart), tf.Object{}.With("handOver", tf.Text(key)))
	r.Comment = "install." + key + " is skip. This installs nothing, and leaves in the cluster what it installed before."
	r.Lifecycle.IgnoreChanges = []string{"name"}
	return r
}

func seconds(duration string) int {
	parsed, _ := time.ParseDuration(duration) // it has been checked
	return int(parsed.Seconds())
}

func newProvider(config chart.Config, cluster chart.Cluster) *chart.Provider {
	switch {
	case !config.Context.IsZero():
		cluster = chart.Cluster{Kubeconfig: config.Kubeconfig, Context: config.Context}
	case !config.Kubeconfig.IsZero():
		// The current context may be for any cluster, so it gives only the credentials.
		cluster.Kubeconfig, cluster.Exec = config.Kubeconfig, chart.Exec{}
	}
	return &chart.Provider{Alias: config.ProviderAlias, Cluster: cluster}
}
