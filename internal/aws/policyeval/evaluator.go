package policyeval

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
)

// Verdict says whether a role has a permission: whether the role allows every request that the permission covers.
type Verdict uint8

const (
	// Allowed means that the role allows every request that the permission covers.
	Allowed Verdict = iota
	// Missing means that no Allow statement matches some of the requests, or that Deny statements block them all.
	Missing
	// Undecided means that Deny statements block only some of the requests, that the answer depends on an unknown
	// value, or that the comparison reached its work limit (see [Budget]).
	Undecided
)

// Result is a verdict with an explanation. The zero value means that the role has the permission.
type Result struct {
	Verdict Verdict
	Reason  string
	// NeedsAllow is true if adding an Allow statement to the role would help: the role's Allow statements may not cover
	// the permission, and Deny statements do not block all of its requests.
	NeedsAllow bool
}

// Evaluator decides whether the statements of one role give the role a permission.
type Evaluator struct {
	search
	allows, denies []*compiled
	index          grantIndex
}

// NewEvaluator returns an evaluator for a role's statements.
//
// isKnownKey says what to assume when a role's statement has a condition key that the needed permission does not have.
// It receives the key in lower case. If it returns true, the evaluator assumes that a request may lack the key, so an
// Allow that requires the key is not enough. If it returns false, the key's value is unknown, and a verdict that
// depends on the key is [Undecided].
func NewEvaluator(statements []Statement, isKnownKey func(key string) bool, budget *Budget) *Evaluator {
	return &Evaluator{
		search: search{Budget: budget},
		allows: compileAll(statements, Allow, isKnownKey),
		denies: compileAll(statements, Deny, isKnownKey),
		index:  newGrantIndex(statements),
	}
}

// Evaluate decides whether the role allows every request that grant allows. grant is a statement with one action and
// one resource. As in IAM, the Deny statements are checked first. The search of the Allow statements is skipped if one
// of them has exactly the same action, resource and conditions as grant.
func (e *Evaluator) Evaluate(grant Statement) Result {
	needed, unknowns := grant.requests()
	e.startQuery()
	result := e.checkDenies(needed)
	e.startQuery()
	if result.Verdict != Missing && !e.index.contains(grant, e.Budget) {
		if byAllows := e.checkAllows(needed, unknowns); byAllows.Verdict != Allowed {
			result = byAllows
			result.NeedsAllow = true
		}
	}
	e.spent += len(result.Reason) * stepsPerByte
	return result
}

// checkDenies returns Missing if the role's Deny statements certainly block all the requests in needed, Undecided if
// they may block some, and Allowed if they block none.
func (e *Evaluator) checkDenies(needed requestSet) Result {
	possible, certain := e.matchesForAction(e.denies, needed)
	if len(possible) == 0 && !e.ranOut() {
		return Result{}
	}
	isDenied, used := e.covers(simplestFirst(certain), needed)
	if e.ranOut() {
		return tooComplex(used)
	}
	matching := e.firstIntersecting(possible, needed)
	switch {
	case isDenied && len(used) > 0:
		if len(matching) > maxListed || e.ranOut() {
			matching = used // an incomplete list could leave out the statements that prove the denial
		}
		return Result{Verdict: Missing, Reason: "denied by " + listSources(matching)}
	case len(matching) == 0:
		return Result{}
	case e.ranOut():
		return tooComplex(matching)
	}
	reason := "some requests may be denied by " + listSources(matching) + listUnknowns(matching, needed)
	return Result{Verdict: Undecided, Reason: reason}
}

// checkAllows returns Allowed if the role's Allow statements certainly match all the requests in needed. It returns
// Missing if some request stays unmatched whatever the unknown values are, and otherwise Undecided. unknowns describes
// the unknown values in the needed permission itself.
func (e *Evaluator) checkAllows(needed requestSet, unknowns []string) Result {
	possible, certain := e.matchesForAction(e.allows, needed)
	isAllowed, used := e.covers(simplestFirst(certain), needed)
	switch {
	case e.ranOut():
		return tooComplex(used)
	case isAllowed:
		return Result{}
	case len(possible) == 0:
		return Result{Verdict: Missing, Reason: "no statement allows it"}
	}
	matching := e.firstIntersecting(possible, needed)
	switch {
	case e.ranOut():
		return tooComplex(matching)
	case len(matching) == 0:
		return Result{Verdict: Missing, Reason: "allowed only on other resources or with other conditions"}
	case len(unknowns) > 0:
		reason := "the required permission depends on " + JoinFirstFew(unknowns, " and ")
		return Result{Verdict: Undecided, Reason: reason}
	}
	mayBeAllowed, used := e.covers(simplestFirst(possible), needed)
	switch {
	case e.ranOut():
		return tooComplex(used)
	case !mayBeAllowed:
		reason := "allowed only for some of the needed resources or conditions, by " + listSources(matching)
		return Result{Verdict: Missing, Reason: reason}
	}
	reason := "may be allowed by " + listSources(matching) + listUnknowns(matching, needed)
	return Result{Verdict: Undecided, Reason: reason}
}

