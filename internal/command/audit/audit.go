// Package audit checks that an IAM role has the permissions that a Karpenter release needs, and lists the role's extra
// permissions. A "grant" is a single permission: one action on one resource, with any conditions.
//
// Start reading at [Run]. It takes the role's policies, from [ReadFiles] or [ReadLive], and a [Target] that describes
// the cluster. Run builds the policy that genhcl would generate for the cluster, and package policyeval compares the
// role's policies with the generated policy.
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

// RolePolicies contains all the policies of the role to audit.
type RolePolicies struct {
	// Names lists the files or the role that the policies came from, for the first line of the report.
	Names []string
	// Statements contains the statements of all attached and inline policies.
	Statements []policyeval.Statement
	// Boundary is the permissions boundary, and Trust is the trust policy. Each is nil if the input does not have it.
	Boundary, Trust []policyeval.Statement

	// name is the role's name. It is empty if the input has only policies.
	name string
	// nodeRoles and queues are the ARNs of the node roles and queues that the same template or state defines.
	nodeRoles, queues []string
}

// Run compares a role's policies with the permissions that the release needs, and reports what is missing or extra.
func Run(role RolePolicies, target Target) (*Report, error) {
	r, err := FindMissing(role, target, new(policyeval.Budget))
	if err != nil {
		return nil, err
	}
	// This search gets its own work limit, so that the report can list extra permissions even if the search for missing
	// permissions reached its limit.
	budget := new(policyeval.Budget)
	r.addExcess(r.needed.permissions, role.Statements, budget)
	if role.Trust != nil && !target.lacksIssuer() {
		r.addExcess(r.needed.trust, role.Trust, budget)
	}
	if role.name != "" && role.name == target.controllerRole {
		r.adviseConfig(target)
	}
	r.Passed = r.Passed && len(r.Undecided) == 0
	return r, nil
}

// FindMissing is like [Run], but does not look for permissions that are too broad or unneeded.
func FindMissing(role RolePolicies, target Target, budget *policyeval.Budget) (*Report, error) {
	needed, err := target.requirements(role)
	if err != nil {
		return nil, err
	}
	r := &Report{
		Karpenter: needed.release.String(), Subjects: role.Names, needed: needed,
		// The lists are empty instead of nil, so that JSON shows [] and not null.
		Missing: []Finding{}, Undecided: []Finding{}, Broader: []Finding{}, Unneeded: []Finding{},
		Notes: append([]string{}, needed.notes...),
	}
	if needed.upgradeFrom != needed.release {
		r.UpgradeFrom = needed.upgradeFrom.String()
	}
	if version := needed.release; !version.Known() {
		r.Undecided = append(r.Undecided, Finding{Reason: fmt.Sprintf(
			"Karpenter %s is newer than this genhcl knows, and may need more permissions than %s",
			version, version.Minor())})
	}
	r.addUnreadable(slices.Concat(role.Statements, role.Boundary))
	// If no statement is readable, addUnreadable has already said so. Listing each needed permission would add nothing.
	if allUnreadable(role.Boundary) {
		role.Boundary = nil
	}
	if !allUnreadable(role.Statements) {
		r.Fix = r.addMissing(needed.permissions, role.Statements, role.Boundary, target, budget)
	}
	if fix, _ := json.Marshal(r.Fix); len(fix) > facts.MaxManagedPolicy { // strings always encode
		r.addNote("The suggested policy is too large for one managed policy. Split it into two policies.")
	}

	switch {
	case role.Trust == nil:
		r.addNote("The trust policy was not checked: pass it as a separate file, or use --role with no files.")
	case target.lacksIssuer():
		r.Undecided = append(r.Undecided, Finding{
			Reason: "the trust policy cannot be checked without the cluster's OIDC issuer; set cluster.oidcIssuer",
		})
	default:
		r.TrustFix = r.addMissing(needed.trust, role.Trust, nil, target, budget)
	}
	if r.TrustFix != nil {
		r.addNote("The required trust policy depends on controller.identity, karpenter.namespace and " +
			"karpenter.serviceAccount.")
	}
	r.Passed = len(r.Missing)+len(r.Undecided) == 0
	return r, nil
}

func allUnreadable(statements []policyeval.Statement) bool {
	isReadable := func(s policyeval.Statement) bool { return !s.IsUnreadable() }
	return len(statements) > 0 && !slices.ContainsFunc(statements, isReadable)
}

// addUnreadable reports each policy whose text is not available as undecided. Such a policy may contain a Deny, so
// the audit must not pass.
func (r *Report) addUnreadable(statements []policyeval.Statement) {
	for _, s := range statements {
		if s.IsUnreadable() {
			reason := "may allow or deny anything: " + s.Uncertainty
			r.Undecided = append(r.Undecided, Finding{Source: s.Source, Reason: reason})
		}
	}
}

