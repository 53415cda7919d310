package adopt

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// oldPolicy is a policy of the controller that ours take the place of.
type oldPolicy struct {
	account.Policy
	// These list the actions that it allows and ours do not, that it allows more widely, and that it denies.
	further, wider, denied []string
	// tooComplex lists the statements that were not compared because the budget ran out.
	tooComplex []string
	// overlaps says that it surely allows something that Karpenter needs.
	overlaps bool
}

func compare(p account.Policy, needs *policyeval.Needs) oldPolicy {
	old := oldPolicy{Policy: p}
	for _, s := range p.Statements {
		if s.Effect == policyeval.Deny {
			s.Resource = nil // which leaves one grant for each action
			for _, grant := range s.Grants() {
				old.denied = append(old.denied, grant.Actions())
			}
			continue
		}
		for grant, excess := range needs.Excess(s) {
			switch excess {
			case policyeval.Needed:
				old.overlaps = true
			case policyeval.Broader:
				old.overlaps, old.wider = true, append(old.wider, grant.Actions())
			case policyeval.Unneeded:
				old.further = append(old.further, grant.Actions())
			case policyeval.TooComplex:
				old.tooComplex = append(old.tooComplex, s.Source)
			}
		}
	}
	old.further, old.wider, old.denied = distinct(old.further), distinct(old.wider), distinct(old.denied)
	return old
}

// distinct drops repeats, and keeps the order.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		isRepeat := seen[text]
		seen[text] = true
		return isRepeat
	})
}

// keep adds to the config what the install has and parts, which were made of it so far, do not.
func (a *Adoption) keep(parts *infra.Parts) error {
	needs, err := policyeval.Of(parts.Controller.Permissions())
	if err != nil {
		return err
	}
	a.sortPolicies(parts.Controller, policyeval.NewNeeds(needs, nil, new(policyeval.Budget)))
	if len(a.controller.Attached)+len(parts.Controller.Policies)-len(a.ownPolicies) > facts.MaxAttachedPolicies {
		a.Draft.Set("controller.policy", iam.Inline, "the role has no room for more managed policies beside the old ones")
	}
	budget := new(policyeval.Budget) // a second one, so that hard policies leave enough for the trust
	err = a.keepTrust("controller.role", a.controller, parts.Controller.Role, budget)

	if a.ownsNodeRole() {
		given := attachedARNs(parts.Nodes.Role)
		further := slices.DeleteFunc(slices.Clone(a.nodes.Attached), func(arn string) bool { return slices.Contains(given, arn) })
		a.Draft.Set("nodes.role.policyArns", further, "")
		if total := len(given) + len(further); total > facts.MaxAttachedPolicies {
			a.Draft.Set("iam.maxAttachedPolicies", total, "what the node role needs")
			a.notef("The node role will have %d managed policies. Check that the account's quota allows that.", total)
		}
		for _, name := range a.nodes.Inline {
			a.notef("The node role's inline policy %s is not in the config. Keep it, or attach its like with nodes.role.policyArns.", name)
		}
		err = errors.Join(err, a.keepTrust("nodes.role", a.nodes, parts.Nodes.Role, budget))
	}
	if a.ownsQueue() {
		err = errors.Join(err, a.keepQueuePolicy(parts.Interruption, budget))
	}
	return err
}

func attachedARNs(role *iam.Role) (arns []string) {
	for _, attachment := range role.Attachments {
		arns = append(arns, attachment.PolicyARN.String())
	}
	return arns
}

// sortPolicies tells the controller's policies apart: those that genhcl itself once made, those
// that ours replace, and those that have nothing to do with Karpenter's needs, which stay.
func (a *Adoption) sortPolicies(controller *iam.Controller, needs *policyeval.Needs) {
	var foreign []string
	shared := a.isShared()
	if shared {
		a.notef("The controller's role serves another cluster too, so all its old policies stay. Destroying this config would delete the role under that cluster.")
	}
	for _, p := range a.policies {
		old := compare(p, needs)
		switch ours := slices.ContainsFunc(controller.Policies, func(own *iam.Policy) bool { return own.Name.String() == p.Name }); {
		case ours && p.ARN == "":
			a.ownPolicies = append(a.ownPolicies, old)
			a.Draft.Set("controller.policy", iam.Inline, "")
		case ours:
			a.ownPolicies = append(a.ownPolicies, old)
			if folder := policyPath(p.ARN); folder != "/" {
				a.Draft.Set("iam.path", folder, "")
			}
		case old.overlaps && !shared:
			a.oldPolicies = append(a.oldPolicies, old)
		case p.ARN != "":
			foreign = append(foreign, p.ARN)
		default:
			a.notef("The controller's inline policy %s is not in the config. Keep it, or copy it to controller.statements.", p.Name)
		}
	}
	a.Draft.Set("controller.role.policyArns", foreign, "")
}

func policyPath(arn string) string {
	_, rest, _ := strings.Cut(arn, ":policy")
	folder, _ := path.Split(rest)
	return folder
}
