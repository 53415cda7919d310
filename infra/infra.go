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
	"github.com/genhcl/genhcl/internal/kube"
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
	objects     []kube.Object
	install     *chart.Config
	lookup      *eks.Lookup // nil if the cluster is not looked up
	warnings    check.Problems
	prefixGuard *tf.Trigger
	applied     *guard.Applied
	guards      guard.List
	oidcGuard   *tf.Trigger // nil unless the OIDC provider is created
}

// New checks config and builds its parts. Mistakes in config come all at once,
// as a [problem.List]. Show the user [Parts.Warnings].
func New(config Config) (*Parts, error) {
	var problems check.Problems
	scope, err := eks.NewScope(config.shared())
	problems.Nest("", err)
	across := config.acrossParts()
	if err == nil && across == nil {
		var parts *Parts
		if parts, err = build(scope, config); err == nil {
			return parts, nil
		}
	}
	problems.Nest("", config.withinParts())
	problems.Nest("", across)
	problems.Nest("", err)
	return nil, problems.Err()
}

// build stops at a part that others need. Each part checks its own config.
func build(scope *eks.Scope, config Config) (*Parts, error) {
	var (
		p        = &Parts{Scope: scope, Provider: scope.Provider(), warnings: config.warnings(scope)}
		problems check.Problems
		err      error
	)
	p.Nodes, err = instanceprofile.New(scope, config.Nodes.identity())
	problems.Nest("nodes", err)
	p.Interruption, err = sqs.New(scope, config.Queue)
	problems.Nest("queue", err)
	if config.Fargate != nil {
		p.Fargate, err = fargate.New(scope, *config.Fargate)
		problems.Nest("fargate", err)
	}
	if p.Nodes == nil {
		return nil, problems.Err()
	}

	roles := awsauth.Roles{Linux: p.Nodes.Role}
	targets := iam.Targets{
		NodeRoleARNs:  tf.ListOf(roles.Linux.PlannedARN(scope)),
		EBSKMSKeyARNs: config.Nodes.EBSKMSKeyARNs,
	}
	if p.Nodes.Windows != nil {
		roles.Windows = p.Nodes.Windows.Role
		targets.NodeRoleARNs = tf.ConcatLists(targets.NodeRoleARNs, tf.ListOf(roles.Windows.PlannedARN(scope)))
	}
	if p.Fargate != nil {
		roles.Fargate = p.Fargate.Role
	}
	if p.Interruption != nil {
		targets.QueueARN, targets.QueueKMSKeyARN = p.Interruption.PlannedARN, config.Queue.KMSKeyARN
	}
	p.Controller, err = iam.NewController(scope, config.Controller, targets)
	problems.Nest("controller", err)
	p.Access, err = awsauth.New(scope, config.Nodes.access(), roles)
	problems.Nest("nodes", err)

	if len(problems) == 0 {
		p.applied = p.newApplied(config.Install)
		p.prefixGuard = guard.Prefix(scope.Prefix, tf.Format("%s/%s/%s/%s",
			tf.Text(config.Provider.Alias), scope.Region, config.Name.Or(scope.ClusterName), config.Controller.Role.Name.Or(tf.Text(""))).String())
	} else { // a part is missing, and the install is built only to find its mistakes too
		p.applied = guard.NewApplied(awsscope.Names(scope), nil, nil, config.Install, scope.Namespace)
	}

	var warnings check.Problems
	pins := awsclass.NewPins(scope)
	p.objects, warnings, err = config.objects(scope, p.Nodes, pins)
	problems.Nest("", err)
	p.warnings = append(p.warnings, warnings...)
	if config.Install != nil {
		p.install = new(*config.Install)
		p.Install, warnings, err = awschart.New(scope, *config.Install, p.chartWiring())
		problems.Nest("install", err)
		p.warnings.Nest("install", warnings.Err())
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	p.guardDestroy(config)
	p.checkClusterAtPlan(config, p.guardPools(config, pins))
	return p, nil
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
	}
	p.addOutputs(&outline)
	return outline
}
