// Package awsauth lets nodes join the cluster, with either an EKS access entry or rows in the aws-auth ConfigMap. Start
// at [New].
//
// To edit aws-auth, the generated Terraform runs genhcl aws-auth (see editor.go). Terraform's Kubernetes resources are
// not used, because they own all of mapRoles, and destroying such a resource deletes the administrators' rows too.
package awsauth

import (
	"cmp"
	"errors"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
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

// Roles are the IAM roles that may join the cluster. Only Linux is required.
type Roles struct {
	Linux, Windows *iam.Role
	// Further are the roles of nodes.roles.
	Further []FurtherRole
	// Fargate is listed in [Access.Rows], but no resource gives it access, because EKS does that automatically.
	Fargate *iam.Role
}

// FurtherRole is a role of nodes.roles, with its key there.
type FurtherRole struct {
	Key     string
	Role    *iam.Role
	Windows bool
}

// Access contains the resources that let nodes join the cluster.
type Access struct {
	// Mode is the mode of every role that [Config.RoleAccess] does not list.
	Mode Mode
	// Rows has an aws-auth row for each of the [Roles]. It is set whatever Mode is, for the output aws_auth_roles.
	Rows Rows
	// Entries has an access entry for each role whose mode is [AccessEntry], in the order of [Roles].
	Entries []*Entry
	// Editor is the terraform_data resource that runs genhcl aws-auth for each node role, if Applies is true. Otherwise
	// Editor is nil, or has an empty for_each and only removes the rows that an earlier apply added.
	Editor *tf.Trigger
	// Applies is true if terraform apply adds a row to aws-auth for each node role whose mode is not [None].
	Applies bool

	scope        *eks.Scope
	readsCluster bool
}

// New validates config, and returns the resources that let the roles join the cluster.
func New(scope *eks.Scope, config Config, roles Roles) (*Access, error) {
	if roles.Linux == nil {
		return nil, errors.New("node access needs Roles.Linux")
	}
	existing := roles.Linux.Exists() || roles.Windows.Exists()
	if err := cmp.Or(config.Validate(existing), scope.Err()); err != nil {
		return nil, err
	}
	a := &Access{Mode: cmp.Or(config.Access, AccessEntry), Applies: check.IsOn(config.ApplyAWSAuth), scope: scope}

	roleARNs, modes := tf.Object{}, map[Mode]bool{}
	admit := func(r FurtherRole, purpose string) {
		rowType, entryType, row := "linux", "EC2_LINUX", LinuxRow
		if r.Windows {
			rowType, entryType, row = "windows", "EC2_WINDOWS", WindowsRow
		}
		mode := cmp.Or(config.RoleAccess[r.Key], a.Mode)
		modes[mode] = true
		a.Rows = append(a.Rows, row(r.Role.PlannedARN(scope)))
		if mode != None {
			roleARNs = roleARNs.With(editorKey(rowType, r.Key), r.Role.ARN())
		}
		if mode == AccessEntry {
			a.Entries = append(a.Entries, newEntry(scope, purpose, entryType, r.Role))
		}
	}
	admit(FurtherRole{Role: roles.Linux}, "node")
	if roles.Windows != nil {
		admit(FurtherRole{Role: roles.Windows, Windows: true}, "windows")
	}
	for _, role := range roles.Further {
		if role.Role == nil || role.Key == "" {
			return nil, errors.New("each of Roles.Further needs a Key and a Role")
		}
		admit(role, awsscope.RolePurpose(role.Key))
	}
	if roles.Fargate != nil {
		a.Rows = append(a.Rows, FargateRow(roles.Fargate.PlannedARN(scope)))
	}

	switch {
	case a.Applies:
		a.Editor, a.readsCluster = newEditor(scope, config.AWSAuth, roleARNs, a.Entries)
	case modes[ConfigMap] || modes[None] || config.ApplyAWSAuth != nil:
		a.Editor = idleEditor(scope, modes[AccessEntry] && !modes[ConfigMap])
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
	entry.Comment = "Lets nodes with this role join the cluster."
	// EKS binds an access entry to the role's unique ID, not its ARN, so a new role needs a new entry. The trigger
	// stores the ID in the state, so that Terraform notices even if the role was re-created outside Terraform.
	for _, id := range role.ReplaceTriggers() {
		label := scope.Meta(purpose + "-unique-id").Label
		entry.roleID = &tf.Trigger{Meta: tf.Meta{Label: label}, TriggersReplace: id}
		entry.roleID.Comment = "EKS binds an access entry to the role's ID, so a re-created role needs a new entry."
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
