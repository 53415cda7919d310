// Package instanceprofile builds the IAM roles of Karpenter's nodes, and their instance profiles. Start at [New].
package instanceprofile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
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

// Identity is one node role, with its instance profile.
type Identity struct {
	Role *iam.Role
	// Profile is nil if the config turns it off.
	Profile *Profile
	// Key is the role's key in nodes.roles. It is empty for the default roles of Linux and Windows nodes.
	Key string
	// Field is the config key that contains the instanceProfile: nodes, nodes.windows or nodes.roles.KEY. RoleField is
	// the config key that contains the role's arn and name, such as nodes.role or nodes.roles.KEY.
	Field, RoleField string
	// OS and Access are never empty: they have their defaults.
	OS     OS
	Access awsauth.Mode
}

// Nodes contains all the IAM resources for Karpenter's nodes. The embedded Identity is the default for Linux nodes.
// [Nodes.All] lists every identity.
type Nodes struct {
	Identity
	// Windows and SpotRole are nil unless the config turns them on.
	Windows  *Identity
	SpotRole *ServiceLinkedRole
	// Roles has an identity for each key of [Config.Roles].
	Roles map[string]*Identity

	scope *eks.Scope
}

// New validates config, and returns the node roles with the AWS managed policies that the scope's release needs.
func New(scope *eks.Scope, config Config) (*Nodes, error) {
	if scope == nil {
		return nil, scope.Err()
	}
	var problems check.Problems
	entries, err := config.entries()
	problems.Nest("", err)
	n, defaults := &Nodes{scope: scope}, config.Role
	for i, e := range entries {
		e.Role = e.inherit(defaults)
		e.InstanceProfile.Enabled = cmp.Or(e.InstanceProfile.Enabled, config.InstanceProfile.Enabled)
		identity, err := config.newIdentity(scope, e)
		problems.NestList(e.roleField, err)
		problems.Nest(e.field, config.validate(scope, e))
		switch {
		case i == 0 && err != nil: // The other roles would inherit the errors, and report them again.
			defaults = iam.RoleConfig{}
		case i == 0:
			n.Identity = identity
		case e.key == "":
			n.Windows = &identity
		case n.Roles == nil:
			n.Roles = map[string]*Identity{e.key: &identity}
		default:
			n.Roles[e.key] = &identity
		}
	}
	if err := cmp.Or(problems.Err(), scope.Err()); err != nil {
		return nil, err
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
func (c Config) newIdentity(scope *eks.Scope, e entry) (Identity, error) {
	role, err := iam.NewRole(scope, c.roleSpec(e, scope), e.Role)
	if err != nil {
		return Identity{}, err
	}
	role.Comment = e.description + " run as this role."
	if !check.IsOff(c.CNIPolicy) && !role.Exists() && scope.Config.Cluster.IPFamily == eks.IPv6 {
		role.Embed(scope, e.purpose+"-cni-ipv6", tf.String{}, ipv6CNI(scope))
	}
	identity := Identity{
		Role: role, Key: e.key, Field: inNodes(e.field), RoleField: inNodes(e.roleField),
		OS: cmp.Or(e.OS, Linux), Access: cmp.Or(e.Access, c.Access, awsauth.AccessEntry),
	}
	if profile := e.InstanceProfile; !check.IsOff(profile.Enabled) {
		identity.Profile = &Profile{
			Meta: scope.Meta(e.purpose),
			Name: awsscope.Name(scope, profile.Name, e.purpose, "profile", facts.MaxInstanceProfileName),
			Path: cmp.Or(profile.Path, role.Path),
			Role: role.NameRef(),
			Tags: role.Tags,
		}
		if !profile.Tags.IsZero() {
			identity.Profile.Tags = scope.Tags(profile.Tags)
		}
		nameField := identity.Field + ".instanceProfile.name"
		identity.Profile.Unique = awsscope.IAMName(scope, "instance profile", profile.Name, nameField)
		identity.Profile.Lifecycle.ReplaceTriggeredBy = role.ReplaceTriggers()
	}
	return identity, nil
}

// inNodes returns the full config key for a path in a [Config], which may be empty.
func inNodes(field string) string { return strings.TrimSuffix("nodes."+field, ".") }

// All returns every node role: the default for Linux, the default for Windows if there is one, and then Roles, sorted
// by key.
func (n *Nodes) All() []*Identity {
	if n == nil {
		return nil
	}
	all := []*Identity{&n.Identity, n.Windows}
	for _, key := range slices.Sorted(maps.Keys(n.Roles)) {
		all = append(all, n.Roles[key])
	}
	return slices.DeleteFunc(all, func(identity *Identity) bool { return identity == nil })
}

// AddTo implements [tf.Component].
func (n *Nodes) AddTo(stack *tf.Stack) {
	if n == nil {
		return
	}
	stack.Include(n.scope)
	for _, identity := range n.All() {
		stack.Include(identity.Role)
		if identity.Profile != nil {
			stack.Add(identity.Profile)
		}
	}
	if n.SpotRole != nil {
		stack.Add(n.SpotRole)
	}
}
