package adopt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// oldPolicy is an existing policy of the controller role, and its differences from the policies that genhcl generates.
type oldPolicy struct {
	account.Policy
	// differences describes what the role would lose without the policy.
	differences []string
	// overlaps is true if the policy is known to allow something that Karpenter needs.
	overlaps bool
}

// compare compares an existing policy with the permissions that Karpenter needs.
func compare(p account.Policy, needs *policyeval.ExcessChecker) oldPolicy {
	var denied, tooComplex []string
	allowed := map[policyeval.Excess][]string{}
	for _, s := range p.Statements {
		if s.Effect == policyeval.Deny {
			s.Resource = nil // so that Grants returns each action once, and not once for each resource
			for _, grant := range s.Grants() {
				denied = append(denied, grant.Actions())
			}
			continue
		}
		for grant, excess := range needs.Classify(s) {
			allowed[excess] = append(allowed[excess], grant.Actions())
			if excess == policyeval.TooComplex {
				tooComplex = append(tooComplex, s.Source)
			}
		}
	}
	old := oldPolicy{Policy: p, overlaps: len(allowed[policyeval.Needed])+len(allowed[policyeval.Broader]) > 0}
	add := func(what, list string) {
		if list != "" {
			old.differences = append(old.differences, p.Name+" "+what+": "+list)
		}
	}
	add("allows what genhcl's policies do not", listActions(allowed[policyeval.Unneeded]))
	add("is broader than genhcl's policies for these actions", listActions(allowed[policyeval.Broader]))
	add("denies", listActions(denied))
	add("has statements with too many actions, resources or wildcards to compare; check these by hand",
		policyeval.JoinFirstFew(tooComplex, " and "))
	return old
}

// maxListedActions limits the actions in one line. An AWS managed policy may have thousands.
const maxListedActions = 30

// listActions joins actions for a message, in their order and without duplicates.
func listActions(actions []string) string {
	seen := map[string]bool{}
	actions = slices.DeleteFunc(actions, func(action string) bool {
		isRepeat := seen[action]
		seen[action] = true
		return isRepeat
	})
	if more := len(actions) - maxListedActions; more > 0 {
		actions = append(actions[:maxListedActions], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(actions, ", ")
}

// keepExisting adds to the draft config the existing policies and statements that genhcl would not generate. parts
// contains the resources that the draft generates so far.
func (a *Adoption) keepExisting(parts *infra.Parts) {
	needs := policyeval.FromDocument(parts.Controller.Permissions())
	a.classifyPolicies(parts.Controller, policyeval.NewExcessChecker(needs, nil, new(policyeval.Budget)))
	if len(a.controller.Attached)+len(parts.Controller.Policies)-len(a.importedPolicies) > facts.MaxAttachedPolicies {
		a.Draft.Set("controller.policy", iam.Inline, "more managed policies would exceed the role's quota")
	}
	budget := new(policyeval.Budget) // a new work limit, in case comparing the policies above reached theirs
	a.keepTrust("controller.role", a.controller, parts.Controller.Role, budget)

	if a.importsNodeRole() {
		generated, extra := parts.Nodes.Role.Attachments, slices.Clone(a.nodes.Attached)
		for _, attachment := range generated {
			own := attachment.PolicyARN.String()
			extra = slices.DeleteFunc(extra, func(arn string) bool { return arn == own })
			if !slices.Contains(a.nodes.Attached, own) {
				a.newNodePolicies = append(a.newNodePolicies, path.Base(own))
			}
		}
		a.Draft.Set("nodes.role.policyArns", extra, "")
		if total := len(generated) + len(extra); total > facts.MaxAttachedPolicies {
			a.Draft.Set("iam.maxAttachedPolicies", total, "the number of managed policies on the node role")
			a.notef("The node role will have %d managed policies. Check that the account's quota allows that.", total)
		}
		for _, name := range a.nodes.Inline {
			a.notef("The node role's inline policy %s is not in the config. Leave it on the role, or copy it to "+
				"a managed policy and add that policy's ARN to nodes.role.policyArns.", name)
		}
		a.keepTrust("nodes.role", a.nodes, parts.Nodes.Role, budget)
	}
	if a.importsQueue() {
		a.keepQueuePolicy(parts.Interruption, budget)
	}
}

// classifyPolicies decides what happens to each existing policy of the controller role. A policy with a name that
// genhcl uses is imported. Any other policy is replaced if it allows something that Karpenter needs, and otherwise
// stays on the role.
func (a *Adoption) classifyPolicies(controller *iam.Controller, needs *policyeval.ExcessChecker) {
	var kept []string
	shared := a.controllerIsShared()
	if shared {
		a.notef("The controller's role serves another cluster too, so all its old policies stay. Running terraform " +
			"destroy would delete the role, and break Karpenter in the other cluster.")
	}
	for _, p := range a.policies {
		old := compare(p, needs)
		hasGeneratedName := slices.ContainsFunc(controller.Policies, func(own *iam.Policy) bool {
			return own.Name.String() == p.Name
		})
		switch {
		case hasGeneratedName:
			a.importedPolicies = append(a.importedPolicies, old)
			if p.ARN == "" {
				a.Draft.Set("controller.policy", iam.Inline, "")
			} else if folder := policyPath(p.ARN); folder != "/" {
				a.Draft.Set("iam.path", folder, "")
			}
		case old.overlaps && !shared:
			a.oldPolicies = append(a.oldPolicies, old)
		case p.ARN != "":
			kept = append(kept, p.ARN)
		default:
			a.notef("The controller's inline policy %s is not in the config. "+
				"Leave it on the role, or copy its statements to controller.statements.", p.Name)
		}
	}
	a.Draft.Set("controller.role.policyArns", kept, "")
}

// policyPath returns the IAM path in a policy's ARN, such as / or /team/.
func policyPath(arn string) string {
	_, rest, _ := strings.Cut(arn, ":policy")
	folder, _ := path.Split(rest)
	return folder
}
