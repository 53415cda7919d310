// Package awsauth lets nodes join the cluster: by an EKS access entry, or by rows
// in the aws-auth ConfigMap.
//
// It writes aws-auth only by running genhcl. Terraform's Kubernetes resources own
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

// Entry is an aws_eks_access_entry.
type Entry struct {
	tf.Meta
	ClusterName  tf.String `tf:"cluster_name"`
	PrincipalARN tf.String `tf:"principal_arn"`
	Type         string    `tf:"type"`
	Tags         tf.Map    `tf:"tags"`

	roleID *tf.Trigger // nil for an existing role
}

// TerraformType implements [tf.Resource].
func (*Entry) TerraformType() string { return "aws_eks_access_entry" }

// Roles are the roles that are to join. Only Linux is required.
type Roles struct {
	Linux, Windows *iam.Role
	// Fargate gets only a place in [Access.Rows], since EKS admits it itself.
	Fargate *iam.Role
}

// Access is how nodes join the cluster.
type Access struct {
	Mode Mode
	// Rows holds a row for each of the [Roles], in every mode.
	Rows Rows
	// Entries holds the Linux role's entry and then the Windows role's, if Mode is [AccessEntry].
	Entries []*Entry
	// Editor runs genhcl aws-auth for each node role if Applies is true. Otherwise it
	// is nil, or has no instances and is there to remove the rows of earlier ones.
	Editor  *tf.Trigger
	Applies bool

	scope        *eks.Scope
	readsCluster bool
}

// New returns access for the node roles.
func New(scope *eks.Scope, config Config, roles Roles) (*Access, error) {
	if roles.Linux == nil {
		return nil, errors.New("node access needs Roles.Linux")
	}
	existing := roles.Linux.Exists() || (roles.Windows != nil && roles.Windows.Exists())
	if err := cmp.Or(config.Validate(existing), scope.Err()); err != nil {
		return nil, err
	}
	a := &Access{Mode: cmp.Or(config.Access, AccessEntry), Applies: check.IsOn(config.ApplyAWSAuth), scope: scope}

	edited := tf.Object{}
	for _, kind := range []struct {
		role                     *iam.Role
		purpose, name, entryType string
		row                      func(tf.String) Row
	}{
		{roles.Linux, "node", "linux", "EC2_LINUX", LinuxRow},
		{roles.Windows, "windows", "windows", "EC2_WINDOWS", WindowsRow},
	} {
		if kind.role == nil {
			continue
		}
		a.Rows = append(a.Rows, kind.row(kind.role.PlannedARN(scope)))
		edited = edited.With(kind.name, kind.role.ARN())
		if a.Mode == AccessEntry {
			a.Entries = append(a.Entries, newEntry(scope, kind.purpose, kind.entryType, kind.role))
		}
	}
	if roles.Fargate != nil {
		a.Rows = append(a.Rows, FargateRow(roles.Fargate.PlannedARN(scope)))
	}

	switch {
	case a.Applies:
		a.Editor, a.readsCluster = newEditor(scope, config.AWSAuth, edited, a.Entries)
	case a.Mode != AccessEntry || config.ApplyAWSAuth != nil:
		a.Editor = idleEditor(scope, a.Mode)
	}
	return a, nil
}

func newEntry(scope *eks.Scope, purpose, entryType string, role *iam.Role) *Entry {
	entry := &Entry{
		Meta:         scope.MetaInCluster(purpose),
		ClusterName:  scope.ClusterName,
		PrincipalARN: role.ARN(),
		Type:         entryType,
		Tags:         scope.Tags(),
	}
	// EKS binds an entry to the role's unique ID, not its ARN. The trigger keeps
	// the ID in state, so that it notices even a role re-created outside Terraform.
	for _, id := range role.ReplaceTriggers() {
		entry.roleID = &tf.Trigger{Meta: tf.Meta{Label: scope.Meta(purpose + "-unique-id").Label}, TriggersReplace: id}
		entry.roleID.Comment = "The nodes' access entry, which must be made anew whenever their role is."
		entry.Lifecycle.ReplaceTriggeredBy = []tf.String{tf.Ref(entry.roleID, "id")}
	}
	return entry
}

// AddTo implements [tf.Component].
func (a *Access) AddTo(stack *tf.Stack) {
	if a == nil {
		return
	}
	stack.Include(a.scope)
	if a.readsCluster {
		stack.Add(a.scope.Lookup())
	}
	for _, entry := range a.Entries {
		if entry != nil && entry.roleID != nil {
			stack.Add(entry.roleID)
		}
		stack.Add(entry)
	}
	if a.Editor != nil {
		stack.Add(a.Editor)
	}
}
