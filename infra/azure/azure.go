// Package azure builds everything that a self-hosted Karpenter needs on one AKS cluster: its identity, its role
// assignments, its Helm releases and its node pools. Start at [New], which turns a [Config] into [Parts] that you add
// to a [tf.Stack].
package azure

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/karpenter/assembly"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Parts contains the typed resources for one cluster. You can change their fields until the stack is written.
type Parts struct {
	Controller *Controller
	// Install is the Helm releases. It is nil unless the config has install.
	Install *chart.Install
	// Provider is the provider configuration. [Parts.Root] includes it; with [Parts.AddTo], add it to the stack
	// yourself.
	Provider *Provider

	assembly assembly.Assembly
	cluster  Cluster
}

// scope is a config together with its parsed version, its derived names and its defaults.
type scope struct {
	Config
	*assembly.Assembly
}

// New validates config and builds its parts. It reports every error in config at once, as a [problem.List]. After it
// succeeds, show [Parts.Warnings] to the user.
func New(config Config) (*Parts, error) { return build(config, kinds.Variables{}) }

func build(config Config, module kinds.Variables) (*Parts, error) {
	s := scope{config, assembly.New(assembly.Config{
		Karpenter: assembly.Karpenter(config.Karpenter), Install: withKubeconfig(config.Install),
		Name: config.Name, Cluster: config.Cluster.Name, Region: config.Cluster.Region,
		Prefix: config.Prefix, ProviderAlias: config.Provider.Alias,
		Releases: release.Azure(), ProviderName: providerName, ChartKeys: chartKeys, ChartSections: chartSections,
		Chart: controllerChart, ModuleAbout: moduleAbout, ModuleNeeds: config.moduleNeeds(),
	})}
	identity := s.identity()
	chartValues := func(install chart.Config, objects []nodes.Object) (generated, user tf.Object, err error) {
		return s.values(install, identity, objects)
	}
	set := nodes.NewSet(config.NodePools, config.NodeClasses)
	set.Overlays = config.NodeOverlays
	built := set.Build(s.cloud(), s.buildClass)
	problems, warnings := config.validate(), config.warnings()
	target := kinds.Target{
		Release: s.Release, Install: config.Install, Objects: built.Objects, ClassRules: &releases.AKSClassDrift,
	}
	s.Declared = kinds.Declare(config, module, config.Variables, target, &problems, &warnings)
	if err := s.Validate(problems, warnings, built, chartValues); err != nil {
		return nil, err
	}
	s.Warnings = append(s.Warnings, s.ciliumWarnings()...)
	controller := s.controller(identity)
	s.addGuards(identity)
	install := s.install(controller)
	return &Parts{
		Controller: controller, Install: install, Provider: s.provider(), assembly: *s.Assembly,
		cluster: config.Cluster,
	}, nil
}

// Release returns the config's Karpenter version. If the release is newer than genhcl knows, the result's Minor is the
// value of karpenter.treatAs.
func (p *Parts) Release() release.Version { return p.orZero().assembly.Release }

// Warnings returns the settings that are valid but likely to cause trouble.
func (p *Parts) Warnings() []problem.Problem { return slices.Clone(p.orZero().assembly.Warnings) }

// Objects returns the node classes, pools and overlays, as Kubernetes objects. [Parts.Install] installs them. If
// Install is nil, apply them with another tool.
func (p *Parts) Objects() []tf.Object { return nodes.Manifests(p.orZero().assembly.Objects) }

// ChartValues returns all the values of the controller's chart, for installing it with a tool other than Terraform. It
// works even if [Parts.Install] is nil.
func (p *Parts) ChartValues() (tf.Object, error) { return p.orZero().assembly.ChartValues() }

// AddTo implements [tf.Component]. It adds the resources and version constraints, but no providers and no outputs.
func (p *Parts) AddTo(stack *tf.Stack) { p.outline().AddTo(stack) }

// Root returns a complete root module: the resources, their providers and the outputs. If Install is set, also write
// the stack's [tf.Stack.Files] to the same folder.
func (p *Parts) Root() *tf.Stack { return p.outline().Root() }

// Fragment returns a file to add to a root module that already has a terraform block and providers. It has the
// resources and the outputs, and each output's name starts with the prefix.
func (p *Parts) Fragment() *tf.Stack { return p.outline().Fragment() }

// orZero returns p, or empty Parts if p is nil, so that no method panics on the nil that a failed [New] returns.
func (p *Parts) orZero() *Parts { return cmp.Or(p, &Parts{}) }

func (p *Parts) outline() kinds.Outline {
	p = p.orZero()
	outline := p.assembly.Outline(p.Provider, p.Controller, p.Install)
	if p.Controller != nil {
		identity := p.Controller.ManagedIdentity
		outline.Output("controller_client_id", tf.Ref(identity, "client_id"),
			"For the annotation "+clientAnnotation+" on the controller's service account.")
		outline.Output("controller_principal_id", tf.Ref(identity, "principal_id"), "For role assignments of your own.")
		outline.Output("controller_identity_id", tf.Ref(identity, "id"),
			"The resource ID of the controller's identity.")
	}
	return outline
}
