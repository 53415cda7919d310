// Package audit holds a role's policies, from files or from AWS, against what a
// release of Karpenter needs.
package audit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/part"
	"github.com/genhcl/genhcl/internal/policy"
	"github.com/genhcl/genhcl/release"
)

// Subject is what is audited: all that bears on one role.
type Subject struct {
	// Names says what it was read from, for a reader.
	Names      []string
	Statements []policy.Statement
	// Boundary and Trust are nil if there is none, or it is not known.
	Boundary, Trust []policy.Statement

	// nodeRoles and queues hold the ARNs of those that come with it in a template or a state.
	nodeRoles, queues []string
}

// Hold judges a subject.
func Hold(s Subject, target Target) (*Report, error) {
	n, err := target.needs(s)
	if err != nil {
		return nil, err
	}
	from, version := part.Releases(target.config.Karpenter)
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
		r.Fix = r.shortfall(n.permissions, s.Statements, s.Boundary, target)
		r.excess(n.permissions, s.Statements)
	}
	if fix, _ := json.Marshal(r.Fix); len(fix) > aws.MaxManagedPolicy { // it holds only text
		r.Notes = append(r.Notes, "The policy that closes the gap is too large for one managed policy: split its statements over two.")
	}

	switch {
	case s.Trust == nil:
		r.Notes = append(r.Notes, "The trust policy was not checked: --role alone reads it from AWS, or give it as a file of its own.")
	case target.lacksIssuer():
		r.Undecided = append(r.Undecided, Finding{Reason: "the trust policy cannot be judged without the cluster's issuer; give cluster.oidcIssuer"})
	default:
		if r.TrustFix = r.shortfall(n.trust, s.Trust, nil, target); r.TrustFix != nil {
			r.Notes = append(r.Notes, "The trust that is needed follows from controller.identity, karpenter.namespace and karpenter.serviceAccount.")
		}
		r.excess(n.trust, s.Trust)
	}
	r.Passed = len(r.Missing)+len(r.Undecided) == 0
	return r, nil
}

func isUnread(statements []policy.Statement) bool {
	return len(statements) > 0 && !slices.ContainsFunc(statements, func(s policy.Statement) bool { return !s.IsUnread() })
}

// unread reports what could not be seen. It may hold a Deny, so nothing passes beside it.
func (r *Report) unread(statements []policy.Statement) {
	for _, s := range statements {
		if s.IsUnread() {
			r.Undecided = append(r.Undecided, Finding{Source: s.Source, Reason: "may allow or deny anything: " + s.Doubt})
		}
	}
}

// shortfall reports the needed grants that the role may lack, and returns those that an Allow would settle.
func (r *Report) shortfall(needed, has, boundary []policy.Statement, target Target) *Document {
	role, limit := policy.NewJudge(has, isKarpenters), policy.NewJudge(boundary, isKarpenters)
	var fix []policy.Statement
	for _, grant := range policy.Grants(needed) {
		asked := inPartition(grant, target.home.Partition)
		ruling := role.Rule(asked)
		if ruling.WantsAllow {
			unnamed := grant
			unnamed.Sid, unnamed.Source = "", "" // a Sid could clash with the policy's own
			fix = append(fix, unnamed)
		}
		if boundary != nil && ruling.Verdict != policy.Missing {
			if within := limit.Rule(asked); within.Verdict != policy.Allowed {
				ruling = policy.Ruling{Verdict: within.Verdict, Reason: "in the permissions boundary, " + within.Reason}
			}
		}
		grant.Source = ""
		if finding := newFinding(grant, ruling.Reason); ruling.Verdict == policy.Missing {
			r.Missing = append(r.Missing, finding)
		} else if ruling.Verdict == policy.Undecided {
			r.Undecided = append(r.Undecided, finding)
		}
	}
	if len(fix) == 0 {
		return nil
	}
	return &Document{Version: "2012-10-17", Statement: policy.Merge(fix)}
}

func (r *Report) excess(needed, has []policy.Statement) {
	judge := policy.NewJudge(needed, isKarpenters)
	denies := slices.DeleteFunc(slices.Clone(has), func(s policy.Statement) bool { return s.Effect != policy.Deny })
	for _, grant := range policy.Grants(has) {
		if grant.Doubt != "" {
			continue
		}
		switch judge.Excess(grant, denies) {
		case policy.Broader:
			r.Broader = append(r.Broader, newFinding(grant, ""))
		case policy.Unneeded:
			r.Unneeded = append(r.Unneeded, newFinding(grant, ""))
		case policy.Needed:
		}
	}
}

// inPartition drops China's name for EC2 from a grant that is used elsewhere.
func inPartition(grant policy.Statement, partition string) policy.Statement {
	const key = "iam:PassedToService"
	if services := grant.Condition["StringEquals"][key]; len(services) > 1 && grant.Why != "" && partition != "aws-cn" {
		grant.Condition = policy.Conditions{"StringEquals": {key: services[:1]}}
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
		statements, _ := policy.OfRelease(version) // which is a known one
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
