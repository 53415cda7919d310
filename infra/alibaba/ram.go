package alibaba

import (
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Role is an alicloud_ram_role.
type Role struct {
	tf.Meta
	Name        tf.String `tf:"role_name"`
	Description string    `tf:"description"`
	Trust       tf.Value  `tf:"assume_role_policy_document"`
	Tags        tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Role) TerraformType() string { return "alicloud_ram_role" }

// ARN returns a reference to the role's ARN.
func (r *Role) ARN() tf.String { return tf.Ref(r, "arn") }

// NameRef returns a reference to the role's name. A resource that uses the reference is created after the role.
func (r *Role) NameRef() tf.String { return tf.Ref(r, "role_name") }

// Policy is an alicloud_ram_policy.
type Policy struct {
	tf.Meta
	Name        tf.String `tf:"policy_name"`
	Description string    `tf:"description"`
	Document    tf.Value  `tf:"policy_document"`
	// Rotation says which version to delete when the policy changes, since RAM keeps at most five versions of a policy.
	Rotation string `tf:"rotate_strategy"`
	Tags     tf.Map `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Policy) TerraformType() string { return "alicloud_ram_policy" }

// RoleAttachment is an alicloud_ram_role_policy_attachment.
type RoleAttachment struct {
	tf.Meta
	Role       tf.String `tf:"role_name"`
	Policy     tf.String `tf:"policy_name"`
	PolicyType string    `tf:"policy_type"`
}

// TerraformType implements [tf.Resource].
func (*RoleAttachment) TerraformType() string { return "alicloud_ram_role_policy_attachment" }

// UserAttachment is an alicloud_ram_user_policy_attachment.
type UserAttachment struct {
	tf.Meta
	User       tf.String `tf:"user_name"`
	Policy     tf.String `tf:"policy_name"`
	PolicyType string    `tf:"policy_type"`
}

// TerraformType implements [tf.Resource].
func (*UserAttachment) TerraformType() string { return "alicloud_ram_user_policy_attachment" }

// Controller is the RAM policy of Karpenter's pods, and the role or user that the policy is attached to.
type Controller struct {
	Policy *Policy
	// Role and RoleAttachment are nil if the config uses an access key.
	Role           *Role
	RoleAttachment *RoleAttachment
	// UserAttachment is nil unless the config sets controller.accessKey.user.
	UserAttachment *UserAttachment
}

const maxRoleName, maxPolicyName, customPolicy = 64, 128, "Custom"

func (s scope) roleName() tf.String {
	return s.Controller.Role.Name.Or(s.derivedName("role", maxRoleName))
}

// roleARN builds the role's ARN from its name and the account in the OIDC provider's ARN. A reference to the role would
// leave the chart's values unknown until apply.
func (s scope) roleARN() tf.String {
	const accountIndex = 3
	account := tf.Call("element", tf.Call("split", tf.Text(":"), s.Cluster.OIDCProviderARN), tf.Number(accountIndex))
	parts := strings.Split(s.Cluster.OIDCProviderARN.String(), ":")
	if !s.Cluster.OIDCProviderARN.IsExpression() && len(parts) > accountIndex {
		account = tf.Text(parts[accountIndex])
	}
	return tf.Format("acs:ram::%s:role/%s", account, s.roleName())
}

func (s scope) controller() *Controller {
	meta := s.Meta("controller")
	c := &Controller{Policy: &Policy{
		Meta: meta, Name: s.derivedName("policy", maxPolicyName), Description: "What Karpenter's controller calls",
		Document: tf.JSON(permissions()), Rotation: "DeleteOldestNonDefaultVersionWhenLimitExceeded",
		Tags: s.Names.Tags(tf.Merge(s.Tags)),
	}}
	c.Policy.Comment = "Every call that the controller makes."
	policy := tf.Ref(c.Policy, "policy_name")
	switch key := s.Controller.AccessKey; {
	case key == nil:
		c.Role = &Role{
			Meta: meta, Name: s.roleName(), Description: "Karpenter's controller", Tags: c.Policy.Tags,
			Trust: tf.JSON(trustPolicy(s.Cluster, naming.Subject(s.Namespace, s.ServiceAccount))),
		}
		c.Role.Comment = "The controller's role, which Karpenter's service account assumes through RRSA."
		c.RoleAttachment = &RoleAttachment{Meta: meta, Role: c.Role.NameRef(), Policy: policy, PolicyType: customPolicy}
	case !key.User.IsZero():
		c.UserAttachment = &UserAttachment{Meta: meta, User: key.User, Policy: policy, PolicyType: customPolicy}
		c.UserAttachment.Comment = "Attaches the policy to the RAM user who owns the controller's access key."
	}
	return c
}

// AddTo implements [tf.Component].
func (c *Controller) AddTo(stack *tf.Stack) {
	if c == nil {
		return
	}
	stack.RequireTerraform(kinds.TerraformVersions)
	stack.RequireProvider(tf.Requirement{Name: providerName, Source: "aliyun/alicloud", Version: ">= 1.252, < 2.0"})
	stack.Add(c.Policy)
	if c.Role != nil {
		stack.Add(c.Role, c.RoleAttachment)
	}
	if c.UserAttachment != nil {
		stack.Add(c.UserAttachment)
	}
}

// addGuards adds the guards that stop a plan from renaming or removing what the running controller depends on, such as
// its policy and its role.
func (s scope) addGuards(c *Controller) {
	names := tf.Object{}.With("cluster", s.Cluster.ID).With("policy", c.Policy.Name)
	if c.Role != nil {
		names = names.With("controller role", s.roleARN())
	}
	if c.UserAttachment != nil {
		names = names.With("RAM user", c.UserAttachment.User)
	}
	const consequence = ", so the running controller would lose its permissions."
	s.Guard(tf.Format("%s/%s", s.Cluster.ID, s.Name), names, []guard.Part{
		{
			Key: "controller role", Present: c.Role != nil,
			Loss: "The config now has an access key in place of the role" + consequence,
		},
		{
			Key: "RAM user", Present: c.UserAttachment != nil,
			Loss: "The config no longer has controller.accessKey.user" + consequence,
		},
	})
}

// derivedName returns the name of the controller's resource of a kind, such as "role".
func (s scope) derivedName(kind string, maxLength int) tf.String {
	return s.Names.Derived("controller", kind, s.Names.Name("controller", maxLength))
}
