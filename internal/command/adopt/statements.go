package adopt

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/warning"
)

func noConditionKeys(string) bool { return false }

// keepTrust copies statements of a role's trust policy to the draft config, so that apply does not change who can
// assume the role. It skips an Allow statement only if the generated trust policy is known to allow everything that the
// statement allows. key is the role's config key, such as controller.role.
func (a *Adoption) keepTrust(key string, found *account.Role, generated *iam.Role, budget *policyeval.Budget) {
	own := policyeval.FromDocument(generated.Trust)
	needs, key := policyeval.NewExcessChecker(own, nil, budget), key+".trustStatements"
	var kept []policyeval.Statement
	for _, s := range a.withoutDeletedPrincipals(found.Trust) {
		worst := policyeval.Needed
		for _, excess := range needs.Classify(s) {
			worst = max(worst, excess)
		}
		if s.Effect == policyeval.Allow && worst == policyeval.Needed {
			continue
		}
		if s.Effect == policyeval.Allow && worst == policyeval.Broader && s.Target() == own[0].Target() &&
			!a.controllerIsShared() {
			a.temporary = append(a.temporary, fmt.Sprintf("%s[%d], if nothing else needs it; it trusts the same "+
				"principal as genhcl's statement, but with looser conditions or more actions", key, len(kept)))
		}
		kept = append(kept, s)
	}
	a.Draft.Set(key, withValidSids(kept, own), "From the old trust policy, which allows more than genhcl's.")
}

// keepQueuePolicy copies the statements of the queue's policy to the draft config, except the statements that genhcl
// generates too. Without the copies, the old EventBridge rules could not send to the queue, and events would be lost
// until the new rules exist.
func (a *Adoption) keepQueuePolicy(generated *sqs.Interruption, budget *policyeval.Budget) {
	own := policyeval.FromDocument(generated.Policy.Document)
	allowGenhclRules, othersSend := own[0], a.classifyRules(generated)
	var kept []policyeval.Statement
	for _, s := range a.withoutDeletedPrincipals(a.queue.Policy) {
		if slices.ContainsFunc(own, func(o policyeval.Statement) bool {
			return s.Key() == o.Key() || (s.Sid == o.Sid && len(a.importedRules) > 0)
		}) {
			continue
		}
		forEventBridge := len(s.Principal) == 1 && slices.Contains(s.Principal["Service"], "events.amazonaws.com")
		if s.Effect == policyeval.Allow && forEventBridge && !othersSend {
			a.temporary = append(a.temporary,
				fmt.Sprintf("queue.statements[%d], which lets the old rules send to the queue", len(kept)))
			a.forOldRules = append(a.forOldRules, len(kept))
		}
		kept = append(kept, exemptRules(s, allowGenhclRules.Condition.Values(sourceARN)))
	}
	a.Draft.Set("queue.statements", withValidSids(kept, own),
		"From the queue's old policy, so that its senders keep access.")
	evaluator := policyeval.NewEvaluator(append(kept, allowGenhclRules), noConditionKeys, budget)
	if result := evaluator.Evaluate(allowGenhclRules); result.Verdict != policyeval.Allowed {
		a.notef("Before you delete the old rules, check that queue.statements lets genhcl's EventBridge rules "+
			"send to the queue. genhcl could not confirm this: %s.", result.Reason)
	}
}

// noteOpenQueue explains the warning open-queue, if only temporary statements cause it. The config does not allow the
// warning, because it reminds the user to close the queue.
func (a *Adoption) noteOpenQueue(statements []iam.Statement) {
	isOpen := false
	for i, s := range statements {
		if s.Allows("sqs:SendMessage") {
			if !slices.Contains(a.forOldRules, i) {
				return
			}
			isOpen = true
		}
	}
	if isOpen {
		a.notef("The warning %s is temporary: the old rules must send to the queue until they are deleted.\n"+
			"It ends with the last step. To pass --strict, add allow: [%[1]s] until then.",
			warning.OpenQueue.Code)
	}
}

const sourceARN = "aws:SourceArn"

// exemptRules handles a Deny statement that blocks all senders except a list of ARNs. It adds the ARNs of genhcl's
// EventBridge rules to the list, so that these rules can send too. It returns any other statement unchanged.
func exemptRules(s policyeval.Statement, rules []string) policyeval.Statement {
	for operator, byKey := range s.Condition {
		for key, values := range byKey {
			if s.Effect == policyeval.Deny && strings.Contains(operator, "Not") && strings.EqualFold(key, sourceARN) {
				byKey[key] = slices.Concat(values, rules)
			}
		}
	}
	return s
}

// classifyRules decides what happens to each EventBridge rule that sends to the queue: the rule is imported, replaced,
// or left alone. classifyRules reports whether any rule sends events that genhcl's rules do not send.
func (a *Adoption) classifyRules(generated *sqs.Interruption) (others bool) {
	for _, rule := range a.queue.Rules {
		foreign := len(rule.Sources) == 0 || slices.ContainsFunc(rule.Sources, func(source string) bool {
			return !slices.ContainsFunc(generated.Rules, func(own *sqs.Rule) bool {
				return own.Pattern.Source == source
			})
		})
		switch {
		case slices.ContainsFunc(generated.Rules, func(own *sqs.Rule) bool { return own.Name.String() == rule.Name }):
			a.importedRules = append(a.importedRules, rule.Name)
		case foreign:
			others = true
			a.notef("Keep the rule %s. It sends the queue some events that genhcl's rules do not send.", rule.Name)
		case rule.Targets > 1:
			a.notef("The rule %s has other targets too, so keep it. "+
				"After apply, remove only its target for this queue.", rule.Name)
		default:
			a.oldRules = append(a.oldRules, rule.Name)
		}
	}
	slices.Sort(a.oldRules)
	return others
}

// deletedPrincipal matches the ID that a policy shows in place of a deleted role or user. AWS rejects such an ID in a
// new policy.
var deletedPrincipal = regexp.MustCompile(`^A(RO|ID)A[A-Z0-9]{12,}$`)

// withoutDeletedPrincipals removes deleted roles and users from statements, and drops a statement that has no
// principal left.
func (a *Adoption) withoutDeletedPrincipals(statements []policyeval.Statement) (kept []policyeval.Statement) {
	for _, s := range statements {
		if named := s.Principal["AWS"]; slices.ContainsFunc(named, deletedPrincipal.MatchString) {
			a.notef("In %s, a principal that has been deleted is left out of the config, because AWS would reject it. "+
				"No action is needed.", s.Source)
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

var notInSid = regexp.MustCompile(`[^A-Za-z0-9]`)

// withValidSids removes from each Sid the characters that IAM does not allow. It clears a Sid if a generated statement
// or an earlier statement has the same Sid.
func withValidSids(statements, generated []policyeval.Statement) []policyeval.Statement {
	for i := range statements {
		sid := notInSid.ReplaceAllString(statements[i].Sid, "")
		hasSid := func(other policyeval.Statement) bool { return other.Sid == sid }
		if slices.ContainsFunc(slices.Concat(generated, statements[:i]), hasSid) {
			sid = ""
		}
		statements[i].Sid = sid
	}
	return statements
}
