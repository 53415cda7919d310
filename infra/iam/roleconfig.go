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

// RoleConfig holds the settings that every role takes.
type RoleConfig struct {
	// ARN is an existing role to use, in place of all the other settings. Its trust
	// and policies stay as they are, except that the controller's gains ours.
	ARN tf.String `yaml:"arn" validate:"omitempty,rolearn"`
	// Name replaces the derived name.
	Name tf.String `yaml:"name" validate:"omitempty,rolename"`
	// Path is the IAM path of the role, and of its instance profile. The default is `iam.path`.
	Path string `yaml:"path" validate:"omitempty,rolepath"`
	// Description replaces genhcl's description.
	Description string `yaml:"description" validate:"omitempty,roledescription" load:"verbatim"`
	// PermissionsBoundary is the ARN of a policy. The default is `iam.permissionsBoundary`.
	PermissionsBoundary tf.String `yaml:"permissionsBoundary" validate:"omitempty,policyarn"`
	// MaxSessionDuration is the longest session, in seconds. The default is 3600.
	MaxSessionDuration int `yaml:"maxSessionDuration" validate:"omitempty,min=3600,max=43200"`
	// PolicyARNs are further managed policies to attach.
	PolicyARNs []tf.String `yaml:"policyArns" validate:"policyarns"`
	// TrustStatements are further statements for the trust policy.
	TrustStatements []Statement `yaml:"trustStatements" validate:"dive"`
	// Tags are laid over the common tags, for the role and its instance profile.
	Tags tf.Map `yaml:"tags" validate:"tags"`
}

// validate reports every error in the config. Of spec it reads the policies and
// the trust's Sid.
func (c RoleConfig) validate(scope *eks.Scope, spec RoleSpec) error {
	var problems check.Problems
	if !c.ARN.IsZero() {
		problems.Refuse(c.settings(), "is for a new role, but arn names an existing one; remove one")
	}
	problems.Nest("", check.Struct(c).Err())
	home := awsscope.Home(scope)
	problems.Nest("arn", home.Check(c.ARN))
	problems.Nest("permissionsBoundary", home.Check(c.PermissionsBoundary))
	problems.Nest("policyArns", check.Each(c.PolicyARNs, home.Check))
	problems.Nest("trustStatements", trustPolicy.check(c.TrustStatements, home.Partition, spec.Trust.Sid))
	problems.Nest("tags", rules.TagsFit(c.Tags, scope.Config.Provider.DefaultTags, scope.Config.Tags))

	quota := cmp.Or(scope.Config.IAM.MaxAttachedPolicies, facts.MaxAttachedPolicies)
	if total := spec.ownPolicies + len(spec.attachments(c, tf.String{})); total > quota {
		problems.Addf("policyArns", "the role would have %d managed policies with genhcl's own, IAM allows %d; "+
			"merge some, or if the account's quota has been raised, set iam.maxAttachedPolicies", total, quota)
	}
	return problems.Err()
}

// settings says, by key, which of a new role's settings are given.
func (c RoleConfig) settings() map[string]bool {
	return map[string]bool{
		"name": !c.Name.IsZero(), "path": c.Path != "", "description": c.Description != "",
		"permissionsBoundary": !c.PermissionsBoundary.IsZero(), "maxSessionDuration": c.MaxSessionDuration != 0,
		"policyArns": len(c.PolicyARNs) > 0, "trustStatements": len(c.TrustStatements) > 0, "tags": !c.Tags.IsEmpty(),
	}
}
