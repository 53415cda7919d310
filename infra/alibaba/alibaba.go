// Package alibaba composes everything that Alibaba Cloud's own Karpenter needs on one ACK cluster,
// from its role to its node pools. [New] turns a [Config] into [Parts], which join a [tf.Stack].
package alibaba

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Parts holds the typed resources for one cluster. Their fields may be adjusted until the stack is written.
type Parts struct {
	Controller *Controller
	// Install is nil unless the config asks for it. Its provider has settings only if the config gives a kubeconfig.
	Install *chart.Install
	// Provider is for the stack's owner to add.
	Provider *Provider

	scope       scope
	variables   []tf.Variable
	objects     []kube.Object
	applied     *guard.Applied
	prefixGuard *tf.Trigger
	warnings    check.Problems
}

// scope is a config with its gaps filled.
type scope struct {
	Config
	release release.Version
	names   naming.Names
}

// New checks config and builds its parts. Mistakes in config come all at once,
// as a [problem.List]. Show the user [Parts.Warnings].
func New(config Config) (*Parts, error) {
	s := scope{Config: config, names: naming.New(config.Prefix, config.Name, config.Cluster.ID, config.Cluster.Region)}
	s.release = config.Karpenter.release()
	s.Karpenter.Namespace = cmp.Or(s.Karpenter.Namespace, naming.DefaultNamespace)
	s.Karpenter.ServiceAccount = cmp.Or(s.Karpenter.ServiceAccount, naming.DefaultServiceAccount)

	problems := config.validate(s.release)
	objects, warnings, err := nodes.Objects(s.NodePools, s.NodeClasses, s.Install, s.forPools(), s.class)
	var own, given tf.Object
	if problems.Nest("", err); s.Install != nil {
		s.Install = new(*s.Install) // the caller may change theirs
		own, given, err = s.values(*s.Install, objects)
		problems.Nest("install", helm.Validate(*s.Install))
		problems.Nest("", err)
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}

	p := &Parts{Controller: s.controller(), Provider: s.provider(), scope: s, objects: objects, warnings: slices.Concat(config.warnings(s.release), warnings, pitfalls(kube.Manifests(objects)))}
	p.applied = s.applied(p.Controller)
	p.prefixGuard = guard.Prefix(s.names.Prefix, tf.Format("%s/%s", s.Cluster.ID, s.Name).String())
	if s.Install != nil {
		p.Install = p.install(*s.Install, own, given)
	}
	return p, nil
}

// Release returns the config's version. Its Minor is the one whose facts apply.
func (p *Parts) Release() release.Version { return p.orZero().scope.release }

// Warnings returns what is legal in the config but likely to go wrong.
func (p *Parts) Warnings() []problem.Problem { return slices.Clone(p.orZero().warnings) }

// Objects returns the node classes and then the node pools. [Parts.Install] delivers
// them; without it, something else must.
func (p *Parts) Objects() []tf.Object { return kube.Manifests(p.orZero().objects) }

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
	if p == nil || p.scope.names.Prefix == "" {
		return kinds.Outline{}
	}
	outline := kinds.Outline{
		Prefix: p.scope.names.Prefix, Provider: p.Provider, Install: p.Install,
		Base: p.scope.Name.Or(p.scope.Cluster.ID), Region: p.scope.Cluster.Region, PrefixGuard: p.prefixGuard,
		Resources: func(stack *tf.Stack) { stack.Include(p.Controller, p.Install, p.applied) },
	}
	if c := p.Controller; c != nil {
		if c.Role != nil {
			outline.Output("controller_role_arn", c.Role.ARN(), "The controller's role, for ALIBABA_CLOUD_ROLE_ARN in its environment.")
			outline.Output("controller_role_name", c.Role.NameRef(), "For attaching policies of your own to the controller's role.")
		}
		outline.Output("controller_policy_name", tf.Ref(c.Policy, "policy_name"), "The custom policy with the controller's permissions.")
	}
	return outline
}
