// Package helm builds the Helm releases that install Karpenter, its CRDs and its node pools, in any cloud. It also
// turns the keys under install into chart values, and checks the user's install.values against the values that genhcl
// generates.
//
// Start at [Install]. guards.go protects Helm's connection, objects.go puts the pools and classes into a chart,
// valuefiles.go writes the values as YAML files, and overrides.go compares the user's values with genhcl's.
// [Chart.Review] checks the user's values as the chart, Kubernetes and the controller read them.
package helm

import (
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Spec is the part of an install that the cloud's package decides. The user's part is a [chart.Config].
type Spec struct {
	Names     naming.Names
	Namespace string
	// Repository and Version locate the official charts.
	Repository, Version string
	// Archive is the URL of the controller's chart, for a chart that is not in a repository.
	Archive string
	// API is the version of Karpenter's API that the pools and classes are written in.
	API release.API
	// BundledCRDs says that the CRDs are in the controller's chart, and have no chart of their own.
	BundledCRDs bool
	// Values and CRDValues are the generated values for the controller's chart and the CRD chart. The user's
	// install.values override Values.
	Values, CRDValues tf.Object
	// Objects are the node classes and pools.
	Objects []nodes.Object
	// Gated lists the fields of the objects that need a feature gate.
	Gated GatedFields
	// NodeRoles maps the KIND/NAME of each class that has a nodeRole to the role's name, or to "" if the class must
	// have an instance profile. A class that is taken over with a role gets that name in place of the profile.
	NodeRoles tf.Object
	// Needs is the resources that must be created before the controller, and destroyed after it.
	Needs []tf.Component
	// Applied is the record in Terraform's state of what the last apply created, which the guards compare with.
	Applied *guard.Record
	// Cluster says how Helm reaches the cluster if the config has no kubeconfig. If the config has a kubeconfig but no
	// context, Helm still connects to Cluster.Host.
	Cluster chart.Cluster
	// Proof identifies the config's cluster, in case Helm is connected to another.
	Proof Proof
}

// The names of the Helm releases. Never change them: a new name reinstalls the release, which drains every node.
const (
	crdsName       = "karpenter-crd"
	controllerName = "karpenter"
	nodesName      = "karpenter-nodes"
)

// maxHistory limits the revisions that Helm keeps of a release. Each revision is a Secret, and by default the provider
// keeps every revision.
const maxHistory = 10

// installer builds the releases of one install. Each release depends on all the releases that were built before it.
type installer struct {
	Spec
	config  chart.Config
	earlier guard.List
	// valueFiles are the YAML files that the releases read.
	valueFiles []tf.File
}

// Install returns the releases that a config asks for. The config must have passed [Validate].
func Install(config chart.Config, spec Spec) *chart.Install {
	in := &installer{Spec: spec, config: config}
	in.config.Values = values.Clone(config.Values) // a Go caller may change the original later
	guards, probe, sameCluster := in.connectionGuards()
	install := &chart.Install{Provider: newProvider(config, spec.Cluster), Guards: guards}
	if !check.IsOff(config.Enabled) {
		install.CRDs, install.Controller = in.crds(), in.controller()
		install.Controller.Lifecycle.Preconditions = append(in.Gated.conditions(config, in.Objects), sameCluster)
		if in.API != release.Alpha { // the alpha API has no NodeClaims
			install.Guards = append(install.Guards, in.drainGuard(probe))
		}
		install.Nodes = in.nodes()
	}
	install.Files = in.valueFiles
	if install.Nodes != nil && config.Pools != chart.Skip {
		install.Files = append(install.Files, chartFiles(in.Names.Prefix, nodesChart)...)
	}
	install.Files = append(install.Files, chartFiles(in.Names.Prefix, guardChart)...)
	return install
}

func (in *installer) meta(purpose string) tf.Meta {
	return in.Names.Meta(purpose, "helm", in.config.ProviderAlias)
}

// release returns a Helm release of the chart at path. If path is unset, the chart comes from the repository, and has
// the same name as the release.
func (in *installer) release(purpose, name string, path tf.String, documents ...tf.Value) *chart.Release {
	r := &chart.Release{
		Meta: in.meta(purpose), Name: name, Namespace: in.Namespace, Chart: path.Or(tf.Text(name)), Replace: true,
		MaxHistory: maxHistory, Values: documents,
	}
	// No login token is set, because a token would expire and show as a change in every plan.
	if path.IsZero() {
		r.Repository, r.Version = in.config.Chart.Repository.Or(tf.Text(in.Repository)), in.Version
	}
	r.After, in.earlier = []tf.Component{slices.Clone(in.earlier)}, append(in.earlier, r)
	return r
}

// withDependencies makes a release depend on the cloud's resources and on the user's install.dependsOn.
func (in *installer) withDependencies(r *chart.Release) *chart.Release {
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
		documents := in.documents("crds", "The values for the chart of Karpenter's CRDs.", in.CRDValues)
		r = in.withDependencies(in.release("crds", crdsName, in.config.Chart.CRDPath, documents...))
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
	r := in.withDependencies(in.release("controller", controllerName, source, in.controllerDocuments()...))
	r.Comment = "The controller. It is created after everything that it needs, and destroyed first."
	keepPlansShort(r)
	r.CreateNamespace = in.BundledCRDs && in.Namespace != naming.DefaultNamespace
	r.SkipCRDs = config.CRDs == chart.Skip || !in.BundledCRDs
	in.setWait(r)
	in.setTimeout(r, "timeout", config.Timeout, "10m")
	return r
}

func (in *installer) nodes() *chart.Release {
	if in.config.Pools == chart.Skip {
		return in.handOver("nodes", nodesName, "pools")
	}
	if len(in.Objects) == 0 {
		return nil
	}
	r := in.release("nodes", nodesName, chartPath(in.Names.Prefix, nodesChart), in.objectDocuments()...)
	r.Comment = "The node classes and pools. Destroy removes them first, so that Karpenter can drain their nodes."
	keepPlansShort(r)
	r.Description, r.TakeOwnership = describe(in.Objects), in.config.Pools == chart.TakeOver
	// Without wait, an uninstall ignores the classes' finalizers.
	r.Wait = new(true)
	in.setTimeout(r, "uninstallTimeout", in.config.UninstallTimeout, "1h")
	return r
}

// handOver returns the release to write when install.crds or install.pools is skip; key is "crds" or "pools".
//
// The result has the same Terraform address as the normal release, because Terraform would uninstall a release whose
// address disappears. If no release was installed before, Terraform installs an empty release under another name. This
// leaves the usual name free for the tool that does install the objects.
func (in *installer) handOver(purpose, name, key string) *chart.Release {
	chartValues := tf.JSON(tf.Object{}.With("handOver", tf.Text(key)))
	r := in.release(purpose, name+"-skipped", chartPath(in.Names.Prefix, guardChart), chartValues)
	r.Comment = "install." + key + " is skip. This installs nothing, " +
		"and leaves in the cluster what it installed before."
	r.Lifecycle.IgnoreChanges = []string{"name"}
	return r
}

func newProvider(config chart.Config, cluster chart.Cluster) *chart.Provider {
	switch {
	case !config.Context.IsZero():
		cluster = chart.Cluster{Kubeconfig: config.Kubeconfig, Context: config.Context}
	case !config.Kubeconfig.IsZero():
		// The kubeconfig's current context may be for any cluster, so Helm uses only the context's credentials, and
		// still connects to the host of the config's cluster.
		cluster.Kubeconfig, cluster.Exec = config.Kubeconfig, chart.Exec{}
	}
	return &chart.Provider{Alias: config.ProviderAlias, Cluster: cluster}
}

// InstallsPools reports whether Terraform installs the pools and classes. config may be nil.
func InstallsPools(config *chart.Config) bool { return Installs(config) && config.Pools != chart.Skip }

// Installs reports whether Terraform installs any Helm release. config may be nil.
func Installs(config *chart.Config) bool { return config != nil && !check.IsOff(config.Enabled) }
