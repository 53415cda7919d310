package infra

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// nodeIdentity is the role and the instance profile of Linux or of Windows nodes, under a key of the config. Either is
// zero if the config has none.
type nodeIdentity struct {
	key           string
	role          *iam.Role
	profile       *instanceprofile.Profile
	roleConfig    iam.RoleConfig
	profileConfig instanceprofile.ProfileConfig
}

func newNodeIdentity(
	key string, built *instanceprofile.Identity, role iam.RoleConfig, profile instanceprofile.ProfileConfig,
) nodeIdentity {
	built = cmp.Or(built, &instanceprofile.Identity{})
	return nodeIdentity{
		key, cmp.Or(built.Role, &iam.Role{}), cmp.Or(built.Profile, &instanceprofile.Profile{}), role, profile,
	}
}

// names reports whether a field of a class, such as role, holds the name. An expression may be wrapped in tostring.
func names(class tf.Object, field string, name tf.String) bool {
	value, _ := values.Get(class, field).(tf.String)
	return !name.IsZero() && (value.String() == name.String() || value.String() == tf.Call("tostring", name).String())
}

// identitySettings returns what nodes sign in and join the cluster with. other is the other operating system's.
func (p *Parts) identitySettings(id, other nodeIdentity) []drift.Setting {
	usesProfile := func(class tf.Object) impact.Effect {
		switch profile, _ := values.Get(class, "instanceProfile").(tf.String); {
		case names(class, "instanceProfile", id.profile.Name):
			return impact.Drain
		case len(class) == 0 || (profile.IsExpression() && !names(class, "instanceProfile", other.profile.Name)):
			return impact.MayReplace
		}
		return impact.None
	}
	usesRole := func(class tf.Object) impact.Effect {
		switch role, _ := values.Get(class, "role").(tf.String); {
		case names(class, "role", id.role.Name) || names(class, "instanceProfile", id.profile.Name):
			return impact.Drain
		case names(class, "role", other.role.Name) || names(class, "instanceProfile", other.profile.Name),
			values.Text(role) != "":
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
	role := drift.Setting{Key: id.key + ".role", Effect: impact.Replace, Reach: usesRole}
	profile := drift.Setting{Key: id.key + ".instanceProfile", Effect: impact.Replace, Reach: usesProfile}
	role.Why, profile.Why = ": that is the node role"+lose, ": that is the instance profile"+lose
	if role.Value = id.role.ARN(); !id.role.Exists() {
		role.Value = withPath(id.role.Path, id.role.Name)
	}
	profile.Value = withPath(id.profile.Path, id.profile.Name)
	base, path := key{"name", !p.config.Name.IsZero()}, key{"iam.path", p.config.IAM.Path != ""}
	rolePath := key{role.Key + ".path", id.roleConfig.Path != ""}

	access := cmp.Or(p.Access, &awsauth.Access{})
	entry := drift.Setting{Key: "nodes.access", Effect: impact.Drain, Why: lose, Reach: usesRole}
	rows := drift.Setting{Key: "nodes.applyAwsAuth", Effect: impact.Drain, Why: lose, Reach: usesRole}
	switch {
	case id.role.Name.IsZero(): // the role's own setting says that it is removed
		entry.Effect, rows.Effect = impact.None, impact.None
	case access.Mode == awsauth.AccessEntry:
		entry.Value, rows.Effect = tf.Text(string(awsauth.AccessEntry)), impact.None
	case access.Applies:
		rows.Value, entry.Effect = tf.Text("true"), impact.MayReplace
		entry.Why = ", so running nodes depend on the new rows in aws-auth" + drift.StopsThePlan
	}
	return []drift.Setting{
		first(role, key{role.Key + ".arn", id.role.Exists()}, key{role.Key + ".name", !id.roleConfig.Name.IsZero()},
			rolePath, base, path),
		first(profile, key{profile.Key + ".enabled", id.profileConfig.Enabled != nil && id.profile.Name.IsZero()},
			key{profile.Key + ".name", !id.profileConfig.Name.IsZero()},
			key{profile.Key + ".path", id.profileConfig.Path != ""}, rolePath, base, path),
		entry, rows,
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
