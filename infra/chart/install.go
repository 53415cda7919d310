// Package chart installs Karpenter as Helm releases: its CRDs, then the controller,
// then the node pools and classes. Destroy goes the other way. It knows no cloud.
package chart

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Release is a helm_release.
type Release struct {
	tf.Meta
	Name            string    `tf:"name"`
	Namespace       string    `tf:"namespace"`
	CreateNamespace bool      `tf:"create_namespace"`
	Repository      tf.String `tf:"repository"`
	Chart           tf.String `tf:"chart"`
	Version         string    `tf:"version"`
	Description     string    `tf:"description"`
	SkipCRDs        bool      `tf:"skip_crds"`
	// Replace takes the name of a failed release. The state never gets one whose first
	// install failed, so without this no later apply could succeed.
	Replace        bool  `tf:"replace"`
	TakeOwnership  bool  `tf:"take_ownership"`
	Wait           *bool `tf:"wait"`
	TimeoutSeconds int   `tf:"timeout"`
	MaxHistory     int   `tf:"max_history"`
	// Values holds documents, each laid over those before it.
	Values tf.Tuple `tf:"values"`
}

// TerraformType implements [tf.Resource].
func (*Release) TerraformType() string { return "helm_release" }

// AddTo implements [tf.Component].
func (r *Release) AddTo(stack *tf.Stack) { stack.Add(r) }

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
	Cluster Cluster
}

// Install is the releases, each of which may be nil, and their provider.
type Install struct {
	CRDs, Controller, Nodes *Release
	// Provider is for the stack's owner to add.
	Provider *Provider

	prefix string
}

// Users' clusters and state hold these names: a new one would reinstall, and drain every node.
const (
	crdsName       = "karpenter-crd"
	controllerName = "karpenter"
	nodesName      = "karpenter-nodes"
)

// Each revision is a Secret, and the provider's default keeps them all.
const maxHistory = 10

// New returns the releases that the config asks for.
func New(config Config, spec Spec) (*Install, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if spec.Prefix == "" || spec.Namespace == "" || spec.Repository+spec.Archive == "" || spec.Version == "" {
		return nil, errors.New("an install needs the Spec's Prefix, Namespace, Repository and Version")
	}
	i := &Install{Provider: newProvider(config, spec.Cluster), prefix: spec.Prefix}
	if check.IsOff(config.Enabled) {
		return i, nil
	}

	var earlier []tf.Component
	release := func(purpose, name string, path tf.String, values ...tf.Object) *Release {
		r := &Release{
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

	if config.CRDs != Skip && !spec.BundledCRDs {
		i.CRDs = release("crds", crdsName, config.Chart.CRDPath, spec.CRDValues)
		i.CRDs.Comment = "Karpenter's CRDs. Destroying them deletes every node pool of the cluster."
		i.CRDs.TakeOwnership = config.CRDs == TakeOver
	}
	source := config.Chart.Path
	if spec.Archive != "" && config.Chart.Repository.IsZero() {
		source = source.Or(tf.Text(spec.Archive))
	}
	i.Controller = release("controller", controllerName, source, spec.Values, config.Values)
	i.Controller.Comment = "The controller. It starts after all that it needs, and goes before any of that."
	i.Controller.SkipCRDs = config.CRDs == Skip || !spec.BundledCRDs
	i.Controller.Wait, i.Controller.TimeoutSeconds = new(!check.IsOff(config.Wait)), seconds(cmp.Or(config.Timeout, "10m"))
	if len(spec.Objects) > 0 && config.Pools != Skip {
		i.Nodes = release("nodes", nodesName, tf.Concat(tf.Expr("path.module"), tf.Text("/"+folder(spec.Prefix))), nodesValues(spec.Objects))
		i.Nodes.Comment = "The node classes and pools. Destroy waits here until Karpenter has removed their nodes."
		if spec.NoFinalizer {
			i.Nodes.Comment = "The node classes and pools. Destroy does not wait for their nodes: remove the pools first."
		}
		i.Nodes.Description, i.Nodes.TakeOwnership = describe(spec.Objects), config.Pools == TakeOver
		// Without wait, an uninstall ignores the classes' finalizers.
		i.Nodes.Wait, i.Nodes.TimeoutSeconds = new(true), seconds(cmp.Or(config.UninstallTimeout, "1h"))
	}
	return i, nil
}

func seconds(duration string) int {
	parsed, _ := time.ParseDuration(duration) // it has been checked
	return int(parsed.Seconds())
}

// AddTo implements [tf.Component].
func (i *Install) AddTo(stack *tf.Stack) {
	oldest := "3.0"
	for _, release := range []*Release{i.CRDs, i.Controller, i.Nodes} {
		if release == nil {
			continue
		}
		if stack.Add(release); release.TakeOwnership {
			oldest = "3.1"
		}
	}
	stack.RequireProvider(tf.Requirement{Name: "helm", Source: "hashicorp/helm", Version: ">= " + oldest + ", < 4.0"})
	if i.Nodes != nil {
		for _, file := range Files(i.prefix) {
			stack.AddFile(file)
		}
	}
}
