package iam

import (
	"errors"
	"slices"

	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// PolicyKind is the kind of policy that a statement is for.
type PolicyKind int

const (
	// IdentityPolicy is attached to a role. It names resources, and no principal.
	IdentityPolicy PolicyKind = iota
	// ResourcePolicy is attached to a resource, such as a queue. It names principals.
	ResourcePolicy
	// TrustPolicy says who may assume a role. It names principals, and no resource.
	TrustPolicy
)

// Check applies the rules that span the fields of statements: what the kind of
// policy takes, the partition of ARNs, and that no Sid is used twice or is taken.
func (k PolicyKind) Check(statements []Statement, partition string, taken ...string) error {
	sids := slices.Clone(taken)
	return check.Each(statements, func(s Statement) error {
		var problems check.Problems
		if s.Sid != "" && slices.Contains(sids, s.Sid) {
			problems.Addf("Sid", "%q is already a statement of this policy; choose another", s.Sid)
		}
		sids = append(sids, s.Sid)
		problems.Nest("", k.checkElements(s))
		inPartition := func(field string, arns tf.List) {
			problems.Nest(field, check.Items(arns, func(arn tf.String) error { return aws.CheckPartition(arn, partition) }))
		}
		inPartition("Resource", s.Resource)
		inPartition("NotResource", s.NotResource)
		inPartition("Principal.AWS", s.Principal.AWS)
		inPartition("Principal.Federated", s.Principal.Federated)
		inPartition("NotPrincipal.AWS", s.NotPrincipal.AWS)
		for _, c := range s.Condition {
			problems.Nest("Condition", check.Condition(c.Operator, c.Key, c.Values))
		}
		return problems.Err()
	})
}

// checkElements judges each element together with its opposite.
func (k PolicyKind) checkElements(s Statement) error {
	var problems check.Problems
	pair := func(name string, has, hasNot, required bool, refusal error) {
		switch {
		case has && refusal != nil:
			problems.Nest(name, refusal)
		case hasNot && refusal != nil:
			problems.Nest("Not"+name, refusal)
		case has && hasNot:
			problems.Addf("Not"+name, "cannot stand beside %s; remove one", name)
		case required && !has && !hasNot:
			problems.Addf(name, "is required")
		}
	}
	var noPrincipal, noResource error
	switch k {
	case IdentityPolicy:
		noPrincipal = errors.New("has no place in a role's own policy, where the role is the principal")
	case TrustPolicy:
		noResource = errors.New("has no place in a trust policy, where the role is the resource")
		if !s.NotPrincipal.isEmpty() {
			problems.Addf("NotPrincipal", "is not allowed in a trust policy")
		}
	case ResourcePolicy:
	}
	pair("Action", len(s.Action) > 0, len(s.NotAction) > 0, true, nil)
	pair("Principal", !s.Principal.isEmpty(), !s.NotPrincipal.isEmpty(), k != IdentityPolicy, noPrincipal)
	pair("Resource", !s.Resource.IsEmpty(), !s.NotResource.IsEmpty(), k == IdentityPolicy, noResource)
	if s.Principal.Anyone && !s.Principal.named().IsEmpty() {
		problems.Addf("Principal", "is anyone, and names principals too; remove one")
	}
	return problems.Err()
}
