// Package audit holds a role's policies, from files or from AWS, against what a
// release of Karpenter needs.
package audit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/release"
)

// Subject is what is audited: all that bears on one role.
type Subject struct {
	// Names says what it was read from, for a reader.
	Names      []string
	Statements []policyeval.Statement
	// Boundary and Trust are nil if there is none, or it is not known.
	Boundary, Trust []policyeval.Statement

	// nodeRoles and queues hold the ARNs of those that come with it in a template or a state.
	nodeRoles, queues []string
}

// Hold compares a role's policies with the grants that the release needs, and reports what is missing or extra.
func Hold(s Subject, target Target) (*Report, error) {
	n, err := target.needs(s)
	if err != nil {
		return nil, err
	}
	r := findGaps(s, target, n, new(policyeval.Budget))
	var budget policyeval.Budget // a second one, so that what is extra is listed however hard the gaps were
	r.excess(n.permissions, s.Statements, &budget)
	if s.Trust != nil && !target.lacksIssuer() {
		r.excess(n.trust, s.Trust, &budget)
	}
	r.Passed = r.Passed && len(r.Undecided) == 0
	return r, nil
}

// Gaps is like [Hold], but does not look for what is extra.
func Gaps(s Subject, target Target, budget *policyeval.Budget) (*Report, error) {
	n, err := target.needs(s)
	if err != nil {
		return nil, err
	}
	return findGaps(s, target, n, budget), nil
}

func findGaps(s Subject, target Target, n needs, budget *policyeval.Budget) *Report {
	from, version := n.from, n.version
	r := &Report{
		Karpenter: version.String(), Subjects: s.Names, Notes: append([]string{}, n.notes...),
		Missing: []Finding{}, Undecided: []Finding{}, Broader: []Finding{}, Unneeded: []Finding{},
	}
	if from != version {
		r.UpgradeFrom = from.String()
	}
	if !version.Known() {
		r.Undecided = append(r.Undecided, Finding{Reason: fmt.Sprintf("Karpenter %s is newer than this genhcl knows, and may need more than %s", version, version.Minor())})
	}
	// Where no text could be read, that one finding says all that one for each grant would.
	r.unread(slices.Concat(s.Statements, s.Boundary))
	if isUnread(s.Boundary) {
		s.Boundary = nil
	}
	if !isUnread(s.Statements) {
		r.Fix = r.shortfall(n.permissions, s.Statements, s.Boundary, target, budget)
	}
	if fix, _ := json.Marshal(r.Fix); len(fix) > facts.MaxManagedPolicy { // it holds only text
		r.Notes = append(r.Notes, "The policy that closes the gap is too large for one managed policy: split its statements over two.")
	}

	switch {
	case s.Trust == nil:
		r.Notes = append(r.Notes, "The trust policy was not checked: --role alone reads it from AWS, or give it as a file of its own.")
	case target.lacksIssuer():
		r.Undecided = append(r.Undecided, Finding{Reason: "the trust policy cannot be judged without the cluster's issuer; give cluster.oidcIssuer"})
	default:
		if r.TrustFix = r.shortfall(n.trust, s.Trust, nil, target, budget); r.TrustFix != nil {
			r.Notes = append(r.Notes, "The trust that is needed follows from controller.identity, karpenter.namespace and karpenter.serviceAccount.")
		}
	}
	r.Passed = len(r.Missing)+len(r.Undecided) == 0
	return r
}

func isUnread(statements []policyeval.Statement) bool {
	return len(statements) > 0 && !slices.ContainsFunc(statements, func(s policyeval.Statement) bool { return !s.IsUnread() })
}

// unread reports what could not be seen. It may hold a Deny, so nothing passes beside it.
func (r *Report) unread(statements []policyeval.Statement) {
	for _, s := range statements {
		if s.IsUnread() {
			r.Undecided = append(r.Undecided, Finding{Source: s.Source, Reason: "may allow or deny anything: " + s.Doubt})
		}
	}
}

