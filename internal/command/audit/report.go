package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// Report is the result of an audit. Its JSON is part of the command's contract.
type Report struct {
	// Passed says that nothing is missing or undecided.
	Passed      bool     `json:"passed"`
	Karpenter   string   `json:"karpenter"`
	UpgradeFrom string   `json:"upgradeFrom,omitempty"`
	Subjects    []string `json:"subjects"`
	// Missing and Undecided hold grants that are needed, and the other two grants of the role.
	Missing   []Finding `json:"missing"`
	Undecided []Finding `json:"undecided"`
	Broader   []Finding `json:"broader"`
	Unneeded  []Finding `json:"unneeded"`
	// Fix is a policy, and TrustFix statements for the trust policy, that close the gap as far as an Allow can.
	Fix      *Document `json:"fix"`
	TrustFix *Document `json:"trustFix"`
	Notes    []string  `json:"notes"`
}

// Document is an IAM policy.
type Document struct {
	Version   string
	Statement []policyeval.Statement
}

// Finding is about one action on one resource, or with neither about the audit as a whole.
type Finding struct {
	Action      string                `json:"action,omitempty"`
	NotAction   []string              `json:"notAction,omitempty"`
	Resource    string                `json:"resource,omitempty"`
	NotResource []string              `json:"notResource,omitempty"`
	Principal   policyeval.Principals `json:"principal,omitempty"`
	Conditions  policyeval.Conditions `json:"conditions,omitempty"`
	// Why is what Karpenter needs it for, and Source the statement that the role has it from.
	Why    string `json:"why,omitempty"`
	Source string `json:"source,omitempty"`
	Reason string `json:"reason,omitempty"`

	grant policyeval.Statement
}

func newFinding(grant policyeval.Statement, reason string) Finding {
	return Finding{
		Action: strings.Join(grant.Action, ""), NotAction: grant.NotAction, Resource: strings.Join(grant.Resource, ""), NotResource: grant.NotResource,
		Principal: grant.Principal, Conditions: grant.Condition, Why: grant.Why, Source: grant.Source, Reason: reason, grant: grant,
	}
}

// Tally counts the findings, in words.
func (r *Report) Tally() string {
	return fmt.Sprintf("%d missing, %d undecided, %d broader than needed, %d unneeded", len(r.Missing), len(r.Undecided), len(r.Broader), len(r.Unneeded))
}

// Text returns the report for a terminal.
func (r *Report) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Karpenter %s against %s: %s.\n", strings.TrimPrefix(r.UpgradeFrom+" and "+r.Karpenter, " and "), strings.Join(r.Subjects, ", "), r.Tally())
	writeFindings(&out, "Missing", r.Missing)
	writeFindings(&out, "Undecided", r.Undecided)
	writeFindings(&out, "Broader than needed", r.Broader)
	writeFindings(&out, "Unneeded", r.Unneeded)
	if len(r.Notes) > 0 {
		fmt.Fprintf(&out, "\nNotes\n  %s\n", strings.Join(r.Notes, "\n  "))
	}
	writeFix(&out, "Add this to the role's trust policy", r.TrustFix)
	writeFix(&out, "Give the role this policy, to close the gap as far as an Allow can", r.Fix)
	return out.String()
}

// writeFindings puts those of one statement and reason together.
func writeFindings(out *strings.Builder, heading string, findings []Finding) {
	if len(findings) > 0 {
		fmt.Fprintf(out, "\n%s\n", heading)
	}
	var grants []policyeval.Statement
	for _, f := range findings {
		if f.grant.Effect == "" {
			fmt.Fprintf(out, "  %s\n", strings.TrimSpace(f.Source+" "+f.Reason))
			continue
		}
		f.grant.Source = cmp.Or(f.Reason, "from "+f.Source)
		grants = append(grants, f.grant)
	}
	for _, s := range policyeval.Merge(grants) {
		lines := slices.Concat(s.Scope(), []string{s.Source})
		if s.Why != "" {
			lines = slices.Insert(lines, 0, "needed to: "+s.Why)
		}
		fmt.Fprintf(out, "  %s\n    %s\n", s.Actions(), strings.Join(lines, "\n    "))
	}
}

func writeFix(out *strings.Builder, heading string, fix *Document) {
	if fix != nil {
		document, _ := json.MarshalIndent(fix, "", "  ") // it holds only text
		fmt.Fprintf(out, "\n%s:\n%s\n", heading, document)
	}
}
