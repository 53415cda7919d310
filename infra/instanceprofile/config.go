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
	// The roles get the VPC CNI's permissions unless CNIPolicy is false, and Systems Manager's permissions unless
	// SSMPolicy is false.
	CNIPolicy *bool `yaml:"cniPolicy"`
	SSMPolicy *bool `yaml:"ssmPolicy"`
	// Windows adds a second role and instance profile, for Windows nodes. Nil means no Windows nodes.
	Windows *WindowsConfig `yaml:"windows"`
	// CreateSpotRole creates the service-linked role for spot instances, which the whole account shares.
	CreateSpotRole bool `yaml:"createSpotRole"`
}

// WindowsConfig configures the role and instance profile of Windows nodes. Windows nodes cannot share the Linux role,
// because a role can have only one access entry, and an entry is for either Linux or Windows.
type WindowsConfig struct {
	// Role is the IAM role of Windows nodes. Each setting defaults to its value in `nodes.role`, except `arn`, `name`
	// and `description`.
	Role iam.RoleConfig `yaml:"role"`
	// InstanceProfile is the instance profile of Windows nodes. By default it is created whenever the Linux profile is
	// created.
	InstanceProfile ProfileConfig `yaml:"instanceProfile"`
}

// ProfileConfig configures an instance profile. The zero value creates a profile with the default settings.
type ProfileConfig struct {
	// Enabled creates the instance profile. With `false`, Karpenter 0.32 or later creates a profile for each node class
	// that names the role. The default is `true`.
	Enabled *bool `yaml:"enabled"`
	// Name overrides the derived name of the instance profile.
	Name tf.String `yaml:"name" validate:"omitempty,profilename"`
	// Path is the instance profile's IAM path. The default is the path of its role.
	Path string `yaml:"path" validate:"omitempty,rolepath"`
	// Tags are extra tags for the instance profile, used instead of the role's tags. They override the top-level
	// `tags`.
	Tags tf.Map `yaml:"tags" validate:"tags"`
}

// validate reports the errors in the config, apart from those that iam.NewRole finds in the roles.
func (c Config) validate(scope *eks.Scope) error {
	var problems check.Problems
	problems.Nest("instanceProfile", c.InstanceProfile.validate(scope))
	problems.Nest("", check.Struct(c).Err())
	if c.Windows != nil {
		problems.Nest("windows.instanceProfile", c.windowsWithDefaults().InstanceProfile.validate(scope))
		problems.Nest("windows", check.Needs(scope.Release, releases.Windows, "Windows"))
		if scope.Config.Cluster.IPFamily == eks.IPv6 {
			problems.Addf("windows", "EKS runs no Windows nodes in an IPv6 cluster; remove this key")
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

// windowsWithDefaults returns the Windows config, with each unset field copied from the Linux config.
func (c Config) windowsWithDefaults() WindowsConfig {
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
