package policyeval

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
)

// Verdict says whether a role allows every request of a grant.
type Verdict uint8

const (
	// Allowed means that the role allows every request of the grant.
	Allowed Verdict = iota
	// Missing means that some request has no Allow, or that every request is denied.
	Missing
	// Undecided means that only some requests are denied, that the answer depends on an unknown value, or that the
	// budget ran out.
	Undecided
)

// Result is a verdict with an explanation. The zero value means that the grant is allowed.
type Result struct {
	Verdict Verdict
	Reason  string
	// NeedsAllow is true if adding the grant to the role would help: the Allow statements do not certainly cover the
	// grant, and it is not fully denied.
	NeedsAllow bool
}

// Evaluator decides whether the statements of one role allow a grant.
type Evaluator struct {
	search
	allows, denies []*compiled
	index          grantIndex
}

// NewEvaluator returns an evaluator for a role's statements.
//
// isKnownKey says what to assume when a statement tests a condition key that the grant does not test. It receives the
// key in lower case. If it returns true, the evaluator assumes that a request may lack the key, so an Allow that
// requires the key does not cover the grant. If it returns false, the key's value is unknown, and a verdict that
// depends on the key is [Undecided].
func NewEvaluator(statements []Statement, isKnownKey func(key string) bool, budget *Budget) *Evaluator {
	return &Evaluator{
		search: search{Budget: budget},
		allows: compileAll(statements, Allow, isKnownKey),
		denies: compileAll(statements, Deny, isKnownKey),
		index:  newGrantIndex(statements),
	}
}

// Evaluate decides whether the role allows every request that the grant allows. As in IAM, the Deny statements are
// checked first. The Allow statements are searched only if the role has no identical grant.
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

// checkDenies returns Missing if the Deny statements certainly cover all the needed requests, Undecided if they may
// cover some, and Allowed if they cover none.
func (e *Evaluator) checkDenies(needed clause) Result {
	possible, certain := e.regionsForAction(e.denies, needed)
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

// checkAllows returns Allowed if the Allow statements certainly cover all the needed requests. It returns Missing if
// they cannot cover them, whatever the unknown values are, and otherwise Undecided. unknowns describes the unknown
// values in the needed grant itself.
func (e *Evaluator) checkAllows(needed clause, unknowns []string) Result {
	possible, certain := e.regionsForAction(e.allows, needed)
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
		return Result{Verdict: Undecided, Reason: "the needed grant depends on " + JoinFirstFew(unknowns, " and ")}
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

// regionsForAction finds the statements that match a needed action. For each statement it returns the requests that
// the statement possibly matches, and the requests that it certainly matches if there are any.
func (e *Evaluator) regionsForAction(statements []*compiled, needed clause) (possible, certain []region) {
	action := needed.testsOn(actionKey)
	for _, s := range statements {
		matches := e.intersects(s.action, action)
		if e.ranOut() {
			break
		}
		if matches && e.spend(stepsPerState+stepsPerTest*(len(s.possible)+3*len(s.unknownKeys))) {
			upper, lower := s.bounds(needed)
			possible = append(possible, region{upper, s})
			if lower != nil {
				certain = append(certain, region{lower, s})
			}
		}
	}
	return possible, certain
}

// firstIntersecting returns the regions that share a request with c. It stops at one more than a message can list. If
// the budget runs out, the result ends with the region that was being compared.
func (s *search) firstIntersecting(regions []region, c clause) (found []region) {
	for _, r := range regions {
		if s.intersects(r.clause, c) || s.ranOut() {
			found = append(found, r)
		}
		if len(found) > maxListed || s.ranOut() {
			break
		}
	}
	return found
}

// tooComplex returns the result for a query that ran out of budget while it compared the regions.
func tooComplex(regions []region) Result {
	where := "the policies"
	if len(regions) > 0 {
		where = listSources(regions)
	}
	reason := "too many patterns to compare in " + where + "; use fewer wildcards or statements"
	return Result{Verdict: Undecided, Reason: reason}
}

func listSources(regions []region) string {
	var names []string
	for _, r := range regions {
		names = append(names, r.statement.source)
	}
	return JoinFirstFew(names, " and ")
}

// listUnknowns returns text to append to a reason, which lists what is unknown about the regions' statements. It
// returns "" if nothing is unknown.
func listUnknowns(regions []region, needed clause) string {
	var all []string
	for _, r := range regions {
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
	// maxItemBytes is the maximum length of one item. A report repeats a statement's name in many messages, so one
	// very long name would make the report huge.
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

// requests returns the requests that a grant allows, and descriptions of the grant's unknown values.
//
// It leaves out requests that an AWS SDK never sends: without TLS, with a resource for an action that takes none, or
// to a region other than the resource's. Otherwise a common rule, such as a Deny of requests without TLS, would seem
// to block a part of every grant.
func (s Statement) requests() (needed clause, unknowns []string) {
	c := compileStatement(s, allKeysKnown)
	needed = c.possible
	require := func(key, value string) {
		needed = append(needed, newKeyTest(key, Strings{value}, literal, false, upperBound))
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
