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
	// identityPolicy is attached to a role. Its statements have resources, but no principals.
	identityPolicy policyKind = iota
	// queuePolicy is attached to a queue. Its statements have principals.
	queuePolicy
	// trustPolicy says who may assume a role. Its statements have principals, but no resources.
	trustPolicy
)

// ValidateQueuePolicy returns the errors that SQS would find in statements for a queue's policy. partition is the
// queue's partition, or empty if it is not known. reservedSids are the Sids of the policy's other statements.
func ValidateQueuePolicy(statements []Statement, partition string, reservedSids ...string) error {
	return queuePolicy.validate(statements, partition, reservedSids...)
}

// validate returns the errors in the statements that the `validate` struct tags cannot find: elements that this kind of
// policy does not allow, ARNs in the wrong partition, invalid conditions, and Sids that are reserved or used twice.
func (k policyKind) validate(statements []Statement, partition string, reservedSids ...string) error {
	sids := map[string]bool{}
	for _, sid := range reservedSids {
		sids[sid] = true
	}
	return check.Each(statements, func(s Statement) error {
		var problems check.Problems
		if s.Sid != "" && sids[s.Sid] {
			problems.Addf("Sid", "%q is already the Sid of another statement in this policy; change the Sid", s.Sid)
		}
		sids[s.Sid] = true
		problems.Nest("", k.validateElements(s))
		inPartition := func(field string, arns tf.List) {
			problems.Nest(field, check.Items(arns, func(arn tf.String) error {
				return facts.CheckPartition(arn, partition)
			}))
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

// validateElements checks which elements a statement has. Of each pair, such as Action and NotAction, at most one
// element may be set. The kind of policy decides whether the pair is required, optional or forbidden.
func (k policyKind) validateElements(s Statement) error {
	var problems check.Problems
	validatePair := func(name string, has, hasNot, required bool, notAllowed error) {
		switch {
		case has && notAllowed != nil:
			problems.Nest(name, notAllowed)
		case hasNot && notAllowed != nil:
			problems.Nest("Not"+name, notAllowed)
		case has && hasNot:
			problems.Addf("Not"+name, "cannot be used together with %s; remove one", name)
		case required && !has && !hasNot:
			problems.Addf(name, "is required")
		}
	}
	var noPrincipal, noResource error
	switch k {
	case identityPolicy:
		noPrincipal = errors.New("is not allowed in a role's own policy, where the role is the principal")
	case trustPolicy:
		noResource = errors.New("is not allowed in a trust policy, where the role is the resource")
		if !s.NotPrincipal.isEmpty() {
			problems.Addf("NotPrincipal", "is not allowed in a trust policy")
		}
		if s.Principal.Anyone {
			problems.Addf("Principal", `IAM refuses "*" in a trust policy; `+
				`name the principals that you trust, or write {AWS: "*"} with a condition`)
		}
	case queuePolicy:
	}
	problems.Nest("Action", check.Each(s.Action, k.validateAction))
	problems.Nest("NotAction", check.Each(s.NotAction, k.validateAction))
	validatePair("Action", len(s.Action) > 0, len(s.NotAction) > 0, true, nil)
	validatePair("Principal", !s.Principal.isEmpty(), !s.NotPrincipal.isEmpty(), k != identityPolicy, noPrincipal)
	validatePair("Resource", !s.Resource.IsEmpty(), !s.NotResource.IsEmpty(), k == identityPolicy, noResource)
	if s.Principal.Anyone && s.Principal.namesAny() {
		problems.Addf("Principal", "sets Anyone, and also names principals; remove one")
	}
	return problems.Err()
}

// onlyService maps a kind of policy to the only service whose actions it allows.
var onlyService = map[policyKind]string{queuePolicy: "sqs", trustPolicy: "sts"}

func (k policyKind) validateAction(action string) error {
	service, _, named := strings.Cut(action, ":")
	if only, limited := onlyService[k]; limited && named && !strings.EqualFold(service, only) {
		return fmt.Errorf("%q is not allowed in this policy, which takes only %s:* actions", action, only)
	}
	return nil
}
