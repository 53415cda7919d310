package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// inventory is the roles and policies of templates, states and accounts, taken together.
type inventory struct {
	files    []string
	roles    []*role
	policies []*managed
	// queues holds ARNs.
	queues []string
	// hidden stands for what a file makes, and does not show.
	hidden []policyeval.Statement
}

// role may be one that is only named, by a policy that is attached to it.
type role struct {
	// name is its name in IAM, or else where it is defined. It has ${...} if it may be any role.
	name, arn     string
	trust, inline []policyeval.Statement
	attached      []attachment
	// boundary is the ID of a policy.
	boundary string
}

// attachment has a doubt if it may not be there.
type attachment struct{ id, doubt string }

type managed struct {
	// id is its ARN, or else where it is defined.
	id, name   string
	statements []policyeval.Statement
}

func (inv *inventory) role(name string) *role {
	if at := slices.IndexFunc(inv.roles, func(r *role) bool { return r.name == name }); at >= 0 {
		return inv.roles[at]
	}
	inv.roles = append(inv.roles, &role{name: name})
	return inv.roles[len(inv.roles)-1]
}

func (r *role) attach(id, doubt string) {
	if !r.has(id) {
		r.attached = append(r.attached, attachment{id, doubt})
	}
}

func (r *role) has(id string) bool {
	return slices.ContainsFunc(r.attached, func(a attachment) bool { return a.id == id })
}

// doubted returns copies of statements that may not be there, or the statements if there is no doubt.
func doubted(statements []policyeval.Statement, doubt string) []policyeval.Statement {
	if doubt == "" {
		return statements
	}
	statements = slices.Clone(statements)
	for i := range statements {
		statements[i].Doubt = doubt
	}
	return statements
}

const notInFile = "it is attached, and its text is not in the file"

func (inv *inventory) text(id string) []policyeval.Statement {
	if at := slices.IndexFunc(inv.policies, func(p *managed) bool { return p.id == id }); at >= 0 {
		return inv.policies[at].statements
	}
	return policyeval.Unread(path.Base(id), notInFile)
}

func (inv *inventory) statementsOf(r *role) []policyeval.Statement {
	statements := slices.Clone(r.inline)
	for _, a := range r.attached {
		statements = append(statements, doubted(inv.text(a.id), a.doubt)...)
	}
	return statements
}

func (inv *inventory) where(test func(*role) bool) []*role {
	return slices.DeleteFunc(slices.Clone(inv.roles), func(r *role) bool { return !test(r) })
}

// subject returns the controller's role. With no role for pods, as in upstream's template, it takes the policies that no role has.
func (inv *inventory) subject(target Target) (Subject, error) {
	s, in := Subject{Statements: slices.Clone(inv.hidden), queues: inv.queues}, " in "+strings.Join(inv.files, " and ")
	picked, err := inv.controller(target)
	if err != nil {
		return s, err
	}
	for _, r := range inv.roles {
		switch {
		case r == picked:
			s.Names, s.Statements = []string{"the role " + r.name + in}, append(s.Statements, inv.statementsOf(r)...)
			if r.boundary != "" {
				s.Boundary = inv.text(r.boundary)
			}
		case strings.Contains(r.name, "${"):
			s.Statements = append(s.Statements, doubted(inv.statementsOf(r), "the file does not settle which role has it")...)
		case r.trusts("Service:ec2."):
			s.nodeRoles = append(s.nodeRoles, r.arn)
		}
	}
	if picked != nil {
		return s, nil
	}

	var loose []string
	for _, p := range inv.policies {
		if len(inv.where(func(r *role) bool { return r.has(p.id) || r.boundary == p.id })) == 0 {
			loose, s.Statements = append(loose, p.name), append(s.Statements, p.statements...)
		}
	}
	if len(loose) == 0 || len(inv.where((*role).isForPods)) > 0 {
		return s, fmt.Errorf("has no role or policy that looks like the controller's; pick a role with --role: %s", names(inv.roles))
	}
	s.Names = []string{strings.Join(loose, ", ") + in}
	return s, nil
}

// controller returns the role that is asked for, or else the config's, or else the one that looks like it, or nil.
func (inv *inventory) controller(target Target) (*role, error) {
	named := func(name string) []*role {
		return inv.where(func(r *role) bool {
			return strings.EqualFold(r.name, name) || strings.EqualFold(r.name, path.Base(name))
		})
	}
	launches := func(r *role) bool {
		trustUnknown := len(r.trust) == 0 || r.trust[0].Doubt != ""
		return (trustUnknown || r.isForPods()) && len(policyeval.Named(inv.statementsOf(r), "ec2:CreateFleet")) > 0
	}
	mentioned := func(r *role) bool {
		return r.isForPods() && (r.trusts("karpenter") || strings.Contains(strings.ToLower(r.name), "karpenter"))
	}
	guesses := [][]*role{named(target.Role)}
	if target.Role == "" {
		guesses = [][]*role{
			named(target.controller),
			inv.where(func(r *role) bool { return launches(r) && mentioned(r) }),
			inv.where(func(r *role) bool { return launches(r) || mentioned(r) }),
		}
	}
	for _, found := range guesses {
		if len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return nil, fmt.Errorf("has several roles that may be the controller's; pick one with --role: %s", names(found))
		}
	}
	if target.Role != "" {
		return nil, fmt.Errorf("has no role %s; its roles: %s", target.Role, names(inv.roles))
	}
	return nil, nil
}

func names(roles []*role) string {
	if len(roles) == 0 {
		return "there are none"
	}
	var listed []string
	for _, r := range roles {
		listed = append(listed, r.name)
	}
	return strings.Join(listed, ", ")
}

// trusts reports whether the trust policy holds some text, in a principal or a condition.
func (r *role) trusts(text string) bool {
	return slices.ContainsFunc(r.trust, func(s policyeval.Statement) bool { return strings.Contains(s.Key(), text) })
}

func (r *role) isForPods() bool {
	return slices.ContainsFunc([]string{"Service:pods.eks.", "system:serviceaccount:", "oidc.eks.", "oidc-eks.", "Federated:${"}, r.trusts)
}