// addMissing reports each needed permission that the role's statements or permissions boundary do not allow, or may not
// allow. It returns a policy with the Allow statements that the role lacks, or nil if the role lacks none.
func (r *Report) addMissing(
	needed, statements, boundary []policyeval.Statement, target Target, budget *policyeval.Budget,
) *Document {
	byRole := policyeval.NewEvaluator(statements, isKarpenterKey, budget)
	byBoundary := policyeval.NewEvaluator(boundary, isKarpenterKey, budget)
	var fix []policyeval.Statement
	for _, grant := range r.splitIntoGrants(needed, budget) {
		required := forPartition(grant, target.location.Partition)
		result := byRole.Evaluate(required)
		if result.NeedsAllow {
			unnamed := grant
			unnamed.Sid, unnamed.Source = "", "" // the user's policy may already have the same Sid
			fix = append(fix, unnamed)
		}
		if boundary != nil && result.Verdict != policyeval.Missing {
			if limited := byBoundary.Evaluate(required); limited.Verdict != policyeval.Allowed {
				result.Verdict, result.Reason = limited.Verdict, "in the permissions boundary, "+limited.Reason
			}
		}
		grant.Source = ""
		switch result.Verdict {
		case policyeval.Missing:
			r.Missing = append(r.Missing, newFinding(grant, result.Reason))
		case policyeval.Undecided:
			r.Undecided = append(r.Undecided, newFinding(grant, result.Reason))
		case policyeval.Allowed:
		}
	}
	if len(fix) == 0 {
		return nil
	}
	return &Document{Version: "2012-10-17", Statement: policyeval.Merge(fix)}
}

// splitIntoGrants splits the Allow statements in needed into pairs of action and resource. A statement that the user
// added in the config may have too many pairs for the work limit, and is then reported as undecided.
func (r *Report) splitIntoGrants(needed []policyeval.Statement, budget *policyeval.Budget) []policyeval.Statement {
	var all []policyeval.Statement
	var skipped []string
	for _, s := range needed {
		if s.Effect != policyeval.Allow {
			continue
		}
		grants, isSplit := budget.Split(s)
		if !isSplit {
			skipped = append(skipped, s.Source)
		}
		all = append(all, grants...)
	}
	r.addSkipped("more grants may be missing", skipped)
	return all
}

// addExcess reports the role's permissions that are broader than Karpenter needs, or not needed at all.
func (r *Report) addExcess(needed, statements []policyeval.Statement, budget *policyeval.Budget) {
	checker := policyeval.NewExcessChecker(needed, statements, budget)
	var skipped []string
	for _, s := range statements {
		if !s.IsCertainAllow() {
			continue
		}
		for grant, excess := range checker.Classify(s) {
			switch excess {
			case policyeval.Broader:
				r.Broader = append(r.Broader, newFinding(grant, ""))
			case policyeval.Unneeded:
				r.Unneeded = append(r.Unneeded, newFinding(grant, ""))
			case policyeval.TooComplex:
				skipped = append(skipped, s.Source)
			case policyeval.Needed:
			}
		}
	}
	r.addSkipped("more grants may be broader or unneeded", skipped)
}

// addSkipped reports the statements, if any, that were not checked because the audit reached its work limit.
func (r *Report) addSkipped(consequence string, sources []string) {
	if len(sources) > 0 {
		r.Undecided = append(r.Undecided, Finding{Reason: fmt.Sprintf(
			"too many grants or patterns to compare in %s, so %s; use fewer actions, resources or wildcards",
			policyeval.JoinFirstFew(sources, " and "), consequence)})
	}
}

// forPartition removes ec2.amazonaws.com.cn from the iam:PassedToService condition of a needed permission, unless the
// cluster is in China. Karpenter's published policy lists both of EC2's service names, but only China needs the .cn
// name.
func forPartition(grant policyeval.Statement, partition string) policyeval.Statement {
	const key = "iam:PassedToService"
	services, isFromRelease := grant.Condition["StringEquals"][key], grant.Why != ""
	if len(services) > 1 && isFromRelease && partition != "aws-cn" {
		grant.Condition = policyeval.Conditions{"StringEquals": {key: services[:1]}}
	}
	return grant
}

// isKarpenterKey reports whether the policy of some Karpenter release uses a condition key. If the audited release's
// permission has no condition on such a key, the release may not send the key, so an Allow that requires the key is not
// enough. aws:TagKeys is excluded, because the user can add any tags to a request.
func isKarpenterKey(key string) bool {
	return key != "aws:tagkeys" && (karpenterKeys()[key] || strings.Contains(key, "tag/kubernetes.io/cluster/"))
}

// karpenterKeys returns the condition keys in the policies of all known releases, in lower case.
var karpenterKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, minor := range release.Minors() {
		// Neither call can fail, because release.Minors lists only versions that genhcl knows.
		version, _ := release.Parse(minor)
		statements, _ := policyeval.ForRelease(version)
		for _, statement := range statements {
			for _, byKey := range statement.Condition {
				for key := range byKey {
					keys[strings.ToLower(key)] = true
				}
			}
		}
	}
	return keys
})
