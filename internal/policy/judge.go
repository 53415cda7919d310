package policy

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws"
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

// Judge holds grants against the statements of one role.
type Judge struct {
	search
	statements []Statement
	// actions holds each statement's widest test of the action.
	actions []clause
	// written holds the key of each grant that is surely there.
	written map[string]bool
	isOwn   func(key string) bool
}

// NewJudge takes a role's statements. isOwn picks the condition keys, in lower case, that a
// request is taken to lack unless the grant says otherwise. Any other key that the grant does
// not test is not known, and what hangs on it is [Undecided].
func NewJudge(statements []Statement, isOwn func(key string) bool) *Judge {
	j := &Judge{statements: statements, written: map[string]bool{}, isOwn: isOwn}
	for _, s := range statements {
		action, _ := s.actionTest(true)
		j.actions = append(j.actions, clause{action})
	}
	for _, grant := range Grants(statements) {
		j.written[grant.Key()] = j.written[grant.Key()] || grant.Doubt == ""
	}
	return j
}

// about returns the statements of an effect that bear on a clause's actions.
func (j *Judge) about(c clause, effect string) (found []Statement) {
	for i, s := range j.statements {
		if s.Effect == effect && j.meets(c[:1], j.actions[i]) {
			found = append(found, s)
		}
	}
	return found
}

// Rule decides whether every request that a grant allows is allowed by the role.
func (j *Judge) Rule(grant Statement) Ruling {
	need, unsure := grant.requests()
	known := func(key string) bool {
		return j.isOwn(key) || slices.ContainsFunc(need, func(t test) bool { return t.key == key })
	}
	denies := j.sidesOf(j.about(need, Deny), need, known)
	if len(denies.sure) > 0 && j.escapes(need, denies.sure) == no {
		return Ruling{Missing, "denied by " + denies.sources(), false}
	}
	ruling := Ruling{}
	if len(denies.possible) > 0 {
		ruling = Ruling{Undecided, "some requests may be denied by " + denies.sources() + denies.hangsOn(), false}
	}
	if j.written[grant.Key()] {
		return ruling
	}

	related := j.about(need, Allow)
	allows := j.sidesOf(related, need, known)
	switch surely := j.escapes(need, allows.sure); {
	case surely == no:
		return ruling
	case len(related) == 0:
		ruling.Verdict, ruling.Reason = Missing, "no statement allows it"
	case len(allows.possible) == 0:
		ruling.Verdict, ruling.Reason = Missing, "allowed only on other resources or terms"
	case len(unsure) > 0:
		ruling.Verdict, ruling.Reason = Undecided, "what is needed depends on "+strings.Join(unsure, " and ")
	case surely == gaveUp:
		ruling.Verdict, ruling.Reason = Undecided, "too many patterns to compare in "+allows.sources()
	case j.escapes(need, allows.possible) == yes:
		ruling.Verdict, ruling.Reason = Missing, "allowed only on narrower terms, by "+allows.sources()
	default:
		ruling.Verdict, ruling.Reason = Undecided, "may be allowed by "+allows.sources()+allows.hangsOn()
	}
	ruling.WantsAllow = true
	return ruling
}

// sides holds the bounds of the statements that may meet a clause.
type sides struct {
	possible, sure []clause
	names, doubts  []string
}

func (j *Judge) sidesOf(statements []Statement, need clause, known func(string) bool) (s sides) {
	for _, statement := range statements {
		wide, doubts := statement.bound(true, known)
		if !j.meets(need, wide) {
			continue
		}
		s.possible, s.names = append(s.possible, wide), append(s.names, statement.Source)
		if narrow, _ := statement.bound(false, known); narrow != nil {
			s.sure = append(s.sure, narrow)
		}
		if statement.Doubt != "" {
			doubts = append(doubts, "whether it is there: "+statement.Doubt)
		}
		s.doubts = append(s.doubts, doubts...)
	}
	return s
}

func (s sides) sources() string { return strings.Join(s.names, " and ") }

func (s sides) hangsOn() string {
	if len(s.doubts) == 0 {
		return ""
	}
	return "; genhcl cannot tell " + strings.Join(slices.Compact(slices.Sorted(slices.Values(s.doubts))), ", or ")
}

// takesNoResource lists the starts of Karpenter's actions whose requests name no resource.
var takesNoResource = []string{"ec2:Describe", "iam:ListInstanceProfiles", "pricing:"}

// requests returns those that a grant is for, narrowed by what is true of any that an SDK sends.
func (s Statement) requests() (need clause, doubts []string) {
	need, doubts = s.bound(true, everyKey)
	is := func(key, value string) {
		need = append(need, test{key: key, patterns: []pattern{compile(value, plain)}})
	}
	is("aws:securetransport", "true")
	if slices.ContainsFunc(takesNoResource, func(start string) bool { return strings.HasPrefix(s.Actions(), start) }) && s.Target() == "*" {
		is(targetKey, "*")
	}
	if fields := strings.Split(s.Target(), ":"); len(s.Resource) == 1 && len(fields) > 3 {
		if _, isRegion := aws.PartitionOf(fields[3]); isRegion {
			is("aws:requestedregion", fields[3])
		}
	}
	return need, doubts
}

// Excess says how a grant of the role goes beyond what is needed.
type Excess uint8

// The three kinds of grant.
const (
	Needed Excess = iota
	// Broader allows something that is needed, and more.
	Broader
	// Unneeded allows nothing that is.
	Unneeded
)

// Excess holds a grant against the judge's statements, which are here what is needed.
// What denies takes away does not count.
func (j *Judge) Excess(grant Statement, denies []Statement) Excess {
	if j.written[grant.Key()] {
		return Needed
	}
	has := grant.widest()
	needs := j.sidesOf(j.about(has, Allow), has, everyKey).possible
	switch {
	case j.escapes(has, slices.Concat(needs, j.sidesOf(denies, has, everyKey).sure)) == no:
		return Needed
	case len(needs) == 0:
		return Unneeded
	}
	return Broader
}
