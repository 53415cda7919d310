// Package assembly has the steps that are the same when Karpenter is built for Azure or for Alibaba Cloud: reading the
// version, installing the charts, adding the guards, and making a stack. Each cloud adds its identity, its node
// classes and its chart values.
//
// A cloud's New calls [New], [Assembly.Validate], [Assembly.Guard] and [Assembly.HelmReleases], in that order.
package assembly

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Config has the config keys that both clouds share, and the facts about the cloud that the shared steps need.
type Config struct {
	Karpenter Karpenter
	// Name is the value of the config key "name". Cluster is the cluster's name on Azure, and its ID on Alibaba Cloud.
	Name, Cluster, Region tf.String
	Prefix, ProviderAlias string
	Install               *chart.Config

	// Releases is the cloud's releases of Karpenter, and ProviderName is its Terraform provider.
	Releases     release.Provider
	ProviderName string
	// ChartKeys lists the keys that the controller's chart reads, at its top level and in ChartSections,
	// separated by white space.
	ChartKeys     string
	ChartSections []string
	// Chart describes the controller's chart further. [New] sets its Release and Keys.
	Chart helm.Chart
	// ModuleAbout and ModuleNeeds are for a module: see [kinds.Readme].
	ModuleAbout string
	ModuleNeeds []string
}

// Karpenter is the config's section "karpenter".
type Karpenter struct{ Version, TreatAs, Namespace, ServiceAccount string }

// ValuesFunc returns the values that genhcl generates for the controller's chart, and the user's values, which override
// them.
type ValuesFunc func(install chart.Config, objects []nodes.Object) (generated, user tf.Object, err error)

// Assembly is one cluster, with its version parsed and its defaults filled in. The zero Assembly stands for parts that
// were never built: asking for its chart values or writing its stacks returns [kinds.ErrNotBuilt].
type Assembly struct {
	Release                   release.Version
	Names                     naming.Names
	Namespace, ServiceAccount string
	// Objects is the node classes, the Pools and the Overlays, once [Assembly.Validate] has run.
	Objects  []nodes.Object
	Pools    []nodes.Pool
	Overlays []nodes.Overlay
	Warnings check.Problems
	// Declared is the result of [kinds.Declare], for the cloud to set.
	Declared []tf.Variable

	config Config
	// releaseErr is the error in karpenter.version or karpenter.treatAs.
	releaseErr error
	// generated and user are the results of the cloud's [ValuesFunc]. valuesErr is that function's error. It makes the
	// config invalid only if the config has the key install.
	generated, user tf.Object
	valuesErr       error
	applied         *guard.Record
	prefixGuard     *tf.Trigger
}

// New parses the config's version and fills in its defaults. Any errors are reported later, by [Assembly.Validate].
func New(config Config) *Assembly {
	k := config.Karpenter
	a := &Assembly{
		Names:          naming.New(config.Prefix, config.Name, config.Cluster, config.Region),
		Namespace:      cmp.Or(k.Namespace, naming.DefaultNamespace),
		ServiceAccount: cmp.Or(k.ServiceAccount, naming.DefaultServiceAccount),
		config:         config,
	}
	a.Release, a.releaseErr = check.ParseRelease(config.Releases.Parse, "version", k.Version, k.TreatAs)
	a.config.Chart.Release = a.Release
	a.config.Chart.Keys = strings.Fields(config.ChartKeys)
	return a
}

// Meta returns the label and the provider for one of the cloud's resources.
func (a *Assembly) Meta(purpose string) tf.Meta {
	return a.Names.Meta(purpose, a.config.ProviderName, a.config.ProviderAlias)
}

// Validate returns every error in the config: the problems that the cloud's package has found in its own keys, and the
// problems in the shared keys, the pools and classes, and the section install. It keeps the warnings, the objects and
// the chart values for the later steps.
func (a *Assembly) Validate(problems, warnings check.Problems, built nodes.Result, chartValues ValuesFunc) error {
	c := a.config
	problems.Nest("karpenter", a.releaseErr)
	problems.Nest("karpenter.version", helm.CheckVersion(c.Install, a.Release))
	problems.Nest("terraform.prefix", check.Prefix(c.Prefix))
	built = helm.CheckObjects(c.Install, a.Namespace, built)
	problems.Nest("", built.Problems.Err())
	a.Objects, a.Pools, a.Overlays = built.Objects, built.Pools, built.Overlays
	install := *cmp.Or(c.Install, &chart.Config{})
	install.Values = c.Chart.WithoutDefaults(install)
	a.generated, a.user, a.valuesErr = chartValues(install, a.Objects)
	if c.Install != nil {
		problems.Nest("install", helm.Validate(*c.Install))
		problems.Nest("", a.valuesErr)
		invalid, doubtful := c.Chart.Review(install.Values, helm.Target{
			Generated: a.generated, Namespace: a.Namespace, Region: values.Text(c.Region), Objects: a.Objects,
		})
		problems.Nest("install.values", invalid.Err())
		warnings.Nest("install.values", doubtful.Err())
		warnings.Nest("install", c.Chart.CheckReplicas(install))
	}
	if len(problems) > 0 {
		return problems.Err()
	}
	a.user = values.Clone(a.user) // a Go caller may change the original later
	a.Warnings.Nest("karpenter.treatAs", check.TreatAsWarning(c.Karpenter.TreatAs, a.Release))
	a.Warnings = slices.Concat(a.Warnings, warnings, built.Warnings)
	return nil
}

