// Package azure composes everything that a self-hosted Karpenter needs on one AKS cluster,
// from its identity to its node pools. [New] turns a [Config] into [Parts], which join a [tf.Stack].
package azure

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/karpenter/assembly"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Parts holds the typed resources for one cluster. Their fields may be adjusted until the stack is written.
type Parts struct {
	Controller *Controller
	// Install is nil unless the config asks for it.
	Install *chart.Install
	// Provider is for the stack's owner to add.
	Provider *Provider

	assembly assembly.Assembly
}

// scope is a config together with its parsed version, its derived names and its defaults.
type scope struct {
	Config
	*assembly.Assembly
}

// New validates config and builds its parts. It reports every error in config at once, as a [problem.List].
// Show the user [Parts.Warnings].
func New(config Config) (*Parts, error) { return build(config, nil) }

func build(config Config, variables []tf.Variable) (*Parts, error) {
	s := scope{config, assembly.New(assembly.Config{
		Karpenter: assembly.Karpenter(config.Karpenter), Install: withKubeconfig(config.Install),
		Name: config.Name, Cluster: config.Cluster.Name, Region: config.Cluster.Region,
		Prefix: config.Prefix, ProviderAlias: config.Provider.Alias,
		Releases: release.Azure(), ProviderName: providerName, ChartKeys: chartKeys, ChartSections: chartSections,
		ModuleAbout: moduleAbout, Variables: variables,
	})}
	identity := s.identity()
	chartValues := func(install chart.Config, objects []nodes.Object) (own, given tf.Object, err error) {
		return s.values(install, identity, objects)
	}
	built := nodes.NewSet(config.NodePools, config.NodeClasses).Build(s.forPools(), s.class)
	if err := s.Validate(config.validate(), built, chartValues); err != nil {
		return nil, err
	}
	s.Warnings = slices.Concat(config.warnings(), s.Warnings, s.strayCilium())
	controller := s.controller(identity)
	s.guard(identity)
	install := s.install(controller)
	return &Parts{Controller: controller, Install: install, Provider: s.provider(), assembly: *s.Assembly}, nil
}

// Release returns the config's version. Its Minor is the one whose facts apply.
func (p *Parts) Release() release.Version { return p.orZero().assembly.Release }

// Warnings returns what is legal in the config but likely to go wrong.
func (p *Parts) Warnings() []problem.Problem { return slices.Clone(p.orZero().assembly.Warnings) }

// Objects returns the node classes and then the node pools. [Parts.Install] delivers
// them; without it, something else must.
func (p *Parts) Objects() []tf.Object { return nodes.Manifests(p.orZero().assembly.Objects) }

// ChartValues returns the values of the controller's chart as one document, for a tool
// other than Terraform. It needs no [Parts.Install].
func (p *Parts) ChartValues() (tf.Object, error) { return p.orZero().assembly.ChartValues() }

// AddTo implements [tf.Component]. It adds resources and version constraints,
// and leaves the providers and outputs to the stack's owner.
func (p *Parts) AddTo(stack *tf.Stack) { p.outline().AddTo(stack) }

// Root returns a complete root module: the parts, their providers and the outputs. With
// Install, write its [tf.Stack.Files] beside it.
func (p *Parts) Root() *tf.Stack { return p.outline().Root() }

// Fragment returns a file to drop into a root module that has a terraform block and
// providers of its own: the parts, and the outputs with the prefix before their names.
func (p *Parts) Fragment() *tf.Stack { return p.outline().Fragment() }

// orZero is for the methods that are called on the nil that a failed [New] returns.
func (p *Parts) orZero() *Parts { return cmp.Or(p, &Parts{}) }

func (p *Parts) outline() kinds.Outline {
	p = p.orZero()
	outline := p.assembly.Outline(p.Provider, p.Controller, p.Install)
	if p.Controller != nil {
		identity := p.Controller.ManagedIdentity
		outline.Output("controller_client_id", tf.Ref(identity, "client_id"), "For the annotation "+clientAnnotation+" on the controller's service account.")
		outline.Output("controller_principal_id", tf.Ref(identity, "principal_id"), "For role assignments of your own.")
		outline.Output("controller_identity_id", tf.Ref(identity, "id"), "The resource ID of the controller's identity.")
	}
	return outline
}