// matchesForAction finds the statements that match the action of the requests in needed. For each statement it returns
// the requests that the statement may match, and also the requests that the statement matches whatever its unknown
// values are, if there are any.
func (e *Evaluator) matchesForAction(statements []*compiled, needed requestSet) (possible, certain []matchSet) {
	action := needed.conditionsOn(actionKey)
	for _, s := range statements {
		matches := e.intersects(s.action, action)
		if e.ranOut() {
			break
		}
		if matches && e.spend(stepsPerState+stepsPerCheck*(len(s.possible)+3*len(s.unknownKeys))) {
			upper, lower := s.bounds(needed)
			possible = append(possible, matchSet{upper, s})
			if lower != nil {
				certain = append(certain, matchSet{lower, s})
			}
		}
	}
	return possible, certain
}

// firstIntersecting returns the statements that match some request in c. It stops after maxListed+1 statements. If the
// search reaches its work limit, the result ends with the statement that was being compared.
func (s *search) firstIntersecting(sets []matchSet, c requestSet) (found []matchSet) {
	for _, r := range sets {
		if s.intersects(r.requestSet, c) || s.ranOut() {
			found = append(found, r)
		}
		if len(found) > maxListed || s.ranOut() {
			break
		}
	}
	return found
}

// tooComplex returns the result for a comparison that reached its work limit. The reason names the statements.
func tooComplex(sets []matchSet) Result {
	where := "the policies"
	if len(sets) > 0 {
		where = listSources(sets)
	}
	reason := "too many patterns to compare in " + where + "; use fewer wildcards or statements"
	return Result{Verdict: Undecided, Reason: reason}
}

func listSources(sets []matchSet) string {
	var names []string
	for _, r := range sets {
		names = append(names, r.statement.source)
	}
	return JoinFirstFew(names, " and ")
}

// listUnknowns returns the end of a message: "; genhcl does not know ...", with the unknown parts of the statements. It
// returns "" if nothing is unknown.
func listUnknowns(sets []matchSet, needed requestSet) string {
	var all []string
	for _, r := range sets {
		all = append(all, r.statement.unknownsFor(needed)...)
	}
	if len(all) == 0 {
		return ""
	}
	slices.Sort(all)
	return "; genhcl does not know " + JoinFirstFew(slices.Compact(all), ", or ")
}

const (
	// maxListed is the maximum number of items that one message lists.
	maxListed = 10
	// maxItemBytes is the maximum length of one item in a message's list. A report repeats a statement's name in many
	// messages, so one very long name would make the report huge.
	maxItemBytes = 500
)

// JoinFirstFew joins the first ten items for a message, and adds "more" if there are others. It truncates an item
// that is very long.
func JoinFirstFew(items []string, separator string) string {
	var listed []string
	for _, item := range items[:min(len(items), maxListed)] {
		if len(item) > maxItemBytes {
			item = strings.ToValidUTF8(item[:maxItemBytes], "") + "..."
		}
		listed = append(listed, item)
	}
	if len(items) > maxListed {
		listed = append(listed, "more")
	}
	return strings.Join(listed, separator)
}

// actionsWithoutResource contains the prefixes of the actions that Karpenter calls without naming a resource.
var actionsWithoutResource = []string{"ec2:Describe", "iam:ListInstanceProfiles", "pricing:"}

// requests returns the set of requests that the statement allows, and descriptions of the statement's unknown values.
//
// The set leaves out requests that an AWS SDK never sends: without TLS, with a resource for an action that takes none,
// or to a region other than the resource's. Otherwise a common rule, such as a Deny of requests without TLS, would seem
// to block a part of every permission.
func (s Statement) requests() (needed requestSet, unknowns []string) {
	c := compileStatement(s, allKeysKnown)
	needed = c.possible
	require := func(key, value string) {
		needed = append(needed, newCondition(key, Strings{value}, literal, false, upperBound))
	}
	require("aws:securetransport", "true")
	startsAction := func(prefix string) bool { return strings.HasPrefix(s.Actions(), prefix) }
	if slices.ContainsFunc(actionsWithoutResource, startsAction) && s.Target() == "*" {
		require(targetKey, "*")
	}
	if arn := strings.Split(s.Target(), ":"); len(s.Resource) == 1 && len(arn) > 3 {
		if _, isRegion := facts.PartitionOf(arn[3]); isRegion {
			require("aws:requestedregion", arn[3])
		}
	}
	needed.sort()
	return needed, c.unknowns
}
