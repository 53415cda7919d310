package instanceprofile

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/rules"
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

// validate reports the errors in the config, apart from those that iam.NewRole finds in the roles.
func (c Config) validate(scope *eks.Scope) error {
	var problems check.Problems
	problems.Nest("instanceProfile", c.InstanceProfile.validate(scope))
	problems.Nest("", check.Struct(c).Err())
	if c.Windows != nil {
		problems.Nest("windows.instanceProfile", c.windows().InstanceProfile.validate(scope))
		problems.Nest("windows", check.Needs(scope.Release, releases.Windows, "Windows"))
		if scope.Config.Cluster.IPFamily == eks.IPv6 {
			problems.Addf("windows", "EKS runs no Windows nodes in an IPv6 cluster")
		}
	}
	return problems.Err()
}

func (c ProfileConfig) validate(scope *eks.Scope) error {
	var problems check.Problems
	if check.IsOff(c.Enabled) {
		problems.Refuse(map[string]bool{"name": !c.Name.IsZero(), "path": c.Path != "", "tags": !c.Tags.IsEmpty()},
			"is set, but instanceProfile.enabled is false; remove one")
	}
	problems.Nest("tags", rules.TagsFit(c.Tags, scope.Config.Provider.DefaultTags, scope.Config.Tags))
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