// shortfall reports the needed grants that the role may lack, and returns those that an Allow would settle.
func (r *Report) shortfall(needed, has, boundary []policyeval.Statement, target Target, budget *policyeval.Budget) *Document {
	role, limit := policyeval.NewJudge(has, isKarpenters, budget), policyeval.NewJudge(boundary, isKarpenters, budget)
	var fix []policyeval.Statement
	for _, grant := range r.split(needed, budget) {
		asked := inPartition(grant, target.home.Partition)
		ruling := role.Rule(asked)
		if ruling.WantsAllow {
			unnamed := grant
			unnamed.Sid, unnamed.Source = "", "" // a Sid could clash with the policy's own
			fix = append(fix, unnamed)
		}
		if boundary != nil && ruling.Verdict != policyeval.Missing {
			if within := limit.Rule(asked); within.Verdict != policyeval.Allowed {
				ruling = policyeval.Ruling{Verdict: within.Verdict, Reason: "in the permissions boundary, " + within.Reason}
			}
		}
		grant.Source = ""
		if finding := newFinding(grant, ruling.Reason); ruling.Verdict == policyeval.Missing {
			r.Missing = append(r.Missing, finding)
		} else if ruling.Verdict == policyeval.Undecided {
			r.Undecided = append(r.Undecided, finding)
		}
	}
	if len(fix) == 0 {
		return nil
	}
	return &Document{Version: "2012-10-17", Statement: policyeval.Merge(fix)}
}

// split returns the grants that are needed. The config's own statements may have too many, which is reported.
func (r *Report) split(needed []policyeval.Statement, budget *policyeval.Budget) (grants []policyeval.Statement) {
	var left []string
	for _, s := range needed {
		if s.Effect != policyeval.Allow {
			continue
		}
		some, isSplit := budget.Split(s)
		if grants = append(grants, some...); !isSplit {
			left = append(left, s.Source)
		}
	}
	r.notCompared("more may be missing", left)
	return grants
}

// excess reports the grants of the role that go beyond what is needed.
func (r *Report) excess(needed, has []policyeval.Statement, budget *policyeval.Budget) {
	needs := policyeval.NewNeeds(needed, has, budget)
	var left []string
	for _, s := range has {
		if s.Effect != policyeval.Allow || s.Doubt != "" {
			continue
		}
		for grant, excess := range needs.Excess(s) {
			switch excess {
			case policyeval.Broader:
				r.Broader = append(r.Broader, newFinding(grant, ""))
			case policyeval.Unneeded:
				r.Unneeded = append(r.Unneeded, newFinding(grant, ""))
			case policyeval.TooComplex:
				left = append(left, s.Source)
			case policyeval.Needed:
			}
		}
	}
	r.notCompared("more may be broader or unneeded", left)
}

// notCompared reports the statements, if any, that were not compared because the budget ran out.
func (r *Report) notCompared(consequence string, sources []string) {
	if len(sources) > 0 {
		r.Undecided = append(r.Undecided, Finding{Reason: fmt.Sprintf(
			"too many grants or patterns to compare in %s, so %s; use fewer actions, resources or wildcards",
			policyeval.Briefly(sources, " and "), consequence)})
	}
}

// inPartition drops China's name for EC2 from a grant that is used elsewhere.
func inPartition(grant policyeval.Statement, partition string) policyeval.Statement {
	const key = "iam:PassedToService"
	if services := grant.Condition["StringEquals"][key]; len(services) > 1 && grant.Why != "" && partition != "aws-cn" {
		grant.Condition = policyeval.Conditions{"StringEquals": {key: services[:1]}}
	}
	return grant
}

// isKarpenters picks the condition keys that some release's policy tests. A release whose own does
// not test one cannot be counted on to send it. Which other tags a request sets is up to the user.
func isKarpenters(key string) bool {
	return key != "aws:tagkeys" && (ownKeys()[key] || strings.Contains(key, "tag/kubernetes.io/cluster/"))
}

var ownKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, minor := range release.Minors() {
		version, _ := release.Parse(minor)
		statements, _ := policyeval.OfRelease(version) // which is a known one
		for _, statement := range statements {
			for _, tests := range statement.Condition {
				for key := range tests {
					keys[strings.ToLower(key)] = true
				}
			}
		}
	}
	return keys
})
