package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/policy"
)

// Subject is what is audited: all that bears on one role.
type Subject struct {
	// Names says what it was read from, for a reader.
	Names      []string
	Statements []policy.Statement
	// Boundary and Trust are nil if there is none, or it is not known.
	Boundary, Trust []policy.Statement

	// defines holds the ARNs of the roles and queues that come with it in a template or a state.
	defines []string
}

func (s *Subject) add(other Subject) {
	s.Names, s.defines = append(s.Names, other.Names...), append(s.defines, other.defines...)
	s.Statements, s.Trust = append(s.Statements, other.Statements...), append(s.Trust, other.Trust...)
	s.Boundary = append(s.Boundary, other.Boundary...)
}

// inventory is the roles and policies of a template, a state or an account.
type inventory struct {
	roles    []*role
	policies []*managed
	defines  []string
}

// role may be one that is only named, by a policy that is attached to it.
type role struct {
	// name is its name in IAM, or else where it is defined.
	name                        string
	trust, statements, boundary []policy.Statement
}

type managed struct {
	// id is its ARN, or else where it is defined.
	id, name   string
	statements []policy.Statement
	attached   bool
}

func (inv *inventory) role(name string) *role {
	if at := slices.IndexFunc(inv.roles, func(r *role) bool { return r.name == name }); at >= 0 {
		return inv.roles[at]
	}
	inv.roles = append(inv.roles, &role{name: name})
	return inv.roles[len(inv.roles)-1]
}

// use returns a managed policy's statements, for a role.
func (inv *inventory) use(id string) []policy.Statement {
	for _, p := range inv.policies {
		if p.id == id {
			p.attached = true
			return p.statements
		}
	}
	return policy.Unread(path.Base(id), "it is attached, and its text is not in the file")
}

// pick finds the controller's role: the one that is asked for, or else the config's, or else the one
// that looks like it. With no such role, as in upstream's template, it takes the policies that no role has.
func (inv *inventory) pick(file string, target Target) (Subject, error) {
	found := inv.named(target.Role)
	if target.Role != "" && len(found) == 0 {
		return Subject{}, fmt.Errorf("has no role %s; its roles: %s", target.Role, names(inv.roles))
	}
	if len(found) == 0 {
		found = inv.named(target.controller)
	}
	for _, looksRight := range []func(*role) bool{(*role).launches, (*role).mentionsKarpenter} {
		if len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(inv.roles), func(r *role) bool { return !r.mayBeForPods() || !looksRight(r) })
		}
	}
	switch len(found) {
	case 0:
	case 1:
		r := found[0]
		return Subject{Names: []string{"the role " + r.name + " in " + file}, Statements: r.statements, Boundary: r.boundary, defines: inv.defines}, nil
	default:
		return Subject{}, fmt.Errorf("has several roles that may be the controller's; pick one with --role: %s", names(found))
	}

	s := Subject{defines: inv.defines}
	var loose []string
	for _, p := range inv.policies {
		if !p.attached {
			loose, s.Statements = append(loose, p.name), append(s.Statements, p.statements...)
		}
	}
	if len(loose) == 0 {
		return s, fmt.Errorf("has no role or policy that looks like the controller's; pick a role with --role: %s", names(inv.roles))
	}
	s.Names = []string{strings.Join(loose, ", ") + " in " + file}
	return s, nil
}

func (inv *inventory) named(name string) []*role {
	return slices.DeleteFunc(slices.Clone(inv.roles), func(r *role) bool {
		return !strings.EqualFold(r.name, name) && !strings.EqualFold(r.name, path.Base(name))
	})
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

// mayBeForPods is true too of a role whose trust is not known.
func (r *role) mayBeForPods() bool {
	return len(r.trust) == 0 || slices.ContainsFunc(r.trust, func(s policy.Statement) bool {
		return s.Doubt != "" || len(s.Principal["Federated"]) > 0 || strings.Contains(s.Target(), "pods.eks.") && !strings.Contains(s.Target(), "fargate")
	})
}

func (r *role) launches() bool { return len(policy.Named(r.statements, "ec2:CreateFleet")) > 0 }

func (r *role) mentionsKarpenter() bool {
	return slices.ContainsFunc(r.trust, func(s policy.Statement) bool { return strings.Contains(strings.ToLower(r.name+s.Key()), "karpenter") })
}
