package iam

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/rules"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// RoleConfig has the user's settings for an IAM role.
type RoleConfig struct {
	// ARN is an existing role to use. No other key of the role may then be set. The role's trust policy and policies
	// stay unchanged, except that the controller's role gets genhcl's policies too.
	ARN tf.String `yaml:"arn" validate:"omitempty,rolearn"`
	// Name overrides the derived name of the role.
	Name tf.String `yaml:"name" validate:"omitempty,rolename"`
	// Path is the IAM path of the role, and of its instance profile. The default is `iam.path`.
	Path string `yaml:"path" validate:"omitempty,rolepath"`
	// Description overrides the role's default description.
	Description string `yaml:"description" validate:"omitempty,roledescription" load:"verbatim"`
	// PermissionsBoundary is the ARN of the role's permissions boundary. The default is `iam.permissionsBoundary`.
	PermissionsBoundary tf.String `yaml:"permissionsBoundary" validate:"omitempty,policyarn"`
	// MaxSessionDuration is the maximum length of a session, in seconds. The default is 3600.
	MaxSessionDuration int `yaml:"maxSessionDuration" validate:"omitempty,min=3600,max=43200"`
	// PolicyARNs are extra managed policies to attach to the role.
	PolicyARNs []tf.String `yaml:"policyArns" validate:"policyarns"`
	// TrustStatements are extra statements for the role's trust policy.
	TrustStatements []Statement `yaml:"trustStatements" validate:"dive"`
	// Tags are extra tags for the role and its instance profile. They override the top-level `tags`.
	Tags tf.Map `yaml:"tags" validate:"tags"`
}

// validate returns all the errors in the config. trustSid is the Sid of genhcl's own trust statement, and policies is
// the number of managed policies that the role would have.
func (c RoleConfig) validate(scope *eks.Scope, trustSid string, policies int) error {
	var problems check.Problems
	if !c.ARN.IsZero() {
		problems.Refuse(map[string]bool{
			"name": !c.Name.IsZero(), "path": c.Path != "", "description": c.Description != "",
			"permissionsBoundary": !c.PermissionsBoundary.IsZero(), "maxSessionDuration": c.MaxSessionDuration != 0,
			"policyArns": len(c.PolicyARNs) > 0, "trustStatements": len(c.TrustStatements) > 0,
			"tags": !c.Tags.IsEmpty(),
		}, "is for a new role, but arn names an existing one; remove one")
	}
	problems.Nest("", check.Struct(c).Err())
	location := awsscope.Location(scope)
	problems.Nest("arn", location.Check(c.ARN))
	problems.Nest("permissionsBoundary", location.Check(c.PermissionsBoundary))
	problems.Nest("policyArns", check.Each(c.PolicyARNs, location.Check))
	problems.Nest("trustStatements", trustPolicy.validate(c.TrustStatements, location.Partition, trustSid))
	problems.Nest("tags", rules.TagsFit(c.Tags, scope.Config.Provider.DefaultTags, scope.Config.Tags))

	quota := cmp.Or(scope.Config.IAM.MaxAttachedPolicies, facts.MaxAttachedPolicies)
	if policies > quota {
		problems.Addf("policyArns", "the role would have %d managed policies including genhcl's own, IAM allows %d; "+
			"merge some of your policies, or set iam.maxAttachedPolicies if the account has a higher quota",
			policies, quota)
	}
	return problems.Err()
}
