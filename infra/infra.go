// Package infra composes everything that Karpenter needs from AWS for one EKS
// cluster. [New] turns a [Config] into [Parts], which join a [tf.Stack].
//
// Nothing here reads a file, the network or the clock: the same Config gives the
// same bytes.
package infra

import (
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/tf"
)

// Parts holds the typed resources for one cluster. Their fields may be adjusted
// until the stack is written, but set names in the [Config], since policies spell
// them out. A part set to nil before it joins a stack is left out.
type Parts struct {
	Scope      *eks.Scope
	Controller *iam.Controller
	// Interruption is nil if the queue is turned off.
	Interruption *sqs.Interruption
	// Fargate is nil unless the config asks for it.
	Fargate *fargate.Fargate
	Nodes   *instanceprofile.Nodes
	Access  *awsauth.Access
}

// New checks config and builds its parts. Mistakes in config come all at once,
// as [Problems]. Show the user [Parts.Warnings].
func New(config Config) (*Parts, error) {
	scope, err := config.check()
	if err != nil {
		return nil, err
	}
	p := &Parts{Scope: scope}

	if p.Nodes, err = instanceprofile.New(scope, config.Nodes.identity()); err != nil {
		return nil, err
	}
	targets := iam.Targets{NodeRoleARN: p.Nodes.Role.PlannedARN(scope)}

	if p.Interruption, err = sqs.New(scope, config.Queue); err != nil {
		return nil, err
	}
	if p.Interruption != nil {
		targets.QueueARN = p.Interruption.PlannedARN
	}

	if p.Controller, err = iam.NewController(scope, config.Controller, targets); err != nil {
		return nil, err
	}

	var fargateRole *iam.Role
	if config.Fargate != nil {
		if p.Fargate, err = fargate.New(scope, *config.Fargate); err != nil {
			return nil, err
		}
		fargateRole = p.Fargate.Role
	}

	if p.Access, err = awsauth.New(scope, config.Nodes.access(), p.Nodes.Role, fargateRole); err != nil {
		return nil, err
	}
	return p, nil
}

// AddTo implements [tf.Component]. It adds resources and version constraints,
// and leaves the provider and outputs to the stack's owner.
func (p *Parts) AddTo(stack *tf.Stack) {
	stack.Include(p.Controller, p.Interruption, p.Fargate, p.Nodes, p.Access)
}

// Root returns a complete root module: the parts, a provider and the outputs.
func (p *Parts) Root() *tf.Stack {
	stack := tf.NewStack()
	stack.Provider(p.Scope.Provider())
	stack.Include(p)
	p.addOutputs(stack)
	return stack
}
