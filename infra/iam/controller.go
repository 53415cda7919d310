package iam

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Targets are the resources that the controller's permissions name. A policy is
// readable in the first plan only if these are: see [Role.PlannedARN].
type Targets struct {
	// NodeRoleARNs are the roles that the controller may give to instances.
	NodeRoleARNs tf.List
	// QueueARN is the interruption queue. Unset, nothing in SQS is granted.
	QueueARN tf.String
	// QueueKMSKeyARN is the customer key that encrypts the queue, if one does.
	QueueKMSKeyARN tf.String
	// EBSKMSKeyARNs are the customer keys that encrypt the nodes' volumes.
	EBSKMSKeyARNs tf.List
}

// Controller is the controller's role, with its release's permissions.
type Controller struct {
	// OIDCProvider is nil unless the config asks for one to be created.
	OIDCProvider *OIDCProvider
	Role         *Role
	// Policies is empty if the policies are inline, and so the role's.
	Policies []*Policy
	// Association is nil unless the identity is [PodIdentity].
	Association *Association

	scope        *eks.Scope
	readsCluster bool
}

// NewController returns the role that Karpenter's service account assumes, and its policies.
func NewController(scope *eks.Scope, config ControllerConfig, targets Targets) (*Controller, error) {
	if scope == nil {
		return nil, scope.Err()
	}

	issuer, lookedUp := scope.Issuer()
	var problems check.Problems
	role, err := NewRole(scope, config.roleSpec(scope), config.Role)
	problems.NestList("role", err)
	problems.Nest("", config.validate(scope))
	if err := cmp.Or(problems.Err(), scope.Err()); err != nil {
		return nil, err
	}
	if targets.NodeRoleARNs.IsEmpty() {
		return nil, errors.New("the controller needs Targets.NodeRoleARNs: the roles that it gives to nodes")
	}
	policies, err := config.policies(scope, targets)
	if err != nil {
		return nil, err
	}
	role.Comment = "The controller's role, with the permissions of Karpenter " + scope.Release.Minor() + "."

	createProvider := scope.Config.Cluster.CreateOIDCProvider
	c := &Controller{Role: role, scope: scope, readsCluster: lookedUp && (createProvider || (config.Identity != PodIdentity && !role.Exists()))}
	if createProvider {
		c.OIDCProvider = newOIDCProvider(scope, issuer)
		role.DependsOn = []tf.Resource{c.OIDCProvider}
	}
	if config.Identity == PodIdentity {
		c.Association = newAssociation(scope, role)
	}
	var own []*tf.Meta // of the policies so far
	for _, p := range policies {
		meta, given := c.give(config, p)
		if p.name == upgradeGroup.name {
			// The release's policies give up the old grants only once the role holds them here.
			for _, earlier := range own {
				earlier.DependsOn = []tf.Resource{given}
			}
		}
		own = append(own, meta)
	}
	return c, nil
}

// give adds a policy to the role. It returns the resource that holds the text, and the one
// after which the role has it.
func (c *Controller) give(config ControllerConfig, p filled) (text *tf.Meta, given tf.Resource) {
	const field = "controller.policyNamePrefix"
	scope, role := c.scope, c.Role
	name := awsscope.NameAfter(scope, config.PolicyNamePrefix, p.name, p.purpose(), facts.MaxPolicyName)
	if config.Policy == Inline {
		role.Embed(scope, p.purpose(), name, p.document)
		inline := role.InlinePolicies[len(role.InlinePolicies)-1]
		if role.Exists() { // a new role is this cluster's alone
			inline.Unique = awsscope.IAMName(scope, "inline policy", config.PolicyNamePrefix, field)
			inline.Unique.Within = role.Name
		}
		return &inline.Meta, inline
	}
	policy := &Policy{
		Meta: scope.Meta(p.purpose()), Name: name, Path: scope.Config.IAM.Path,
		Description: p.description, Document: p.document, Tags: scope.Tags(),
	}
	policy.Unique = awsscope.IAMName(scope, "policy", config.PolicyNamePrefix, field)
	c.Policies = append(c.Policies, policy)
	role.Attach(scope, p.purpose(), policy.ARN())
	return &policy.Meta, role.Attachments[len(role.Attachments)-1]
}

// Permissions returns the statements of all the policies as one document, which
// may be too large for one managed policy. A Sid that two policies use gets a number.
func (c *Controller) Permissions() Document {
	if c == nil {
		return Document{}
	}
	var all []Statement
	for _, policy := range c.Policies {
		if policy != nil {
			all = append(all, policy.Document.Statements...)
		}
	}
	for _, policy := range cmp.Or(c.Role, &Role{}).InlinePolicies {
		if policy != nil {
			all = append(all, policy.Document.Statements...)
		}
	}
	for i, statement := range all {
		taken := func(earlier Statement) bool { return earlier.Sid == all[i].Sid }
		for n := 2; statement.Sid != "" && slices.ContainsFunc(all[:i], taken); n++ {
			all[i].Sid = fmt.Sprint(statement.Sid, n)
		}
	}
	return Document{Statements: all}
}

// AddTo implements [tf.Component].
func (c *Controller) AddTo(stack *tf.Stack) {
	if c == nil {
		return
	}
	stack.Include(c.scope)
	if c.readsCluster {
		stack.Add(c.scope.Lookup())
	}
	if c.OIDCProvider != nil {
		stack.Add(c.OIDCProvider)
	}
	stack.Include(c.Role)
	for _, policy := range c.Policies {
		stack.Add(policy)
	}
	if c.Association != nil {
		stack.Add(c.Association)
	}
}
