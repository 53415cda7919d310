// Package awsauth lets nodes join the cluster: by an EKS access entry, or by rows
// in the aws-auth ConfigMap.
//
// It generates nothing that writes aws-auth. Terraform's Kubernetes resources own
// the whole of mapRoles, and destroying one deletes the administrators' rows too.
package awsauth

import (
	"cmp"
	"errors"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Mode is how the cluster comes to accept the node role.
type Mode string

const (
	// AccessEntry creates an access entry, and is the default. The cluster's
	// authentication mode must be API or API_AND_CONFIG_MAP.
	AccessEntry Mode = "access-entry"
	// ConfigMap leaves it to the user to add [Access.Rows] to aws-auth.
	ConfigMap Mode = "aws-auth"
	// None is for a role that something else admits.
	None Mode = "none"
)

// Config configures how nodes join.
type Config struct {
	Access Mode `yaml:"access" validate:"omitempty,oneof=access-entry aws-auth none"`
}

// Validate reports every mistake in the config.
func (c Config) Validate() error { return check.Struct(c).Err() }

// Entry is an aws_eks_access_entry.
type Entry struct {
	tf.Meta
	ClusterName  tf.String         `tf:"cluster_name"`
	PrincipalARN tf.String         `tf:"principal_arn"`
	Type         string            `tf:"type"`
	Tags         map[string]string `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Entry) TerraformType() string { return "aws_eks_access_entry" }

// Access is how nodes join the cluster.
type Access struct {
	Mode Mode
	// Rows holds the node role's row and then the Fargate role's, in every mode.
	Rows Rows
	// Entry is nil unless Mode is [AccessEntry].
	Entry *Entry

	scope  *eks.Scope
	roleID *tf.Trigger
}

// New returns access for the node role. fargateRole may be nil; it gets no access
// entry, since EKS makes that one itself.
func New(scope *eks.Scope, config Config, nodeRole, fargateRole *iam.Role) (*Access, error) {
	if err := errors.Join(scope.Err(), config.Validate()); err != nil {
		return nil, err
	}
	if nodeRole == nil {
		return nil, errors.New("node access needs a node role")
	}
	a := &Access{Mode: cmp.Or(config.Access, AccessEntry), Rows: Rows{NodeRow(nodeRole.PlannedARN(scope))}, scope: scope}
	if fargateRole != nil {
		a.Rows = append(a.Rows, FargateRow(fargateRole.PlannedARN(scope)))
	}
	if a.Mode != AccessEntry {
		return a, nil
	}

	// EKS binds an entry to the role's unique ID, not its ARN. The trigger keeps
	// the ID in state, so that it notices even a role re-created outside Terraform.
	a.roleID = &tf.Trigger{Meta: scope.Meta("node-unique-id"), TriggersReplace: nodeRole.UniqueID()}
	a.roleID.Comment = "The nodes' access entry, which must be made anew whenever their role is."
	a.Entry = &Entry{
		Meta:         scope.MetaInCluster("node"),
		ClusterName:  scope.ClusterName,
		PrincipalARN: nodeRole.ARN(),
		Type:         "EC2_LINUX",
		Tags:         scope.Tags(),
	}
	a.Entry.Lifecycle.ReplaceTriggeredBy = []tf.String{tf.Ref(a.roleID, "id")}
	return a, nil
}

// AddTo implements [tf.Component].
func (a *Access) AddTo(stack *tf.Stack) {
	stack.Include(a.scope)
	if a.Entry != nil {
		stack.Add(a.roleID, a.Entry)
	}
}