// Guard creates the guards that stop a plan if it changes terraform.prefix, changes a resource name in names, or
// removes an optional resource in parts. See [guard.Prefix] and [guard.NewRecord]. cluster is text that differs for any
// two clusters in one stack.
func (a *Assembly) Guard(cluster tf.String, names tf.Object, parts []guard.Part) {
	a.applied = guard.NewRecord(a.Names, names, parts, a.config.Install, a.Namespace)
	a.prefixGuard = guard.Prefix(a.Names.Prefix, cluster.String())
}

// HelmReleases returns the Helm releases. The config must have install. The caller sets the cloud's own fields of spec:
// where the charts are, what the controller depends on, and how Helm reaches and recognises the cluster. HelmReleases
// sets the other fields.
func (a *Assembly) HelmReleases(spec helm.Spec) *chart.Install {
	install, keys := *a.config.Install, a.config.Chart.Keys
	ignored := func(key string) (string, bool) {
		if slices.Contains(keys, key) || !a.Release.Known() { // a newer release may read any key
			return "", false
		}
		return check.DidYouMean(key, keys), true
	}
	a.Warnings.Nest("install.values", helm.IgnoredKeys(install.Values, a.Release, a.config.ChartSections, ignored))
	install.Values, install.ProviderAlias = a.user, cmp.Or(install.ProviderAlias, a.config.ProviderAlias)
	spec.Names, spec.Namespace, spec.Version, spec.API = a.Names, a.Namespace, a.Release.String(), release.V1
	spec.Values, spec.Objects, spec.Gated, spec.Applied = a.generated, a.Objects, helm.CommonGates, a.applied
	return helm.Install(install, spec)
}

// Setting is a value that genhcl sets under "settings" in the controller's chart. From is the config key that supplies
// the value.
type Setting struct {
	Key, From string
	Value     tf.String
}

// BaseValues returns the chart values that both clouds start from: the settings and the service account's name. The
// error reports the user's values that conflict with those values, or with the controller's environment.
func (a *Assembly) BaseValues(user tf.Object, env helm.Env, settings []Setting) (generated tf.Object, err error) {
	var problems check.Problems
	problems.Nest("", env.Check(user))
	problems.Nest("", helm.CheckServiceAccount(user, a.ServiceAccount))
	for _, s := range settings {
		generated = values.Set(generated, "settings."+s.Key, s.Value)
		why := "comes from " + s.From + "; set it there, and remove this value"
		problems.Nest("", helm.RefuseOverride(user, s.Value, why, "settings", s.Key))
	}
	return values.Set(generated, "serviceAccount.name", tf.Text(a.ServiceAccount)), problems.Err()
}

// ChartValues returns the generated values for the controller's chart, overridden by the user's values.
func (a *Assembly) ChartValues() (tf.Object, error) {
	if a.applied == nil {
		return nil, kinds.ErrNotBuilt
	}
	if a.valuesErr != nil {
		return nil, a.valuesErr
	}
	return values.Clone(values.Merge(a.generated, a.user)), nil
}

// Outline returns what the stacks are made of, apart from the cloud's outputs. The provider, controller and install are
// arguments, because a Go caller may have replaced them in the cloud's Parts.
func (a *Assembly) Outline(provider tf.Provider, controller tf.Component, install *chart.Install) kinds.Outline {
	if a.applied == nil {
		return kinds.Outline{}
	}
	c := a.config
	readme := kinds.Readme{About: c.ModuleAbout, Needs: c.ModuleNeeds}
	if helm.Installs(c.Install) {
		readme.Needs = append(slices.Clip(readme.Needs), "Nodes for the controller that Karpenter does not manage.")
	}
	if helm.InstallsPools(c.Install) {
		readme.Objects = a.Objects
	}
	return kinds.Outline{
		Prefix: a.Names.Prefix, Base: c.Name.Or(c.Cluster), Region: c.Region, PrefixGuard: a.prefixGuard,
		Provider: provider, Install: install,
		Resources: func(stack *tf.Stack) {
			stack.Heading("The controller's permissions")
			stack.Include(controller, install, a.applied)
		},
		Variables: a.Declared, Readme: readme, Release: a.Release,
		Namespace: a.Namespace, ServiceAccount: a.ServiceAccount,
	}
}
