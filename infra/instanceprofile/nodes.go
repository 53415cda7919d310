// Package instanceprofile builds the IAM roles of Karpenter's nodes, and their instance profiles. Start at [New].
package instanceprofile

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Profile is an aws_iam_instance_profile.
type Profile struct {
	tf.Meta
	Name tf.String `tf:"name"`
	Path string    `tf:"path"`
	Role tf.String `tf:"role"`
	Tags tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Profile) TerraformType() string { return "aws_iam_instance_profile" }

// ARN returns a Terraform reference to the instance profile's ARN.
func (p *Profile) ARN() tf.String { return tf.Ref(p, "arn") }

// NameRef returns a Terraform reference to the instance profile's name. A resource that uses it waits for the profile.
func (p *Profile) NameRef() tf.String { return tf.Ref(p, "name") }

// ServiceLinkedRole is an aws_iam_service_linked_role.
type ServiceLinkedRole struct {
	tf.Meta
	Service tf.String `tf:"aws_service_name"`
	Tags    tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*ServiceLinkedRole) TerraformType() string { return "aws_iam_service_linked_role" }

// Identity is the IAM role and instance profile of either Linux or Windows nodes.
type Identity struct {
	Role *iam.Role
	// Profile is nil if the config turns it off.
	Profile *Profile
}

// Nodes contains all the IAM resources for Karpenter's nodes. The embedded Identity is for Linux nodes.
type Nodes struct {
	Identity
	// Windows and SpotRole are nil unless the config turns them on.
	Windows  *Identity
	SpotRole *ServiceLinkedRole

	scope *eks.Scope
}

// New validates config, and returns the node roles with the AWS managed policies that the scope's release needs.
func New(scope *eks.Scope, config Config) (*Nodes, error) {
	if scope == nil {
		return nil, scope.Err()
	}
	var problems check.Problems
	identity, err := config.newIdentity(scope, linux, config.Role, config.InstanceProfile)
	problems.NestList("role", err)
	n := &Nodes{Identity: identity, scope: scope}
	if config.Windows != nil {
		filled := config.windowsWithDefaults()
		if err != nil { // The Windows role would inherit the Linux role's errors, and report them again.
			filled.Role = config.Windows.Role
		}
		identity, err := config.newIdentity(scope, windows, filled.Role, filled.InstanceProfile)
		problems.NestList("windows.role", err)
		n.Windows = &identity
	}
	problems.Nest("", config.validate(scope))
	if err := cmp.Or(problems.Err(), scope.Err()); err != nil {
		return nil, err
	}
	if !check.IsOff(config.CNIPolicy) && !n.Role.Exists() && scope.Config.Cluster.IPFamily == eks.IPv6 {
		n.Role.Embed(scope, linux.purpose+"-cni-ipv6", tf.String{}, ipv6CNI(scope))
	}
	if config.CreateSpotRole {
		n.SpotRole = &ServiceLinkedRole{Meta: scope.Meta("spot"), Service: scope.Principal("spot"), Tags: scope.Tags()}
		n.SpotRole.Comment = "Every spot instance of the account needs this role, and destroy deletes it."
		unique := awsscope.IAMName(scope, "service-linked role for", tf.String{}, "")
		unique.Attribute = "aws_service_name"
		unique.Field, unique.WayOut = "nodes.createSpotRole", "set it for one cluster of each account"
		n.SpotRole.Unique = unique
	}
	return n, nil
}

// newIdentity returns a node role with its instance profile. Any error is about the role's config.
func (c Config) newIdentity(
	scope *eks.Scope, kind nodeKind, roleConfig iam.RoleConfig, profile ProfileConfig,
) (Identity, error) {
	role, err := iam.NewRole(scope, c.roleSpec(kind, scope), roleConfig)
	if err != nil {
		return Identity{}, err
	}
	role.Comment = kind.description + " run as this role."
	identity := Identity{Role: role}
	if !check.IsOff(profile.Enabled) {
		identity.Profile = &Profile{
			Meta: scope.Meta(kind.purpose),
			Name: scope.Name(profile.Name, kind.purpose, facts.MaxInstanceProfileName),
			Path: cmp.Or(profile.Path, role.Path),
			Role: role.NameRef(),
			Tags: role.Tags,
		}
		if !profile.Tags.IsZero() {
			identity.Profile.Tags = scope.Tags(profile.Tags)
		}
		nameField := kind.field + ".instanceProfile.name"
		identity.Profile.Unique = awsscope.IAMName(scope, "instance profile", profile.Name, nameField)
		identity.Profile.Lifecycle.ReplaceTriggeredBy = role.ReplaceTriggers()
	}
	return identity, nil
}

// AddTo implements [tf.Component].
func (n *Nodes) AddTo(stack *tf.Stack) {
	if n == nil {
		return
	}
	stack.Include(n.scope)
	for _, identity := range []*Identity{&n.Identity, n.Windows} {
		if identity == nil {
			continue
		}
		stack.Include(identity.Role)
		if identity.Profile != nil {
			stack.Add(identity.Profile)
		}
	}
	if n.SpotRole != nil {
		stack.Add(n.SpotRole)
	}
}
