package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// Report is the result of an audit. Users' scripts read its JSON, so the fields must not change.
type Report struct {
	// Passed is true if nothing is missing or undecided.
	Passed      bool   `json:"passed"`
	Karpenter   string `json:"karpenter"`
	UpgradeFrom string `json:"upgradeFrom,omitempty"`
	// Subjects lists the files or the role that were audited.
	Subjects []string `json:"subjects"`
	// Missing lists the permissions that Karpenter needs and the role lacks. Undecided lists what the audit could not
	// check.
	Missing   []Finding `json:"missing"`
	Undecided []Finding `json:"undecided"`
	// Broader lists the role's permissions that allow more than Karpenter needs. Unneeded lists the role's permissions
	// that Karpenter does not use at all.
	Broader  []Finding `json:"broader"`
	Unneeded []Finding `json:"unneeded"`
	// Fix is a policy with the missing permissions, and TrustFix has the missing statements of the trust policy.
	// Neither can override a Deny or a permissions boundary. Each is nil if there is nothing to add.
	Fix      *Document `json:"fix"`
	TrustFix *Document `json:"trustFix"`
	Notes    []string  `json:"notes"`

	needed requirements
	// applyFixes and applyFixesTrust say that the config manages the policy, so the text shows none to add by hand.
	applyFixes, applyFixesTrust bool
}

func (r *Report) addNote(note string) { r.Notes = append(r.Notes, note) }

// Document is an IAM policy.
type Document struct {
	Version   string
	Statement []policyeval.Statement
}

// Finding is one entry of a report. It is about one permission or, if it has no action, about the audit as a whole.
type Finding struct {
	Action      string                `json:"action,omitempty"`
	NotAction   []string              `json:"notAction,omitempty"`
	Resource    string                `json:"resource,omitempty"`
	NotResource []string              `json:"notResource,omitempty"`
	Principal   policyeval.Principals `json:"principal,omitempty"`
	Conditions  policyeval.Conditions `json:"conditions,omitempty"`
	// Why says what Karpenter needs the permission for.
	Why string `json:"why,omitempty"`
	// Source names the statement or policy of the role that the finding is about.
	Source string `json:"source,omitempty"`
	// Reason says why the permission is missing or undecided.
	Reason string `json:"reason,omitempty"`

	grant policyeval.Statement
}

func newFinding(grant policyeval.Statement, reason string) Finding {
	return Finding{
		Action: strings.Join(grant.Action, ""), NotAction: grant.NotAction,
		Resource: strings.Join(grant.Resource, ""), NotResource: grant.NotResource,
		Principal: grant.Principal, Conditions: grant.Condition,
		Why: grant.Why, Source: grant.Source, Reason: reason, grant: grant,
	}
}

// Summary returns one line with the number of findings of each kind.
func (r *Report) Summary() string {
	return fmt.Sprintf("%d missing, %d undecided, %d broader than needed, %d unneeded",
		len(r.Missing), len(r.Undecided), len(r.Broader), len(r.Unneeded))
}

// Text returns the report formatted for a terminal.
func (r *Report) Text() string {
	var out strings.Builder
	releases := r.Karpenter
	if r.UpgradeFrom != "" {
		releases = r.UpgradeFrom + " and " + r.Karpenter
	}
	fmt.Fprintf(&out, "Karpenter %s against %s: %s.\n", releases, strings.Join(r.Subjects, ", "), r.Summary())
	writeFindings(&out, "Missing", r.Missing)
	writeFindings(&out, "Undecided", r.Undecided)
	writeFindings(&out, "Broader than needed", r.Broader)
	writeFindings(&out, "Unneeded", r.Unneeded)
	if len(r.Notes) > 0 {
		fmt.Fprintf(&out, "\nNotes\n  %s\n", strings.Join(r.Notes, "\n  "))
	}
	if !r.applyFixesTrust {
		writeFix(&out, "Add this to the role's trust policy", r.TrustFix)
	}
	if !r.applyFixes {
		writeFix(&out, "Give the role this policy (it cannot override a Deny or a permissions boundary)", r.Fix)
	}
	return out.String()
}

// writeFindings writes one section of the report. It groups the findings that have the same statement and reason.
func writeFindings(out *strings.Builder, heading string, findings []Finding) {
	if len(findings) > 0 {
		fmt.Fprintf(out, "\n%s\n", heading)
	}
	var grants []policyeval.Statement
	for _, f := range findings {
		if f.grant.Effect == "" { // the finding is not about one permission
			fmt.Fprintf(out, "  %s\n", strings.TrimSpace(f.Source+" "+f.Reason))
			continue
		}
		// Source is reused for the last line of the entry, so that Merge combines only entries with the same last line.
		f.grant.Source = cmp.Or(f.Reason, "from "+f.Source)
		grants = append(grants, f.grant)
	}
	for _, s := range policyeval.Merge(grants) {
		lines := append(s.Scope(), s.Source)
		if s.Why != "" {
			lines = slices.Insert(lines, 0, "needed to: "+s.Why)
		}
		fmt.Fprintf(out, "  %s\n    %s\n", s.Actions(), strings.Join(lines, "\n    "))
	}
}

func writeFix(out *strings.Builder, heading string, fix *Document) {
	if fix != nil {
		document, _ := json.MarshalIndent(fix, "", "  ") // strings always encode
		fmt.Fprintf(out, "\n%s:\n%s\n", heading, document)
	}
}
