package infra

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// nodeIdentity is a node role and its instance profile, with their config. Either is zero if the config has none.
type nodeIdentity struct {
	config  nodeRoleAt
	role    *iam.Role
	profile *instanceprofile.Profile
	access  awsauth.Mode
}

// nodeRoleFields returns the [instanceprofile.Identity.Field] of every node role that either config has.
func nodeRoleFields(old, next *Parts) (fields []string) {
	for _, identity := range slices.Concat(old.orZero().Nodes.All(), next.orZero().Nodes.All()) {
		if !slices.ContainsFunc(fields, func(field string) bool { return sameRole(field, identity.Field) }) {
			fields = append(fields, identity.Field)
		}
	}
	return fields
}

// sameRole reports whether two fields give a role the same names and addresses. See [awsscope.RoleSlug].
func sameRole(a, b string) bool { return awsscope.RoleSlug(a) == awsscope.RoleSlug(b) }

// nodeIdentities returns an identity for each of the fields, whether or not the config has that role.
func (p *Parts) nodeIdentities(fields []string) (all []nodeIdentity) {
	built, configs := p.Nodes.All(), p.config.Nodes.all()
	for _, field := range fields {
		id := nodeIdentity{nodeRoleAt{field: field, roleField: field}, &iam.Role{}, &instanceprofile.Profile{}, ""}
		if field == windowsField {
			id.config.roleField += ".role"
		}
		if i := slices.IndexFunc(configs, func(c nodeRoleAt) bool { return sameRole(c.field, field) }); i >= 0 {
			id.config = configs[i]
		}
		isThis := func(b *instanceprofile.Identity) bool { return sameRole(b.Field, field) }
		if i := slices.IndexFunc(built, isThis); i >= 0 {
			id.role, id.profile = cmp.Or(built[i].Role, id.role), cmp.Or(built[i].Profile, id.profile)
			id.access = built[i].Access
		}
		all = append(all, id)
	}
	return all
}

// names reports whether a field of a class, such as role, holds the name. An expression may be wrapped in tostring.
func names(class tf.Object, field string, name tf.String) bool {
	value, _ := values.Get(class, field).(tf.String)
	return !name.IsZero() && (value.String() == name.String() || value.String() == tf.Call("tostring", name).String())
}

// identitySettings returns what nodes sign in and join the cluster with. all has every node role.
func (p *Parts) identitySettings(id nodeIdentity, all []nodeIdentity) []drift.Setting {
	namesAny := func(class tf.Object) bool {
		return slices.ContainsFunc(all, func(other nodeIdentity) bool {
			return names(class, "role", other.role.Name) || names(class, "instanceProfile", other.profile.Name)
		})
	}
	usesProfile := func(class tf.Object) impact.Effect {
		switch profile, _ := values.Get(class, "instanceProfile").(tf.String); {
		case names(class, "instanceProfile", id.profile.Name):
			return impact.Drain
		case len(class) == 0 || (profile.IsExpression() && !namesAny(class)):
			return impact.MayReplace
		}
		return impact.None
	}
	usesRole := func(class tf.Object) impact.Effect {
		switch role, _ := values.Get(class, "role").(tf.String); {
		case names(class, "role", id.role.Name) || names(class, "instanceProfile", id.profile.Name):
			return impact.Drain
		case namesAny(class), values.Text(role) != "":
			return impact.None
		}
		return impact.MayReplace // a profile of the user's can hold any role
	}
	// first returns a setting under the first of the keys that the config has.
	type key struct {
		path string
		set  bool
	}
	first := func(s drift.Setting, keys ...key) drift.Setting {
		s.Default = true
		for _, k := range keys {
			if k.set && s.Default {
				s.Key, s.Default = k.path, false
			}
		}
		return s
	}
	const lose = ", so running nodes lose their credentials or their place in the cluster" + drift.StopsThePlan
	role := drift.Setting{Key: id.config.roleField, Effect: impact.Replace, Reach: usesRole}
	profile := drift.Setting{Key: id.config.field + ".instanceProfile", Effect: impact.Replace, Reach: usesProfile}
	role.Why, profile.Why = ": that is the node role"+lose, ": that is the instance profile"+lose
	if role.Value = id.role.ARN(); !id.role.Exists() {
		role.Value = withPath(id.role.Path, id.role.Name)
	}
	profile.Value = withPath(id.profile.Path, id.profile.Name)
	base, path := key{"name", !p.config.Name.IsZero()}, key{"iam.path", p.config.IAM.Path != ""}
	rolePath := key{role.Key + ".path", id.config.Role.Path != ""}
	if !rolePath.set && !id.role.Exists() && !id.role.Name.IsZero() { // a new role inherits the path
		rolePath = key{"nodes.role.path", p.config.Nodes.Role.Path != ""}
	}

	access := cmp.Or(p.Access, &awsauth.Access{})
	entry := drift.Setting{Key: "nodes.access", Effect: impact.Drain, Why: lose, Reach: usesRole}
	rows := drift.Setting{Key: "nodes.applyAwsAuth", Effect: impact.Drain, Why: lose, Reach: usesRole}
	if id.config.Access != "" {
		entry.Key = id.config.field + ".access"
	}
	if id.access == awsauth.None && access.Applies {
		rows.Key = entry.Key
	}
	switch {
	case id.role.Name.IsZero(): // the role's own setting says that it is removed
		entry.Effect, rows.Effect = impact.None, impact.None
	case id.access == awsauth.AccessEntry && p.Access != nil:
		entry.Value, rows.Effect = tf.Text(string(awsauth.AccessEntry)), impact.None
	case access.Applies && id.access != awsauth.None:
		rows.Value, entry.Effect = tf.Text("true"), impact.MayReplace
		entry.Why = ", so running nodes depend on the new rows in aws-auth" + drift.StopsThePlan
	}
	os := drift.Setting{Key: id.config.field + ".os", Effect: impact.Drain, Why: lose, Reach: usesRole, Optional: true}
	if id.access != "" && id.access != awsauth.None {
		os.Value = tf.Text(string(cmp.Or(id.config.OS, instanceprofile.Linux)))
	}
	return []drift.Setting{
		first(role, key{role.Key + ".arn", id.role.Exists()}, key{role.Key + ".name", !id.config.Role.Name.IsZero()},
			rolePath, base, path),
		first(profile,
			key{profile.Key + ".enabled", id.config.InstanceProfile.Enabled != nil && id.profile.Name.IsZero()},
			key{profile.Key + ".name", !id.config.InstanceProfile.Name.IsZero()},
			key{profile.Key + ".path", id.config.InstanceProfile.Path != ""}, rolePath, base, path),
		entry, rows, os,
	}
}

// withPath returns an IAM name after its path, unless that is the default. Terraform replaces the role or the profile
// if either changes.
func withPath(path string, name tf.String) tf.String {
	if name.IsZero() || path == "" || path == "/" {
		return name
	}
	return tf.Concat(tf.Text(path), name)
}
