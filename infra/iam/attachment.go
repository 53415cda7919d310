package iam

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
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

// Attach attaches a managed policy to the role. The purpose is part of an address.
func (r *Role) Attach(scope *eks.Scope, purpose string, policyARN tf.String) {
	if r == nil {
		return
	}
	r.Attachments = append(r.Attachments, &Attachment{Meta: r.holder(scope, purpose), Role: r.NameRef(), PolicyARN: policyARN})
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
		Meta: r.holder(scope, purpose), Name: scope.Name(name, purpose, facts.MaxPolicyName), Role: r.NameRef(), Document: document,
	})
}

func (r *Role) holder(scope *eks.Scope, purpose string) tf.Meta {
	meta := scope.Meta(purpose)
	meta.Lifecycle.ReplaceTriggeredBy = r.ReplaceTriggers()
	return meta
}

// AWSPolicy is one of AWS's own managed policies.
type AWSPolicy struct {
	// Purpose is part of the attachment's address.
	Purpose string
	Name    string
	// Optional leaves the policy off, unless [RoleConfig.PolicyARNs] lists it.
	Optional bool
}

type attached struct {
	purpose string
	arn     tf.String
}

// attachments gives each policy one address, whoever asks for it and in whatever
// order: of two attachments of one policy, destroying either would detach it.
func (spec RoleSpec) attachments(config RoleConfig, partition tf.String) []attached {
	if !config.ARN.IsZero() {
		return nil
	}
	extra := slices.Clone(config.PolicyARNs)
	var known, others []attached
	for _, policy := range spec.Policies {
		tail, before := ":iam::aws:policy/"+policy.Name, len(extra)
		extra = slices.DeleteFunc(extra, func(arn tf.String) bool {
			text, _ := arn.Literal()
			return strings.HasSuffix(text, tail)
		})
		if len(extra) < before || !policy.Optional {
			known = append(known, attached{policy.Purpose, tf.Concat(tf.Text("arn:"), partition, tf.Text(tail))})
		}
	}
	for _, arn := range extra {
		others = append(others, attached{spec.Purpose + "-extra-" + naming.Hash(arn.String()), arn})
	}
	slices.SortFunc(others, func(a, b attached) int { return strings.Compare(a.purpose, b.purpose) })
	return append(known, others...)
}
