package infra

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/tf"
)

// access is what one role may do.
type access struct {
	statements []iam.Statement
	// policies has the ARNs of the managed policies whose content genhcl does not write.
	policies []string
	boundary string
}

func accessOf(role *iam.Role, own []*iam.Policy) (a access) {
	role = cmp.Or(role, &iam.Role{})
	a.statements = (&iam.Controller{Role: role, Policies: own}).Permissions().Statements
	for _, attachment := range role.Attachments {
		arn := cmp.Or(attachment, &iam.Attachment{}).PolicyARN.String()
		isThis := func(policy *iam.Policy) bool { return policy.ARN().String() == arn }
		if arn != "" && !slices.ContainsFunc(own, isThis) {
			a.policies = append(a.policies, arn)
		}
	}
	a.boundary = role.PermissionsBoundary.String()
	return a
}

// accesses returns the access of the controller's role, of each node role, and of the Fargate role.
func (p *Parts) accesses(nodeFields []string) []access {
	controller := cmp.Or(p.Controller, &iam.Controller{})
	all := []access{accessOf(controller.Role, controller.Policies)}
	for _, identity := range p.nodeIdentities(nodeFields) {
		all = append(all, accessOf(identity.role, nil))
	}
	return append(all, accessOf(cmp.Or(p.Fargate, &fargate.Fargate{}).Role, nil))
}

func (p *Parts) permissionChanges(old *Parts, nodeFields []string) (changes []impact.Permission) {
	// Adding cluster.arn to a config spells the account out, which changes no permission.
	var replacements []string
	from, to := old.Scope.Account, p.Scope.Account
	for _, accounts := range [][2]tf.String{{from, to}, {to, from}} {
		if id, known := accounts[1].Literal(); known && accounts[0].IsExpression() {
			replacements = []string{accounts[0].String(), id}
		}
	}
	before, after := old.accesses(nodeFields), p.accesses(nodeFields)
	for i, role := range slices.Concat([]string{"controller"}, nodeFields, []string{"fargate"}) {
		changes = slices.Concat(changes,
			after[i].onlyHere(before[i], impact.Permission{Role: role, Gained: true}, replacements),
			before[i].onlyHere(after[i], impact.Permission{Role: role}, replacements))
	}
	return changes
}

// statementChanges returns the changes to the user's own statements in the trust policies and in the queue's policy.
func (p *Parts) statementChanges(old *Parts, nodeFields []string) (changes []impact.Permission) {
	compare := func(owner, why string, from, to []iam.Statement) {
		before, after := access{statements: from}, access{statements: to}
		for _, change := range append(after.onlyHere(before, impact.Permission{Role: owner, Gained: true}, nil),
			before.onlyHere(after, impact.Permission{Role: owner}, nil)...) {
			change.Why = strings.TrimSpace(why + " " + change.Why)
			changes = append(changes, change)
		}
	}
	const trust = "The trust policy changes who may assume the role."
	compare("controller", trust, old.config.Controller.Role.TrustStatements, p.config.Controller.Role.TrustStatements)
	before := old.nodeIdentities(nodeFields)
	for i, after := range p.nodeIdentities(nodeFields) {
		compare(nodeFields[i], trust, before[i].config.Role.TrustStatements, after.config.Role.TrustStatements)
	}
	compare("queue", "The queue's policy changes who may use the queue.",
		old.config.Queue.Statements, p.config.Queue.Statements)
	return changes
}

// onlyHere returns a copy of the permission for each thing that a has and other lacks. A Deny and a boundary take
// permissions away, so they count the other way round.
func (a access) onlyHere(other access, permission impact.Permission, replacements []string) (all []impact.Permission) {
	add := func(allows bool, names, scope []string, why string) {
		all = append(all, impact.Permission{
			Role: permission.Role, Gained: permission.Gained == allows, Names: names, Scope: scope, Why: why,
		})
	}
	convert := func(statements []iam.Statement) []policyeval.Statement {
		return policyeval.FromDocument(iam.Document{Statements: statements}, replacements...)
	}
	// Most statements are the same in both, and comparing them whole is much faster than splitting them.
	changed := slices.DeleteFunc(slices.Clone(a.statements), func(s iam.Statement) bool {
		return slices.ContainsFunc(other.statements, func(o iam.Statement) bool {
			return s.Sid == o.Sid && reflect.DeepEqual(s, o)
		})
	})
	if len(changed) > 0 {
		for _, s := range policyeval.OnlyIn(convert(changed), convert(other.statements)) {
			names, why := []string(s.Action), strings.ReplaceAll(s.Why, "`", "")
			if len(names) == 0 {
				names = []string{s.Actions()}
			}
			if s.Effect == policyeval.Deny {
				why = "A statement with the effect Deny changes."
			}
			add(s.Effect != policyeval.Deny, names, s.Scope(), why)
		}
	}
	for _, arn := range a.policies {
		if !slices.Contains(other.policies, arn) {
			add(true, []string{arn}, nil, "")
		}
	}
	if a.boundary != "" && a.boundary != other.boundary {
		add(false, []string{"all that " + a.boundary + " does not allow"}, nil, "The permissions boundary changes.")
	}
	return all
}
