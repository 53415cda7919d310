// Package infra builds everything that Karpenter needs on one EKS cluster, from its IAM role to its node pools. Start
// at [New], which turns a [Config] into [Parts]. Then call [Parts.Root], or add the parts to your own [tf.Stack].
//
// Nothing here reads a file, the network or the clock, so the same Config always gives the same output.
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
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// Parts contains the typed resources for one cluster. You may change their fields until the stack is written. Set names
// only in the [Config], because the policies contain copies of the names.
//
// If you set a part, such as Interruption, to nil before you add the parts to a stack, that part is left out. The other
// parts still refer to its resources by name, so those resources must exist. To run without a part, turn it off in the
// Config.
type Parts struct {
	Scope      *eks.Scope
	Controller *iam.Controller
	// Interruption is nil if the queue is turned off.
	Interruption *sqs.Interruption
	// Fargate is nil unless Config.Fargate is set.
	Fargate *fargate.Fargate
	Nodes   *instanceprofile.Nodes
	Access  *awsauth.Access
	// Install is nil unless Config.Install is set.
	Install *chart.Install
	// Provider is the AWS provider. [Parts.AddTo] does not add it, so add it yourself to your own stack.
	Provider *eks.Provider

	config      Config
	variables   []tf.Variable
	objects     []nodes.Object
	pools       []nodes.Pool
	overlays    []nodes.Overlay
	install     *chart.Config
	lookup      *eks.Lookup // nil if the cluster is not looked up
	warnings    check.Problems
	prefixGuard *tf.Trigger
	applied     *guard.Record
	guards      guard.List
	oidcGuard   *tf.Trigger // nil unless the OIDC provider is created

	usesDefaultFamily bool // whether a class leaves its AMI family to the release
}

// New validates config and builds its parts. It returns all the errors in config at once, as a [problem.List]. If it
// succeeds, show the user [Parts.Warnings].
func New(config Config) (*Parts, error) { return build(config, kinds.Variables{}) }

// build creates the scope, and then calls each part's constructor, which validates that part's section of the config.
// After an error it continues, to find the other errors. A part whose dependency has failed is validated but not built.
func build(config Config, module kinds.Variables) (*Parts, error) {
	var problems check.Problems
	scope, err := eks.NewScope(config.scopeConfig())
	problems.Nest("", err)
	p := &Parts{Scope: scope, Provider: scope.Provider(), warnings: config.warnings(scope)}
	p.config = config

	if config.Fargate != nil {
		p.Fargate, err = fargate.New(scope, *config.Fargate)
		problems.NestList("fargate", err)
	}
	var queueErr, nodesErr error
	p.Interruption, queueErr = sqs.New(scope, config.Queue)
	p.Nodes, nodesErr = instanceprofile.New(scope, config.Nodes.identityConfig())
	p.Controller, err = iam.NewController(scope, config.Controller, p.targets(config))
	problems.NestList("controller", err) // the controller is built last, but comes first in the config
	problems.NestList("queue", queueErr)
	problems.NestList("nodes", nodesErr)
	p.Access, err = p.newAccess(config.Nodes)
	problems.NestList("nodes", err)
	if len(problems) == 0 {
		p.guardNames(config)
	} else {
		// The Helm releases are still built, to find the errors in config.Install, and they refer to this guard.
		p.applied = guard.NewRecord(awsscope.Names(scope), nil, nil, config.Install, scope.Namespace)
	}

	set, pins := nodes.NewSet(config.NodePools, config.NodeClasses), awsclass.NewPins(scope)
	set.Overlays = config.NodeOverlays
	built := p.buildNodes(config, set, pins)
	p.overlays = built.Overlays
	p.objects, p.pools, p.warnings = built.Objects, built.Pools, append(p.warnings, built.Warnings...)
	if config.Install != nil {
		var warnings check.Problems
		p.install = new(*config.Install)
		p.Install, warnings, err = awschart.New(scope, *config.Install, p.chartWiring())
		problems.Nest("install", err)
		p.warnings.Nest("install", warnings.Err())
	}
	problems.Nest("", built.Problems.Err())
	problems.Nest("", config.validateAcrossParts(scope))
	target := kinds.Target{
		Release: scope.Release, ClassFields: releases.ClassFields, Install: config.Install,
		Objects: built.Objects, ClassRules: &releases.EC2ClassDrift,
	}
	p.variables = kinds.Declare(config, module, config.Variables, target, &problems, &p.warnings)
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	p.guardDestroy(set)
	p.checkClusterAtPlan(config, p.guardPools(config, pins))
	return p, nil
}

