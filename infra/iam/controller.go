package iam

import (
	"errors"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// ControllerConfig configures the role that Karpenter's pods assume.
type ControllerConfig struct {
	Role RoleConfig `yaml:"role"`
}

// Validate reports every mistake in the config.
func (c ControllerConfig) Validate() error { return check.Struct(c).Err() }

// Targets are the resources that the controller's permissions name. A policy is
// readable in the first plan only if these are: see [Role.PlannedARN].
type Targets struct {
	// NodeRoleARN is the one role that the controller may give to instances.
	NodeRoleARN tf.String
	// QueueARN is the interruption queue. Unset, nothing in SQS is granted.
	QueueARN tf.String
}

// Controller is the controller's role, with its release's permissions.
type Controller struct {
	// OIDCProvider is nil unless the config asks for one to be created.
	OIDCProvider *OIDCProvider
	Role         *Role
	Policies     []*Policy
	Attachments  []*Attachment

	scope  *eks.Scope
	lookup tf.Resource // of the issuer; nil if that was given
}

// NewController returns the role that Karpenter's service account assumes
// through IRSA, and its policies.
func NewController(scope *eks.Scope, config ControllerConfig, targets Targets) (*Controller, error) {
	if err := errors.Join(scope.Err(), config.Validate()); err != nil {
		return nil, err
	}
	if targets.NodeRoleARN.IsZero() {
		return nil, errors.New("the controller needs Targets.NodeRoleARN: the role that it gives to nodes")
	}
	issuer, lookup := scope.Issuer()
	role, err := NewRole(scope, "controller", config.Role, serviceAccountTrust(scope, issuer))
	if err != nil {
		return nil, err
	}
	c := &Controller{Role: role, scope: scope, lookup: lookup}
	c.Role.Description = "Karpenter's controller"
	c.Role.Comment = "The controller's role, with the permissions of Karpenter " + scope.Release.Minor() + "."
	if scope.Cluster.CreateOIDCProvider {
		c.OIDCProvider = newOIDCProvider(scope, issuer, lookup != nil)
		c.Role.DependsOn = []tf.Resource{c.OIDCProvider}
	}

	for _, g := range groups {
		policy, err := g.policy(scope, targets)
		if err != nil {
			return nil, err
		}
		c.Policies = append(c.Policies, policy)
		c.Attachments = append(c.Attachments, role.attach(scope.Meta(g.purpose), policy.ARN()))
	}
	return c, nil
}

// Permissions returns the statements of all the policies as one document, which
// may be too large for one managed policy.
func (c *Controller) Permissions() Document {
	var all Document
	for _, policy := range c.Policies {
		all.Statements = append(all.Statements, policy.Document.Statements...)
	}
	return all
}

// AddTo implements [tf.Component].
func (c *Controller) AddTo(stack *tf.Stack) {
	stack.Include(c.scope)
	if c.lookup != nil {
		stack.Add(c.lookup)
	}
	if c.OIDCProvider != nil {
		stack.Add(c.OIDCProvider)
	}
	stack.Add(c.Role)
	for _, policy := range c.Policies {
		stack.Add(policy)
	}
	for _, attachment := range c.Attachments {
		stack.Add(attachment)
	}
}
