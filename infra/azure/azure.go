// Package azure composes everything that a self-hosted Karpenter needs on one AKS cluster,
// from its identity to its node pools. [New] turns a [Config] into [Parts], which join a [tf.Stack].
package azure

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
	// Install is nil unless the config asks for it.
	Install *chart.Install
	// Provider is for the stack's owner to add.
	Provider *Provider

	scope       scope
	identity    *ManagedIdentity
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

func (s scope) meta(purpose string) tf.Meta {
	return s.names.Meta(purpose, providerName, s.Provider.Alias)
}

// New checks config and builds its parts. Mistakes in config come all at once,
// as a [problem.List]. Show the user [Parts.Warnings].
func New(config Config) (*Parts, error) {
	s := scope{Config: config, names: naming.New(config.Prefix, config.Name, config.Cluster.Name, config.Cluster.Region)}
	s.release = config.Karpenter.release()
	s.Karpenter.Namespace = cmp.Or(s.Karpenter.Namespace, naming.DefaultNamespace)
	s.Karpenter.ServiceAccount = cmp.Or(s.Karpenter.ServiceAccount, naming.DefaultServiceAccount)

	problems := config.validate(s.release)
	objects, warnings, err := nodes.Objects(s.NodePools, s.NodeClasses, s.Install, s.forPools(), s.class)
	identity := s.identity()
	var own, given tf.Object
	if problems.Nest("", err); s.Install != nil {
		s.Install = new(*s.Install) // the caller may change theirs
		own, given, err = s.values(*s.Install, identity, objects)
		problems.Nest("install", helm.Validate(withKubeconfig(*s.Install)))
		problems.Nest("", err)
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}

	p := &Parts{
		Controller: s.controller(identity), Provider: s.provider(), scope: s, identity: identity, objects: objects,
		warnings: slices.Concat(config.warnings(s.release), warnings, s.strayCilium()),
	}
	p.applied = s.applied(identity)
	p.prefixGuard = guard.Prefix(s.names.Prefix, tf.Format("%s/%s", s.cluster(), s.Controller.ManagedIdentity.Name.Or(s.Name).Or(s.Cluster.Name)).String())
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
	if p == nil || p.identity == nil {
		return kinds.Outline{}
	}
	outline := kinds.Outline{
		Prefix: p.scope.names.Prefix, Provider: p.Provider, Install: p.Install,
		Base: p.scope.Name.Or(p.scope.Cluster.Name), Region: p.scope.Cluster.Region, PrefixGuard: p.prefixGuard,
		Resources: func(stack *tf.Stack) { stack.Include(p.Controller, p.Install, p.applied) },
	}
	if p.Controller != nil {
		identity := p.Controller.ManagedIdentity
		outline.Output("controller_client_id", tf.Ref(identity, "client_id"), "For the annotation "+clientAnnotation+" on the controller's service account.")
		outline.Output("controller_principal_id", tf.Ref(identity, "principal_id"), "For role assignments of your own.")
		outline.Output("controller_identity_id", tf.Ref(identity, "id"), "The resource ID of the controller's identity.")
	}
	return outline
}
