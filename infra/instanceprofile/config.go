package instanceprofile

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/awsauth"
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
	// Roles are further node roles, by the key with which a node class chooses them.
	Roles map[string]RoleConfig `yaml:"roles"`
	// Access is the [Identity.Access] of each role that does not set its own. Package awsauth validates it, and gives
	// the access.
	Access awsauth.Mode `yaml:"access"`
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

// validate reports the errors in an entry, apart from those that iam.NewRole finds in its role.
func (c Config) validate(scope *eks.Scope, e entry) error {
	var problems check.Problems
	problems.Nest("instanceProfile", e.InstanceProfile.validate(scope))
	problems.Nest("", check.Struct(e.RoleConfig).Err())
	if e.OS == Windows {
		field, fix := "", "remove this key"
		if e.key != "" {
			field, fix = "os", "remove this role"
		}
		problems.Nest(field, check.Needs(scope.Release, releases.Windows, "Windows"))
		if scope.Config.Cluster.IPFamily == eks.IPv6 {
			problems.Addf(field, "EKS runs no Windows nodes in an IPv6 cluster; %s", fix)
		}
	}
	if e.key != "" && !e.Role.ARN.IsZero() {
		problems.Nest("", awsauth.Config{Access: cmp.Or(e.Access, c.Access)}.RequireAccess())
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
