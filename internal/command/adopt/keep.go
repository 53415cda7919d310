package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// oldPolicy is an existing policy of the controller role, with how it differs from genhcl's policies.
type oldPolicy struct {
	account.Policy
	extra   []string // actions that it allows and genhcl's policies do not
	broader []string // actions that it allows on more resources, or with fewer conditions
	denied  []string // actions that it denies
	// tooComplex lists the statements that were not compared because that would take too long.
	tooComplex []string
	// overlaps is true if the policy is known to allow something that Karpenter needs.
	overlaps bool
}

// compare compares an existing policy with the permissions that Karpenter needs.
func compare(p account.Policy, needs *policyeval.ExcessChecker) oldPolicy {
	old := oldPolicy{Policy: p}
	for _, s := range p.Statements {
		if s.Effect == policyeval.Deny {
			s.Resource = nil // so that Grants returns each action once, and not once for each resource
			for _, grant := range s.Grants() {
				old.denied = append(old.denied, grant.Actions())
			}
			continue
		}
		for grant, excess := range needs.Classify(s) {
			switch excess {
			case policyeval.Needed:
				old.overlaps = true
			case policyeval.Broader:
				old.overlaps, old.broader = true, append(old.broader, grant.Actions())
			case policyeval.Unneeded:
				old.extra = append(old.extra, grant.Actions())
			case policyeval.TooComplex:
				old.tooComplex = append(old.tooComplex, s.Source)
			}
		}
	}
	old.extra, old.broader, old.denied = distinct(old.extra), distinct(old.broader), distinct(old.denied)
	return old
}

// distinct removes duplicates, and keeps the order.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		isRepeat := seen[text]
		seen[text] = true
		return isRepeat
	})
}

// keepExisting adds to the draft the policies and statements that the install has and genhcl would not generate.
// parts is what the draft generates so far.
func (a *Adoption) keepExisting(parts *infra.Parts) {
	needs := policyeval.FromDocument(parts.Controller.Permissions())
	a.classifyPolicies(parts.Controller, policyeval.NewExcessChecker(needs, nil, new(policyeval.Budget)))
	if len(a.controller.Attached)+len(parts.Controller.Policies)-len(a.ownPolicies) > facts.MaxAttachedPolicies {
		a.Draft.Set("controller.policy", iam.Inline, "more managed policies would exceed the role's quota")
	}
	budget := new(policyeval.Budget) // a new budget, in case complex policies used up the first
	a.keepTrust("controller.role", a.controller, parts.Controller.Role, budget)

	if a.ownsNodeRole() {
		generated := attachedARNs(parts.Nodes.Role)
		isGenerated := func(arn string) bool { return slices.Contains(generated, arn) }
		extra := slices.DeleteFunc(slices.Clone(a.nodes.Attached), isGenerated)
		a.Draft.Set("nodes.role.policyArns", extra, "")
		if total := len(generated) + len(extra); total > facts.MaxAttachedPolicies {
			a.Draft.Set("iam.maxAttachedPolicies", total, "the number of managed policies on the node role")
			a.notef("The node role will have %d managed policies. Check that the account's quota allows that.", total)
		}
		for _, name := range a.nodes.Inline {
			a.notef("The node role's inline policy %s is not in the config. Keep it, or copy it to a managed policy "+
				"and add that to nodes.role.policyArns.", name)
		}
		a.keepTrust("nodes.role", a.nodes, parts.Nodes.Role, budget)
	}
	if a.ownsQueue() {
		a.keepQueuePolicy(parts.Interruption, budget)
	}
}

func attachedARNs(role *iam.Role) (arns []string) {
	for _, attachment := range role.Attachments {
		arns = append(arns, attachment.PolicyARN.String())
	}
	return arns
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
		isOwn := slices.ContainsFunc(controller.Policies, func(own *iam.Policy) bool {
			return own.Name.String() == p.Name
		})
		switch {
		case isOwn && p.ARN == "":
			a.ownPolicies = append(a.ownPolicies, old)
			a.Draft.Set("controller.policy", iam.Inline, "")
		case isOwn:
			a.ownPolicies = append(a.ownPolicies, old)
			if folder := policyPath(p.ARN); folder != "/" {
				a.Draft.Set("iam.path", folder, "")
			}
		case old.overlaps && !shared:
			a.oldPolicies = append(a.oldPolicies, old)
		case p.ARN != "":
			kept = append(kept, p.ARN)
		default:
			a.notef("The controller's inline policy %s is not in the config. "+
				"Keep it, or copy it to controller.statements.", p.Name)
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
