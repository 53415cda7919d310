// Package infra composes everything that Karpenter needs on one EKS cluster,
// from its role to its node pools. [New] turns a [Config] into [Parts], which join a [tf.Stack].
//
// Nothing here reads a file, the network or the clock: the same Config gives the
// same bytes.
package infra

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/sqs"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// Parts holds the typed resources for one cluster. Their fields may be adjusted
// until the stack is written, but set names in the [Config], since policies spell
// them out. A part set to nil before it joins a stack is left out, and the others
// still count on it under its name: to do without one, turn it off in the Config.
type Parts struct {
	Scope      *eks.Scope
	Controller *iam.Controller
	// Interruption is nil if the queue is turned off.
	Interruption *sqs.Interruption
	// Fargate is nil unless the config asks for it.
	Fargate *fargate.Fargate
	Nodes   *instanceprofile.Nodes
	Access  *awsauth.Access
	// Install is nil unless the config asks for it.
	Install *chart.Install
	// Provider is for the stack's owner to add.
	Provider *eks.Provider

	variables   []tf.Variable
	objects     []nodes.Object
	install     *chart.Config
	lookup      *eks.Lookup // nil if the cluster is not looked up
	warnings    check.Problems
	prefixGuard *tf.Trigger
	applied     *guard.Applied
	guards      guard.List
	oidcGuard   *tf.Trigger // nil unless the OIDC provider is created
}

// New validates config and builds its parts. It reports every error in config at once, as a [problem.List].
// Show the user [Parts.Warnings].
func New(config Config) (*Parts, error) { return build(config, nil) }

// build resolves the cluster, and then calls each part's constructor, which validates that part's section of the
// config. It goes on after an error, so as to find the others: a part that lacks something it needs only validates.
func build(config Config, variables []tf.Variable) (*Parts, error) {
	var problems check.Problems
	scope, err := eks.NewScope(config.shared())
	problems.Nest("", err)
	p := &Parts{Scope: scope, Provider: scope.Provider(), variables: variables, warnings: config.warnings(scope)}

	if config.Fargate != nil {
		p.Fargate, err = fargate.New(scope, *config.Fargate)
		problems.NestList("fargate", err)
	}
	p.Interruption, err = sqs.New(scope, config.Queue)
	problems.NestList("queue", err)
	p.Nodes, err = instanceprofile.New(scope, config.Nodes.identity())
	problems.NestList("nodes", err)
	p.Controller, err = iam.NewController(scope, config.Controller, p.targets(config))
	problems.NestList("controller", err)
	p.Access, err = p.newAccess(config.Nodes)
	problems.NestList("nodes", err)
	if len(problems) == 0 {
		p.guardNames(config)
	} else { // The install is built only to find its errors, and needs some record to refer to.
		p.applied = guard.NewApplied(awsscope.Names(scope), nil, nil, config.Install, scope.Namespace)
	}

	set, pins := nodes.NewSet(config.NodePools, config.NodeClasses), awsclass.NewPins(scope)
	built := p.buildNodes(config, set, pins)
	p.objects, p.warnings = built.Objects, append(p.warnings, built.Warnings...)
	if config.Install != nil {
		var warnings check.Problems
		p.install = new(*config.Install)
		p.Install, warnings, err = awschart.New(scope, *config.Install, p.chartWiring())
		problems.Nest("install", err)
		p.warnings.Nest("install", warnings.Err())
	}
	problems.Nest("", built.Problems.Err())
	problems.Nest("", config.validateAcrossParts(scope))
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	p.guardDestroy(set)
	p.checkClusterAtPlan(config, p.guardPools(config, pins))
	return p, nil
}

// targets returns the resources that the controller's policies name.
func (p *Parts) targets(config Config) iam.Targets {
	targets := iam.Targets{EBSKMSKeyARNs: config.Nodes.EBSKMSKeyARNs}
	if p.Nodes != nil {
		roles := []tf.String{p.Nodes.Role.PlannedARN(p.Scope)}
		if p.Nodes.Windows != nil {
			roles = append(roles, p.Nodes.Windows.Role.PlannedARN(p.Scope))
		}
		targets.NodeRoleARNs = tf.ListOf(roles...)
	}
	if p.Interruption != nil {
		targets.QueueARN, targets.QueueKMSKeyARN = p.Interruption.PlannedARN, config.Queue.KMSKeyARN
	}
	return targets
}

// newAccess lets the node roles and the Fargate role join the cluster. Without the node roles it only validates.
func (p *Parts) newAccess(config Nodes) (*awsauth.Access, error) {
	if p.Nodes == nil {
		existing := !config.Role.ARN.IsZero() || (config.Windows != nil && !config.Windows.Role.ARN.IsZero())
		return nil, config.access().Validate(existing)
	}
	roles := awsauth.Roles{Linux: p.Nodes.Role}
	if p.Nodes.Windows != nil {
		roles.Windows = p.Nodes.Windows.Role
	}
	if p.Fargate != nil {
		roles.Fargate = p.Fargate.Role
	}
	return awsauth.New(p.Scope, config.access(), roles)
}

// AddTo implements [tf.Component]. It adds resources and version constraints,
// and leaves the providers and outputs to the stack's owner.
func (p *Parts) AddTo(stack *tf.Stack) { p.outline().AddTo(stack) }

func (p *Parts) addResources(stack *tf.Stack) {
	if p.lookup != nil {
		stack.Include(p.Scope)
		stack.Add(p.lookup)
	}
	stack.Include(p.Controller, p.Interruption, p.Fargate, p.Nodes, p.Access, p.Install, p.applied, p.guards)
	if p.Controller != nil && p.Controller.OIDCProvider != nil && p.oidcGuard != nil {
		stack.Add(p.oidcGuard)
	}
}

// Root returns a complete root module: the parts, their providers and the outputs. With
// Install, write its [tf.Stack.Files] beside it.
func (p *Parts) Root() *tf.Stack { return p.outline().Root() }

// Fragment returns a file to drop into a root module that has a terraform block and
// providers of its own: the parts, and the outputs with the prefix before their names.
func (p *Parts) Fragment() *tf.Stack { return p.outline().Fragment() }

// orZero is for the methods that are called on the nil that a failed [New] returns.
func (p *Parts) orZero() *Parts { return cmp.Or(p, &Parts{}) }

func (p *Parts) outline() kinds.Outline {
	if p == nil || p.Scope.Err() != nil {
		return kinds.Outline{}
	}
	scope := p.Scope
	outline := kinds.Outline{
		Prefix: scope.Prefix, Resources: p.addResources, Provider: p.Provider, Install: p.Install,
		Base: scope.Config.Name.Or(scope.ClusterName), Region: scope.Region, PrefixGuard: p.prefixGuard,
		Release: scope.Release, About: moduleAbout, Variables: p.variables,
		Namespace: scope.Namespace, ServiceAccount: scope.ServiceAccount,
	}
	p.addOutputs(&outline)
	return outline
}
