package iam

import (
	"errors"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/rules"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// policyKind is the kind of policy that a statement is for.
type policyKind int

const (
	// identityPolicy is attached to a role. It names resources, and no principal.
	identityPolicy policyKind = iota
	// queuePolicy is attached to a queue. It names principals.
	queuePolicy
	// trustPolicy says who may assume a role. It names principals, and no resource.
	trustPolicy
)

// ValidateQueuePolicy reports what SQS would refuse in statements for a queue of a
// partition, which may be empty. taken holds the Sids that the policy has besides.
func ValidateQueuePolicy(statements []Statement, partition string, taken ...string) error {
	return queuePolicy.check(statements, partition, taken...)
}

// check applies the rules that span the fields of statements: what the kind of
// policy takes, the partition of ARNs, and that no Sid is used twice or is taken.
func (k policyKind) check(statements []Statement, partition string, taken ...string) error {
	sids := map[string]bool{}
	for _, sid := range taken {
		sids[sid] = true
	}
	return check.Each(statements, func(s Statement) error {
		var problems check.Problems
		if s.Sid != "" && sids[s.Sid] {
			problems.Addf("Sid", "%q is already a statement of this policy; choose another", s.Sid)
		}
		sids[s.Sid] = true
		problems.Nest("", k.checkElements(s))
		inPartition := func(field string, arns tf.List) {
			problems.Nest(field, check.Items(arns, func(arn tf.String) error { return facts.CheckPartition(arn, partition) }))
		}
		inPartition("Resource", s.Resource)
		inPartition("NotResource", s.NotResource)
		inPartition("Principal.AWS", s.Principal.AWS)
		inPartition("Principal.Federated", s.Principal.Federated)
		inPartition("NotPrincipal.AWS", s.NotPrincipal.AWS)
		for _, c := range s.Condition {
			problems.Nest("Condition", rules.Condition(c.Operator, c.Key, c.Values))
		}
		return problems.Err()
	})
}

// checkElements judges each element together with its opposite.
func (k policyKind) checkElements(s Statement) error {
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
	case identityPolicy:
		noPrincipal = errors.New("has no place in a role's own policy, where the role is the principal")
	case trustPolicy:
		noResource = errors.New("has no place in a trust policy, where the role is the resource")
		if !s.NotPrincipal.isEmpty() {
			problems.Addf("NotPrincipal", "is not allowed in a trust policy")
		}
		if s.Principal.Anyone {
			problems.Addf("Principal", `IAM refuses "*" in a trust policy; name whom you trust, or write {AWS: "*"} with a condition`)
		}
	case queuePolicy:
	}
	problems.Nest("Action", check.Each(s.Action, k.checkAction))
	problems.Nest("NotAction", check.Each(s.NotAction, k.checkAction))
	pair("Action", len(s.Action) > 0, len(s.NotAction) > 0, true, nil)
	pair("Principal", !s.Principal.isEmpty(), !s.NotPrincipal.isEmpty(), k != identityPolicy, noPrincipal)
	pair("Resource", !s.Resource.IsEmpty(), !s.NotResource.IsEmpty(), k == identityPolicy, noResource)
	if s.Principal.Anyone && s.Principal.namesAny() {
		problems.Addf("Principal", "is anyone, and names principals too; remove one")
	}
	return problems.Err()
}

// onlyService holds the kinds of policy that take the actions of one service alone.
var onlyService = map[policyKind]string{queuePolicy: "sqs", trustPolicy: "sts"}

func (k policyKind) checkAction(action string) error {
	service, _, named := strings.Cut(action, ":")
	if only, limited := onlyService[k]; limited && named && !strings.EqualFold(service, only) {
		return fmt.Errorf("%q has no place in this policy, which takes only %s: actions", action, only)
	}
	return nil
}
