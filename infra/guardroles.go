package infra

import (
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
)

const cutOff = ", so running nodes would lose their credentials or their place in the cluster."

// guardKey returns the key under which a guard records something of a node role, such as its "instance profile". Users'
// state contains these keys, so never change them.
func guardKey(identity *instanceprofile.Identity, what string) string {
	switch {
	case identity.Key != "":
		return what + " of nodes.roles." + awsscope.RoleSlug(identity.Key)
	case identity.OS == instanceprofile.Windows:
		return "Windows " + what
	}
	return what
}

// furtherRoleGuards returns the roles of nodes.roles, and the parts of each that its running nodes depend on.
func (p *Parts) furtherRoleGuards() (roles guard.Members, parts []guard.Part) {
	roles = guard.Members{
		Purpose: "node-roles", Field: "nodes.roles", Max: instanceprofile.MaxRoles,
		Loss: cutOff + " First move the role's classes to another role, apply, and wait until their nodes are replaced.",
	}
	for _, identity := range p.Nodes.All() {
		if identity.Key == "" {
			continue
		}
		roles.Keys = append(roles.Keys, awsscope.RoleSlug(identity.Key))
		add := func(what string, present bool) {
			parts = append(parts, guard.Part{
				Key: guardKey(identity, what), Present: present,
				Loss: identity.Field + " no longer has its " + what + cutOff,
			})
		}
		add("instance profile", identity.Profile != nil)
		add("access entry", identity.Access == awsauth.AccessEntry)
		if identity.Access != awsauth.AccessEntry { // with an access entry, it is safe to remove the row
			add("row in aws-auth", p.Access.Applies && identity.Access != awsauth.None)
		}
	}
	return roles, append(parts, roles.Part())
}
