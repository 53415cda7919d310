// Package alibaba builds everything that Alibaba Cloud's own Karpenter needs on one ACK cluster: its RAM role and
// policy, its Helm releases and its node pools. Start at [New], which turns a [Config] into [Parts] that you add to a
// [tf.Stack].
package alibaba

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
	// Install is the Helm releases. It is nil unless the config has install. Its Helm provider has settings only if the
	// config sets a kubeconfig.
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
		Karpenter: assembly.Karpenter(config.Karpenter), Install: config.Install,
		Name: config.Name, Cluster: config.Cluster.ID, Region: config.Cluster.Region,
		Prefix: config.Prefix, ProviderAlias: config.Provider.Alias,
		Releases: release.Alibaba(), ProviderName: providerName, ChartKeys: chartKeys, ChartSections: chartSections,
		Chart: controllerChart, ModuleAbout: moduleAbout, ModuleNeeds: config.moduleNeeds(),
	})}
	built := nodes.NewSet(config.NodePools, config.NodeClasses).Build(s.cloud(), s.buildClass)
	problems, warnings := config.validate(), config.warnings()
	target := kinds.Target{
		Release: s.Release, Install: config.Install, Objects: built.Objects, ClassRules: &releases.ECSClassDrift,
	}
	s.Declared = kinds.Declare(config, module, config.Variables, target, &problems, &warnings)
	if err := s.Validate(problems, warnings, built, s.values); err != nil {
		return nil, err
	}
	s.Warnings = append(s.Warnings, poolWarnings(nodes.Manifests(s.Objects))...)
	controller := s.controller()
	s.addGuards(controller)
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

// Objects returns the node classes and then the node pools, as Kubernetes objects. [Parts.Install] installs them. If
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
	if c := p.Controller; c != nil {
		if c.Role != nil {
			outline.Output("controller_role_arn", c.Role.ARN(),
				"The controller's role, for ALIBABA_CLOUD_ROLE_ARN in its environment.")
			outline.Output("controller_role_name", c.Role.NameRef(),
				"For attaching policies of your own to the controller's role.")
		}
		outline.Output("controller_policy_name", tf.Ref(c.Policy, "policy_name"),
			"The custom policy with the controller's permissions.")
	}
	return outline
}
