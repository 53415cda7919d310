package instanceprofile

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

// Config configures the node roles and their instance profiles.
type Config struct {
	Role            iam.RoleConfig `yaml:"role"`
	InstanceProfile ProfileConfig  `yaml:"instanceProfile"`
	// CNIPolicy and SSMPolicy set to false leave those rights off the roles.
	CNIPolicy *bool `yaml:"cniPolicy"`
	SSMPolicy *bool `yaml:"ssmPolicy"`
	// Windows adds a second role and profile. Nil adds none.
	Windows *WindowsConfig `yaml:"windows"`
	// CreateSpotRole creates the account's one service-linked role for spot.
	CreateSpotRole bool `yaml:"createSpotRole"`
}

// WindowsConfig configures the identity of Windows nodes, which cannot share the
// Linux role: a role has one access entry, of one type.
type WindowsConfig struct {
	// Role is the Windows role. What it leaves out comes from `nodes.role`, except the
	// ARN, name and description.
	Role iam.RoleConfig `yaml:"role"`
	// InstanceProfile is the Windows profile. By default there is one if Linux nodes have one.
	InstanceProfile ProfileConfig `yaml:"instanceProfile"`
}

// ProfileConfig configures an instance profile. The zero value creates one.
type ProfileConfig struct {
	// Enabled creates the profile. With `false` it is left to Karpenter, which from 0.32
	// makes one for each node class that names the role. The default is `true`.
	Enabled *bool `yaml:"enabled"`
	// Name replaces the derived name.
	Name tf.String `yaml:"name" validate:"omitempty,profilename"`
	// Path is the profile's IAM path. The default is its role's.
	Path string `yaml:"path" validate:"omitempty,rolepath"`
	// Tags are laid over the common tags, in place of the role's.
	Tags tf.Map `yaml:"tags" validate:"tags"`
}

// Validate reports every mistake in the config.
func (c Config) Validate(shared eks.Config) error {
	var problems check.Problems
	validate := func(field, purpose string, role iam.RoleConfig, profile ProfileConfig) {
		problems.Nest(field+".role", role.Validate(shared, c.roleSpec(purpose, shared)))
		var own check.Problems
		if check.IsOff(profile.Enabled) {
			own.Refuse(map[string]bool{"name": !profile.Name.IsZero(), "path": profile.Path != "", "tags": !profile.Tags.IsEmpty()},
				"is set, but instanceProfile.enabled is false; remove one")
		}
		own.Nest("tags", check.TagsFit(profile.Tags, shared.Provider.DefaultTags, shared.Tags))
		problems.Nest(field+".instanceProfile", own.Err())
	}
	validate("", linux, c.Role, c.InstanceProfile)
	problems.Nest("", check.Struct(c).Err())
	if c.Windows != nil {
		validate("windows", windows, c.Windows.Role, c.windows().InstanceProfile)
		problems.Nest("windows", check.Needs(awsscope.Release(shared.Karpenter), releases.Windows, "Windows"))
		if shared.Cluster.IPFamily == eks.IPv6 {
			problems.Addf("windows", "EKS runs no Windows nodes in an IPv6 cluster")
		}
	}
	return problems.Err()
}

// windows returns the Windows config with its gaps filled from the Linux one.
func (c Config) windows() WindowsConfig {
	filled := *c.Windows
	filled.InstanceProfile.Enabled = cmp.Or(filled.InstanceProfile.Enabled, c.InstanceProfile.Enabled)
	role := &filled.Role
	if !role.ARN.IsZero() {
		return filled
	}
	role.Path = cmp.Or(role.Path, c.Role.Path)
	role.PermissionsBoundary = role.PermissionsBoundary.Or(c.Role.PermissionsBoundary)
	role.MaxSessionDuration = cmp.Or(role.MaxSessionDuration, c.Role.MaxSessionDuration)
	if role.PolicyARNs == nil {
		role.PolicyARNs = c.Role.PolicyARNs
	}
	if role.TrustStatements == nil {
		role.TrustStatements = c.Role.TrustStatements
	}
	if role.Tags.IsZero() {
		role.Tags = c.Role.Tags
	}
	return filled
}
