package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/lazy"
)

func noKey(string) bool { return false }

// keepTrust keeps each statement that allows more than ours, or may, so that no one loses the role at apply.
func (a *Adoption) keepTrust(key string, found *account.Role, ours *iam.Role, budget *policyeval.Budget) error {
	own, err := policyeval.Of(ours.Trust)
	needs, key := policyeval.NewNeeds(own, nil, budget), key+".trustStatements"
	var kept []policyeval.Statement
	for _, s := range a.withoutDeleted(found.Trust) {
		most := policyeval.Needed
		for _, excess := range needs.Excess(s) {
			most = max(most, excess)
		}
		if s.Effect == policyeval.Allow && most == policyeval.Needed {
			continue
		}
		if s.Effect == policyeval.Allow && most == policyeval.Broader && s.Target() == own[0].Target() && !a.isShared() {
			a.spare = append(a.spare, fmt.Sprintf("%s[%d], a wider trust than genhcl's of the same principal, if nothing else relies on it", key, len(kept)))
		}
		kept = append(kept, s)
	}
	a.Draft.Set(key, withFreeSids(kept, own), "From the old trust policy, which allows more than genhcl's.")
	return err
}

// keepQueuePolicy keeps the old rules' right to send, or events would be lost until ours exist.
func (a *Adoption) keepQueuePolicy(ours *sqs.Interruption, budget *policyeval.Budget) error {
	own, err := policyeval.Of(ours.Policy.Document)
	if err != nil {
		return err
	}
	allowsOurs, othersSend := own[0], a.sortRules(ours)
	var kept []policyeval.Statement
	for _, s := range a.withoutDeleted(a.queue.Policy) {
		if slices.ContainsFunc(own, func(o policyeval.Statement) bool {
			return s.Key() == o.Key() || (s.Sid == o.Sid && len(a.ownRules) > 0)
		}) {
			continue
		}
		onlyServices := slices.Equal(slices.Collect(maps.Keys(s.Principal)), []string{"Service"})
		if s.Effect == policyeval.Allow && onlyServices && slices.Contains(s.Principal["Service"], "events.amazonaws.com") && !othersSend {
			a.spare = append(a.spare, fmt.Sprintf("queue.statements[%d], which lets the old rules send", len(kept)))
		}
		kept = append(kept, sparing(s, allowsOurs.Condition.Values(sourceARN)))
	}
	a.Draft.Set("queue.statements", withFreeSids(kept, own), "From the queue's old policy, so that what sends to it now still can.")
	if ruling := policyeval.NewJudge(append(kept, allowsOurs), noKey, budget).Rule(allowsOurs); ruling.Verdict != policyeval.Allowed {
		a.notef("Before you delete the old rules, check that queue.statements lets genhcl's send: %s.", ruling.Reason)
	}
	return nil
}

const sourceARN = "aws:SourceArn"

// sparing adds our rules to those that a Deny of all other senders spares.
func sparing(s policyeval.Statement, rules []string) policyeval.Statement {
	for operator, tests := range s.Condition {
		for key, values := range tests {
			if s.Effect == policyeval.Deny && strings.Contains(operator, "Not") && strings.EqualFold(key, sourceARN) {
				tests[key] = slices.Concat(values, rules)
			}
		}
	}
	return s
}

// sortRules tells apart the rules that send to the queue: genhcl's own, those that ours replace, and others.
func (a *Adoption) sortRules(ours *sqs.Interruption) (others bool) {
	for _, rule := range a.queue.Rules {
		foreign := len(rule.Sources) == 0 || slices.ContainsFunc(rule.Sources, func(source string) bool {
			return !slices.ContainsFunc(ours.Rules, func(own *sqs.Rule) bool { return own.Pattern.Source == source })
		})
		switch {
		case slices.ContainsFunc(ours.Rules, func(own *sqs.Rule) bool { return own.Name.String() == rule.Name }):
			a.ownRules = append(a.ownRules, rule.Name)
		case foreign:
			others = true
			a.notef("The rule %s sends the queue other events than genhcl's rules do, and stays.", rule.Name)
		case rule.Targets > 1:
			a.notef("The rule %s has other targets too, and stays. After apply, remove only its target for this queue.", rule.Name)
		default:
			a.oldRules = append(a.oldRules, rule.Name)
		}
	}
	slices.Sort(a.oldRules)
	return others
}

// deletedPrincipal matches the ID that AWS shows for a role or a user that is gone, and refuses in a new policy.
var deletedPrincipal = lazy.Regexp(`^A(RO|ID)A[A-Z0-9]{12,}$`)

func (a *Adoption) withoutDeleted(statements []policyeval.Statement) (kept []policyeval.Statement) {
	for _, s := range statements {
		if named := s.Principal["AWS"]; slices.ContainsFunc(named, deletedPrincipal.MatchString) {
			a.notef("In %s, a principal that has been deleted is left out.", s.Source)
			s.Principal = maps.Clone(s.Principal)
			s.Principal["AWS"] = slices.DeleteFunc(slices.Clone(named), deletedPrincipal.MatchString)
			maps.DeleteFunc(s.Principal, func(_ string, names policyeval.Strings) bool { return len(names) == 0 })
		}
		if s.IsTrust() {
			kept = append(kept, s)
		}
	}
	return kept
}

var notInSid = lazy.Regexp(`[^A-Za-z0-9]`)

// withFreeSids makes each Sid one that IAM's rule allows, and drops one that is taken.
func withFreeSids(statements, beside []policyeval.Statement) []policyeval.Statement {
	for i := range statements {
		sid := notInSid.Get().ReplaceAllString(statements[i].Sid, "")
		if slices.ContainsFunc(slices.Concat(beside, statements[:i]), func(other policyeval.Statement) bool { return other.Sid == sid }) {
			sid = ""
		}
		statements[i].Sid = sid
	}
	return statements
}
