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

// Targets are the resources to which the controller's policies grant access. The first plan can show a policy only if
// these ARNs are known at plan: see [Role.PlannedARN].
type Targets struct {
	// NodeRoleARNs are the roles that the controller may pass to instances.
	NodeRoleARNs tf.List
	// LongestNodeRoleARNs is optional, and is used in place of NodeRoleARNs to check the size of the policies. See
	// [Role.LongestARN].
	LongestNodeRoleARNs tf.List
	// QueueARN is the interruption queue. If it is unset, the controller gets no SQS permissions.
	QueueARN tf.String
	// QueueKMSKeyARN is the customer managed key that encrypts the queue, if there is such a key.
	QueueKMSKeyARN tf.String
	// EBSKMSKeyARNs are the customer managed keys that encrypt the nodes' volumes.
	EBSKMSKeyARNs tf.List
}

// Controller is the IAM role of Karpenter's controller, with the permissions that its release needs.
type Controller struct {
	// OIDCProvider is nil unless cluster.createOidcProvider is true.
	OIDCProvider *OIDCProvider
	Role         *Role
	// Policies are the managed policies. With [Inline] there are none, and the policies are in Role.InlinePolicies.
	Policies []*Policy
	// Association is nil unless the identity is [PodIdentity].
	Association *Association

	scope        *eks.Scope
	readsCluster bool
}

// NewController validates config, and returns the role that Karpenter's service account assumes, with its policies.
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
	usesIssuer := createProvider || (config.Identity != PodIdentity && !role.Exists())
	c := &Controller{Role: role, scope: scope, readsCluster: lookedUp && usesIssuer}
	if createProvider {
		c.OIDCProvider = newOIDCProvider(scope, issuer)
		role.DependsOn = []tf.Resource{c.OIDCProvider}
	}
	if config.Identity == PodIdentity {
		c.Association = newAssociation(scope, role)
	}
	var earlierPolicies []*tf.Meta
	for _, p := range policies {
		meta, attachment := c.addPolicy(config, p)
		if p.name == upgradeGroup.name {
			// Attach the upgrade policy first, so that the role keeps the old release's permissions while Terraform
			// removes those permissions from the other policies.
			for _, earlier := range earlierPolicies {
				earlier.DependsOn = []tf.Resource{attachment}
			}
		}
		earlierPolicies = append(earlierPolicies, meta)
	}
	return c, nil
}

// addPolicy adds a managed or inline policy to the role. It returns the Meta of the policy's resource, and the resource
// that attaches the policy to the role. For an inline policy these are the same resource.
func (c *Controller) addPolicy(config ControllerConfig, p groupPolicy) (policyMeta *tf.Meta, attachment tf.Resource) {
	const field = "controller.policyNamePrefix"
	scope, role := c.scope, c.Role
	name := awsscope.NameWithPrefix(scope, config.PolicyNamePrefix, p.name, p.purpose(), "policy", facts.MaxPolicyName)
	if config.Policy == Inline {
		role.Embed(scope, p.purpose(), name, p.document)
		inline := role.InlinePolicies[len(role.InlinePolicies)-1]
		if role.Exists() { // only an existing role can be shared with another cluster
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

// Permissions returns the statements of all the controller's policies as one document, which may be too large for one
// managed policy. If a Sid occurs more than once, a number is appended to each repeated Sid.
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
	for _, policy := range c.Policies {
		stack.Add(policy)
	}
	stack.Include(c.Role)
	if c.Association != nil {
		stack.Add(c.Association)
	}
}
