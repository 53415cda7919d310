package instanceprofile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
)

// OS is the operating system of a role's nodes. It decides the type of the role's access entry or aws-auth row.
type OS string

// The values of an [OS].
const (
	Linux   OS = "linux"
	Windows OS = "windows"
)

// MaxRoles is how many entries [Config.Roles] may have. The controller's policy lists each role's ARN, and has a
// limited size.
const MaxRoles = 30

// RoleConfig configures a further node role, which a node class chooses with `nodeRole`. A new role takes its `path`,
// `permissionsBoundary`, `maxSessionDuration` and `tags` from `nodes.role` unless it sets them. It never takes
// `policyArns` or `trustStatements` from there.
type RoleConfig struct {
	Role iam.RoleConfig `load:"inline" validate:"-"`
	// InstanceProfile is the role's instance profile. By default it is created whenever the profile of `nodes.role` is.
	InstanceProfile ProfileConfig `yaml:"instanceProfile"`
	// OS is the operating system of the role's nodes. The default is `linux`.
	OS OS `yaml:"os" validate:"omitempty,oneof=linux windows"`
	// Access is how the cluster lets the role's nodes join. The default is `nodes.access`. Use `none` for a role that
	// already has access, as the role of a managed node group does.
	Access awsauth.Mode `yaml:"access" validate:"omitempty,oneof=access-entry aws-auth none"`
}

// entry is one node role in a [Config], whichever key it is under.
type entry struct {
	RoleConfig
	// key is the role's key in Config.Roles, or empty.
	key string
	// field is the path in the Config that contains instanceProfile, and roleField the path of the role's own keys.
	field, roleField string
	purpose          string // appears in Terraform addresses and AWS names, so never change it
	description      string
}

// entries returns the default role, the Windows role, and then the further roles by key. It leaves out a role whose key
// is invalid, and reports it in the error.
func (c Config) entries() ([]entry, error) {
	entries := []entry{{
		RoleConfig: RoleConfig{Role: c.Role, InstanceProfile: c.InstanceProfile},
		roleField:  "role", purpose: "node", description: "The nodes that Karpenter launches",
	}}
	if w := c.Windows; w != nil {
		entries = append(entries, entry{
			RoleConfig: RoleConfig{Role: w.Role, InstanceProfile: w.InstanceProfile, OS: Windows},
			field:      "windows", roleField: "windows.role",
			purpose: "windows", description: "The Windows nodes that Karpenter launches",
		})
	}
	var problems check.Problems
	if len(c.Roles) > MaxRoles {
		problems.Addf("roles", "has %d roles, and genhcl allows %d, so that the controller's policy has room for "+
			"them; let classes share a role", len(c.Roles), MaxRoles)
		return entries, problems.Err()
	}
	for _, key := range slices.Sorted(maps.Keys(c.Roles)) {
		next := entry{
			RoleConfig: c.Roles[key], key: key, field: "roles." + key, roleField: "roles." + key,
			purpose: awsscope.RolePurpose(key), description: "The nodes of Karpenter's classes with nodeRole " + key,
		}
		err := roleKey.Validate(key)
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.purpose == next.purpose }); i >= 0 {
			err = fmt.Errorf("would get the same names and Terraform addresses as %s, because those ignore case, "+
				"and treat _ as -; rename one of the two", entries[i].key)
		}
		problems.At([]string{"roles", key}, err)
		if err == nil {
			entries = append(entries, next)
		}
	}
	return entries, problems.Err()
}

var roleKey = check.Name("the key of a role", 64, `^[A-Za-z0-9][A-Za-z0-9_-]*$`,
	"letters, digits, - and _, starting with a letter or digit")

// inherit returns the role's config, with each unset field copied from the default role.
func (e entry) inherit(from iam.RoleConfig) iam.RoleConfig {
	role := e.Role
	if !role.ARN.IsZero() {
		return role
	}
	role.Path = cmp.Or(role.Path, from.Path)
	role.PermissionsBoundary = role.PermissionsBoundary.Or(from.PermissionsBoundary)
	role.MaxSessionDuration = cmp.Or(role.MaxSessionDuration, from.MaxSessionDuration)
	if role.Tags.IsZero() {
		role.Tags = from.Tags
	}
	// A further role exists to have other permissions, so it gets only those that it lists.
	if e.key == "" && role.PolicyARNs == nil {
		role.PolicyARNs = from.PolicyARNs
	}
	if e.key == "" && role.TrustStatements == nil {
		role.TrustStatements = from.TrustStatements
	}
	return role
}
