package iam

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Attachment is an aws_iam_role_policy_attachment.
type Attachment struct {
	tf.Meta
	Role      tf.String `tf:"role"`
	PolicyARN tf.String `tf:"policy_arn"`
}

// TerraformType implements [tf.Resource].
func (*Attachment) TerraformType() string { return "aws_iam_role_policy_attachment" }

// Attach attaches a managed policy to the role. purpose becomes part of the attachment's Terraform address.
func (r *Role) Attach(scope *eks.Scope, purpose string, policyARN tf.String) {
	if r == nil {
		return
	}
	attachment := &Attachment{Meta: r.dependentMeta(scope, purpose), Role: r.NameRef(), PolicyARN: policyARN}
	r.Attachments = append(r.Attachments, attachment)
}

// InlinePolicy is an aws_iam_role_policy.
type InlinePolicy struct {
	tf.Meta
	Name     tf.String `tf:"name"`
	Role     tf.String `tf:"role"`
	Document Document  `tf:"policy"`
}

// TerraformType implements [tf.Resource].
func (*InlinePolicy) TerraformType() string { return "aws_iam_role_policy" }

// Embed gives the role an inline policy. If name is unset, it is derived from the purpose.
func (r *Role) Embed(scope *eks.Scope, purpose string, name tf.String, document Document) {
	if r == nil {
		return
	}
	r.InlinePolicies = append(r.InlinePolicies, &InlinePolicy{
		Meta: r.dependentMeta(scope, purpose), Role: r.NameRef(), Document: document,
		Name: awsscope.Name(scope, name, purpose, "policy", facts.MaxPolicyName),
	})
}

// dependentMeta returns the Meta for a resource that must be replaced whenever the role is re-created.
func (r *Role) dependentMeta(scope *eks.Scope, purpose string) tf.Meta {
	meta := scope.Meta(purpose)
	meta.Lifecycle.ReplaceTriggeredBy = r.ReplaceTriggers()
	return meta
}

// AWSPolicy is an AWS managed policy that can be attached to a role.
type AWSPolicy struct {
	// Purpose is part of the attachment's Terraform address.
	Purpose string
	Name    string
	// Optional means that the policy is attached only if [RoleConfig.PolicyARNs] lists it.
	Optional bool
}

type plannedAttachment struct {
	purpose string
	arn     tf.String
}

// attachments returns the managed policies to attach to a new role. Each policy is attached once, and has the same
// Terraform address whether spec or config lists it, and wherever it is in the list. If a policy were attached twice,
// destroying either attachment would detach it.
func (spec RoleSpec) attachments(config RoleConfig, partition tf.String) []plannedAttachment {
	if !config.ARN.IsZero() {
		return nil
	}
	extra := slices.Clone(config.PolicyARNs)
	planned := make([]plannedAttachment, 0, len(spec.Policies)+len(extra))
	for _, policy := range spec.Policies {
		suffix, before := ":iam::aws:policy/"+policy.Name, len(extra)
		extra = slices.DeleteFunc(extra, func(arn tf.String) bool {
			text, _ := arn.Literal()
			return strings.HasSuffix(text, suffix)
		})
		if len(extra) < before || !policy.Optional {
			arn := tf.Concat(tf.Text("arn:"), partition, tf.Text(suffix))
			planned = append(planned, plannedAttachment{policy.Purpose, arn})
		}
	}
	var others []plannedAttachment
	for _, arn := range extra {
		others = append(others, plannedAttachment{spec.Purpose + "-extra-" + naming.Hash(arn.String()), arn})
	}
	slices.SortFunc(others, func(a, b plannedAttachment) int { return strings.Compare(a.purpose, b.purpose) })
	return append(planned, others...)
}
