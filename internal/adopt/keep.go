package adopt

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/internal/live"
	"github.com/genhcl/genhcl/internal/policy"
)

// oldPolicy is a policy of the controller that ours take the place of.
type oldPolicy struct {
	live.Policy
	// beyond lists the actions that it allows and ours do not, or not as widely.
	beyond []string
	denies bool
}

// keep adds to the config what the install has and parts, which were made of it so far, do not.
func (a *Adoption) keep(parts *infra.Parts) error {
	needs, err := policy.Of(parts.Controller.Permissions())
	if err != nil {
		return err
	}
	a.sortPolicies(parts.Controller, policy.NewJudge(needs, nil))
	if len(a.controller.Attached)+len(parts.Controller.Policies)-len(a.ownPolicies) > aws.MaxAttachedPolicies {
		a.Draft.Set("controller.policy", iam.Inline, "the role has no room for more managed policies beside the old ones")
	}
	err = a.keepTrust("controller.role", a.controller, parts.Controller.Role)

	if a.ownsNodeRole() {
		given := attachedARNs(parts.Nodes.Role)
		further := slices.DeleteFunc(slices.Clone(a.nodes.Attached), func(arn string) bool { return slices.Contains(given, arn) })
		a.Draft.Set("nodes.role.policyArns", further, "")
		a.stays = append(a.stays, further...)
		if total := len(given) + len(further); total > aws.MaxAttachedPolicies && len(a.nodes.Attached) > aws.MaxAttachedPolicies {
			a.Draft.Set("iam.maxAttachedPolicies", total, "the node role shows that the account's quota has been raised")
		}
		for _, name := range a.nodes.Inline {
			a.notef("The node role's inline policy %s is not in the config. Keep it, or attach its like with nodes.role.policyArns.", name)
		}
		err = errors.Join(err, a.keepTrust("nodes.role", a.nodes, parts.Nodes.Role))
	}
	if a.ownsQueue() {
		err = errors.Join(err, a.keepQueuePolicy(parts))
	}
	return err
}

func attachedARNs(role *iam.Role) (arns []string) {
	for _, attachment := range role.Attachments {
		arns = append(arns, attachment.PolicyARN.String())
	}
	return arns
}

// sortPolicies tells the controller's policies apart: those that genhcl itself once made, those
// that ours replace, and those that have nothing to do with Karpenter's needs, which stay.
func (a *Adoption) sortPolicies(controller *iam.Controller, needs *policy.Judge) {
	var foreign []string
	for _, p := range a.policies {
		old, overlaps := oldPolicy{Policy: p}, false
		for _, grant := range policy.Grants(p.Statements) {
			excess := needs.Excess(grant, nil)
			if overlaps = overlaps || excess != policy.Unneeded; excess != policy.Needed && !slices.Contains(old.beyond, grant.Actions()) {
				old.beyond = append(old.beyond, grant.Actions())
			}
		}
		old.denies = slices.ContainsFunc(p.Statements, func(s policy.Statement) bool { return s.Effect == policy.Deny })
		ours := slices.ContainsFunc(controller.Policies, func(own *iam.Policy) bool { return own.Name.String() == p.Name })
		switch {
		case ours && p.ARN != "":
			a.ownPolicies = append(a.ownPolicies, p.ARN)
			if folder := policyPath(p.ARN); folder != "/" {
				a.Draft.Set("iam.path", folder, "")
			}
		case ours:
			a.Draft.Set("controller.policy", iam.Inline, "")
		case overlaps:
			a.oldPolicies = append(a.oldPolicies, old)
		case p.ARN != "":
			foreign = append(foreign, p.ARN)
		default:
			a.notef("The controller's inline policy %s has nothing that Karpenter needs, and is not in the config. Keep it, or copy it to controller.statements.", p.Name)
		}
	}
	a.Draft.Set("controller.role.policyArns", foreign, "")
	a.stays = append(a.stays, foreign...)
}

func policyPath(arn string) string {
	_, rest, _ := strings.Cut(arn, ":policy")
	folder, _ := path.Split(rest)
	return folder
}

// keepTrust keeps each statement that allows more than ours, so that no one loses the role at apply.
func (a *Adoption) keepTrust(key string, found *live.Role, ours *iam.Role) error {
	own, err := policy.Of(ours.Trust)
	judge, wider := policy.NewJudge(own, nil), false
	kept := slices.DeleteFunc(slices.Clone(found.Trust), func(s policy.Statement) bool {
		covered := s.Effect == policy.Allow
		for _, grant := range s.Grants() {
			excess := judge.Excess(grant, nil)
			covered, wider = covered && excess == policy.Needed, wider || (s.Effect == policy.Allow && excess == policy.Broader)
		}
		return covered
	})
	key += ".trustStatements"
	a.Draft.Set(key, withFreeSids(kept, own), "From the old trust policy, which allows more than genhcl's.")
	if wider {
		a.spare = append(a.spare, key+": the old, wider trust of the same principal, if nothing else relies on it")
	}
	return err
}

// keepQueuePolicy keeps the old rules' right to send, or events would be lost until ours exist.
func (a *Adoption) keepQueuePolicy(parts *infra.Parts) error {
	own, err := policy.Of(parts.Interruption.Policy.Document)
	kept := slices.DeleteFunc(slices.Clone(a.queue.Policy), func(s policy.Statement) bool {
		return slices.ContainsFunc(own, func(ours policy.Statement) bool {
			return s.Key() == ours.Key() || (s.Sid == ours.Sid && len(a.ownPolicies) > 0)
		})
	})
	a.Draft.Set("queue.statements", withFreeSids(kept, own), "From the queue's old policy, so that the old rules can send until they are removed.")
	if slices.ContainsFunc(kept, func(s policy.Statement) bool { return len(s.Principal["Service"]) > 0 }) {
		a.spare = append(a.spare, "queue.statements: what lets the old rules send, so that only genhcl's can")
	}
	for _, name := range a.queue.Rules {
		if !slices.ContainsFunc(parts.Interruption.Rules, func(rule *sqs.Rule) bool { return rule.Name.String() == name }) {
			a.oldRules = append(a.oldRules, name)
		}
	}
	return err
}

var notInSid = lazy.Regexp(`[^A-Za-z0-9]`)

// withFreeSids makes each Sid one that IAM's rule allows, and drops one that is taken.
func withFreeSids(statements, beside []policy.Statement) []policy.Statement {
	for i := range statements {
		sid := notInSid.Get().ReplaceAllString(statements[i].Sid, "")
		if slices.ContainsFunc(slices.Concat(beside, statements[:i]), func(other policy.Statement) bool { return other.Sid == sid }) {
			sid = ""
		}
		statements[i].Sid = sid
	}
	return statements
}