// targets returns the resources to which the controller's policies grant access.
func (p *Parts) targets(config Config) iam.Targets {
	targets := iam.Targets{EBSKMSKeyARNs: config.Nodes.EBSKMSKeyARNs}
	var roles, longest []tf.String
	for _, identity := range p.Nodes.All() {
		arn := identity.Role.PlannedARN(p.Scope)
		roles = append(roles, arn)
		if arn.IsExpression() {
			arn = identity.Role.LongestARN()
		}
		longest = append(longest, arn)
	}
	targets.NodeRoleARNs = tf.ListOf(roles...)
	if len(config.Nodes.Roles) > 0 { // counted with IAM's longest path, only a handful would fit in a policy
		targets.LongestNodeRoleARNs = tf.ListOf(longest...)
	}
	if p.Interruption != nil {
		targets.QueueARN, targets.QueueKMSKeyARN = p.Interruption.PlannedARN, config.Queue.KMSKeyARN
	}
	return targets
}

// newAccess builds the part that lets the node roles and the Fargate role join the cluster. If the node roles failed to
// build, it only validates the config.
func (p *Parts) newAccess(config Nodes) (*awsauth.Access, error) {
	if p.Nodes == nil {
		existing := !config.Role.ARN.IsZero() || (config.Windows != nil && !config.Windows.Role.ARN.IsZero())
		return nil, config.accessConfig().Validate(existing)
	}
	roles := awsauth.Roles{Linux: p.Nodes.Role}
	for _, identity := range p.Nodes.All()[1:] {
		if identity.Key == "" {
			roles.Windows = identity.Role
			continue
		}
		roles.Further = append(roles.Further, awsauth.FurtherRole{
			Key: identity.Key, Role: identity.Role, Windows: identity.OS == instanceprofile.Windows,
		})
	}
	if p.Fargate != nil {
		roles.Fargate = p.Fargate.Role
	}
	return awsauth.New(p.Scope, config.accessConfig(), roles)
}

// AddTo implements [tf.Component]. It adds the resources and version constraints, but no providers or outputs.
func (p *Parts) AddTo(stack *tf.Stack) { p.outline().AddTo(stack) }

func (p *Parts) addResources(stack *tf.Stack) {
	stack.Include(p.Scope)
	if p.lookup != nil {
		stack.Add(p.lookup)
	}
	stack.Heading("The controller's permissions")
	stack.Include(p.Controller)
	stack.Heading("The interruption queue, and the events that feed it")
	stack.Include(p.Interruption)
	stack.Heading("Fargate, for the controller's pods")
	stack.Include(p.Fargate)
	stack.Heading("The nodes' permissions")
	stack.Include(p.Nodes, p.Access, p.Install, p.applied, p.guards)
	if p.Controller != nil && p.Controller.OIDCProvider != nil && p.oidcGuard != nil {
		stack.Add(p.oidcGuard)
	}
}

// Root returns a complete root module: the parts, their providers and the outputs. If Config.Install is set, also write
// the stack's [tf.Stack.Files] into the same folder.
func (p *Parts) Root() *tf.Stack { return p.outline().Root() }

// Fragment returns a stack to write as one file of an existing root module, which has its own terraform block and
// providers. The stack contains the parts and the outputs. Each output's name starts with the prefix.
func (p *Parts) Fragment() *tf.Stack { return p.outline().Fragment() }

// orZero returns p, or empty Parts if p is nil, so that methods do not panic on the nil that a failed [New] returns.
func (p *Parts) orZero() *Parts { return cmp.Or(p, &Parts{}) }

// outline returns what package kinds needs to make a root module, a fragment or a module from the parts.
func (p *Parts) outline() kinds.Outline {
	if p == nil || p.Scope.Err() != nil {
		return kinds.Outline{}
	}
	scope := p.Scope
	outline := kinds.Outline{
		Prefix: scope.Prefix, Resources: p.addResources, Provider: p.Provider, Install: p.Install,
		Base: scope.Config.Name.Or(scope.ClusterName), Region: scope.Region, PrefixGuard: p.prefixGuard,
		Release: scope.Release, Variables: p.variables,
		Namespace: scope.Namespace, ServiceAccount: scope.ServiceAccount,
	}
	p.addOutputs(&outline)
	return outline
}
