package policyeval

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
)

// Verdict says whether statements allow all of a grant.
type Verdict uint8

// The three verdicts.
const (
	Allowed Verdict = iota
	Missing
	Undecided
)

// Ruling is a verdict with its reason.
type Ruling struct {
	Verdict Verdict
	Reason  string
	// WantsAllow says that no Allow surely covers the grant, and no Deny does either.
	WantsAllow bool
}

// Judge decides whether the statements of one role allow a grant.
type Judge struct {
	search
	allows, denies []*compiled
	written        written
}

// NewJudge takes a role's statements. isOwn picks the condition keys, in lower case, that a
// request is taken to lack unless the grant says otherwise. Any other key that the grant does
// not test is not known, and a ruling that depends on it is [Undecided]. So is a ruling that runs out of budget.
func NewJudge(statements []Statement, isOwn func(key string) bool, budget *Budget) *Judge {
	return &Judge{
		search: search{Budget: budget}, written: newWritten(statements),
		allows: compileAll(statements, Allow, isOwn), denies: compileAll(statements, Deny, isOwn),
	}
}

// Rule decides whether every request that a grant allows is allowed by the role.
func (j *Judge) Rule(grant Statement) Ruling {
	need, unsure := grant.requests()
	j.startQuestion()
	ruling := j.byDenies(need)
	j.startQuestion()
	if ruling.Verdict != Missing && !j.written.has(grant, j.Budget) {
		if gap := j.byAllows(need, unsure); gap.Verdict != Allowed {
			ruling = Ruling{gap.Verdict, gap.Reason, true}
		}
	}
	j.spent += len(ruling.Reason) * stepsPerByte
	return ruling
}

func (j *Judge) byDenies(need clause) Ruling {
	possible, sure := j.related(j.denies, need)
	if len(possible) == 0 && !j.ranOut() {
		return Ruling{}
	}
	isDenied, used := j.covers(simplestFirst(sure), need)
	if j.ranOut() {
		return tooComplex(used)
	}
	meeting := j.firstMeeting(possible, need)
	switch {
	case isDenied && len(used) > 0:
		if len(meeting) > mostListed || j.ranOut() {
			meeting = used // a list that is cut short could leave them out
		}
		return Ruling{Verdict: Missing, Reason: "denied by " + sources(meeting)}
	case len(meeting) == 0:
		return Ruling{}
	case j.ranOut():
		return tooComplex(meeting)
	}
	return Ruling{Verdict: Undecided, Reason: "some requests may be denied by " + sources(meeting) + doubts(meeting, need)}
}

// byAllows rules on a need by the role's Allow statements alone. unsure names the parts of the need whose values are unknown.
func (j *Judge) byAllows(need clause, unsure []string) Ruling {
	possible, sure := j.related(j.allows, need)
	switch isAllowed, used := j.covers(simplestFirst(sure), need); {
	case j.ranOut():
		return tooComplex(used)
	case isAllowed:
		return Ruling{}
	case len(possible) == 0:
		return Ruling{Verdict: Missing, Reason: "no statement allows it"}
	}
	meeting := j.firstMeeting(possible, need)
	switch {
	case j.ranOut():
		return tooComplex(meeting)
	case len(meeting) == 0:
		return Ruling{Verdict: Missing, Reason: "allowed only on other resources or terms"}
	case len(unsure) > 0:
		return Ruling{Verdict: Undecided, Reason: "what is needed depends on " + Briefly(unsure, " and ")}
	}
	switch mayBeAllowed, used := j.covers(simplestFirst(possible), need); {
	case j.ranOut():
		return tooComplex(used)
	case !mayBeAllowed:
		return Ruling{Verdict: Missing, Reason: "allowed only on narrower terms, by " + sources(meeting)}
	}
	return Ruling{Verdict: Undecided, Reason: "may be allowed by " + sources(meeting) + doubts(meeting, need)}
}

// related returns the bounds of the statements that are about one of the need's actions.
func (j *Judge) related(statements []*compiled, need clause) (possible, sure []region) {
	action := need.on(actionKey)
	for _, s := range statements {
		isRelated := j.meets(s.action, action)
		if j.ranOut() {
			break
		}
		if isRelated && j.spend(stepsPerState+stepsPerTest*(len(s.wide)+3*len(s.foreign))) {
			wide, narrow := s.bounds(need)
			possible = append(possible, region{wide, s})
			if narrow != nil {
				sure = append(sure, region{narrow, s})
			}
		}
	}
	return possible, sure
}

// firstMeeting returns the regions that share a request with c, up to one more than a message lists.
// If the budget runs out, the last is the one that it ran out on.
func (s *search) firstMeeting(regions []region, c clause) (meeting []region) {
	for _, r := range regions {
		if s.meets(r.clause, c) || s.ranOut() {
			meeting = append(meeting, r)
		}
		if len(meeting) > mostListed || s.ranOut() {
			break
		}
	}
	return meeting
}

func tooComplex(regions []region) Ruling {
	where := "the policies"
	if len(regions) > 0 {
		where = sources(regions)
	}
	return Ruling{Verdict: Undecided, Reason: "too many patterns to compare in " + where + "; use fewer wildcards or statements"}
}

func sources(regions []region) string {
	var names []string
	for _, r := range regions {
		names = append(names, r.of.source)
	}
	return Briefly(names, " and ")
}

// doubts returns the end of a reason: what genhcl cannot tell about the regions' statements, if anything.
func doubts(regions []region, need clause) string {
	var all []string
	for _, r := range regions {
		all = append(all, r.of.someDoubts(need)...)
	}
	if len(all) == 0 {
		return ""
	}
	slices.Sort(all)
	return "; genhcl cannot tell " + Briefly(slices.Compact(all), ", or ")
}

// takesNoResource lists the starts of Karpenter's actions whose requests name no resource.
var takesNoResource = []string{"ec2:Describe", "iam:ListInstanceProfiles", "pricing:"}

// requests returns those that a grant is for, narrowed by what is true of any that an SDK sends.
func (s Statement) requests() (need clause, doubts []string) {
	c := compileStatement(s, everyKey)
	need = c.wide
	is := func(key, value string) { need = append(need, newTest(key, Strings{value}, plain, false, true)) }
	is("aws:securetransport", "true")
	if slices.ContainsFunc(takesNoResource, func(start string) bool { return strings.HasPrefix(s.Actions(), start) }) && s.Target() == "*" {
		is(targetKey, "*")
	}
	if fields := strings.Split(s.Target(), ":"); len(s.Resource) == 1 && len(fields) > 3 {
		if _, isRegion := facts.PartitionOf(fields[3]); isRegion {
			is("aws:requestedregion", fields[3])
		}
	}
	need.sort()
	return need, c.doubts
}
