// Package instanceprofile builds the role that Karpenter's nodes run as, and the
// instance profile that carries it.
package instanceprofile

import (
	"errors"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// managedPolicies lists AWS's policies on the node role. A purpose is part of an address.
var managedPolicies = []struct {
	purpose, name string
	releases      release.Span
}{
	{"node-worker", "AmazonEKSWorkerNodePolicy", release.Span{}},
	{"node-cni", "AmazonEKS_CNI_Policy", release.Span{}},
	{"node-ssm", "AmazonSSMManagedInstanceCore", release.Span{}},
	{"node-ecr-read", "AmazonEC2ContainerRegistryReadOnly", release.Span{Until: "1.3"}},
	{"node-ecr-pull", "AmazonEC2ContainerRegistryPullOnly", release.Span{Since: "1.4"}},
}

// Config configures the node role and its instance profile.
type Config struct {
	Role            iam.RoleConfig `yaml:"role"`
	InstanceProfile ProfileConfig  `yaml:"instanceProfile"`
}

// ProfileConfig configures the instance profile. The zero value creates one.
type ProfileConfig struct {
	// Enabled set to false leaves it to Karpenter, which from 0.32 makes a
	// profile for each node class that names the role.
	Enabled *bool `yaml:"enabled"`
	// Name replaces the derived name.
	Name tf.String `yaml:"name" validate:"omitempty,profilename"`
}

func (c ProfileConfig) disabled() bool { return c.Enabled != nil && !*c.Enabled }

// Validate reports every mistake in the config.
func (c Config) Validate() error {
	problems := check.Struct(c)
	if c.InstanceProfile.disabled() && !c.InstanceProfile.Name.IsZero() {
		problems.Addf("instanceProfile.name", "is set, but nodes.instanceProfile.enabled is false; remove one")
	}
	return problems.Err()
}

// Profile is an aws_iam_instance_profile.
type Profile struct {
	tf.Meta
	Name tf.String         `tf:"name"`
	Role tf.String         `tf:"role"`
	Tags map[string]string `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Profile) TerraformType() string { return "aws_iam_instance_profile" }

// NameRef refers to the profile's name, and so makes its user wait for the profile.
func (p *Profile) NameRef() tf.String { return tf.Ref(p, "name") }

// Nodes is the identity of Karpenter's nodes.
type Nodes struct {
	Role        *iam.Role
	Attachments []*iam.Attachment
	// Profile is nil if the config turns it off.
	Profile *Profile

	scope *eks.Scope
}

// New returns the node role with the managed policies of the scope's release.
func New(scope *eks.Scope, config Config) (*Nodes, error) {
	if err := errors.Join(scope.Err(), config.Validate()); err != nil {
		return nil, err
	}
	role, err := iam.NewRole(scope, "node", config.Role, iam.Statement{
		Sid:       "Instances",
		Principal: iam.Service(scope.Principal("ec2")),
		Actions:   []string{"sts:AssumeRole"},
	})
	if err != nil {
		return nil, err
	}
	n := &Nodes{Role: role, scope: scope}
	n.Role.Description = "The nodes that Karpenter launches"
	n.Role.Comment = "The role of the nodes that Karpenter launches."

	for _, policy := range managedPolicies {
		if policy.releases.Contains(scope.Release) {
			n.Attachments = append(n.Attachments, n.Role.AttachManaged(scope, policy.purpose, policy.name))
		}
	}
	if !config.InstanceProfile.disabled() {
		n.Profile = &Profile{
			Meta: scope.Meta("node"),
			Name: scope.Name(config.InstanceProfile.Name, "node", aws.MaxInstanceProfileName),
			Role: n.Role.NameRef(),
			Tags: scope.Tags(),
		}
		n.Profile.Lifecycle.ReplaceTriggeredBy = []tf.String{role.UniqueID()}
	}
	return n, nil
}

// AddTo implements [tf.Component].
func (n *Nodes) AddTo(stack *tf.Stack) {
	stack.Include(n.scope)
	stack.Add(n.Role)
	for _, attachment := range n.Attachments {
		stack.Add(attachment)
	}
	if n.Profile != nil {
		stack.Add(n.Profile)
	}
}
