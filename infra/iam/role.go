package iam

import (
	"cmp"
	"errors"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// RoleConfig holds the settings that every role takes.
type RoleConfig struct {
	// Name replaces the derived name.
	Name tf.String `yaml:"name" validate:"omitempty,rolename"`
	// Path is the role's IAM path. The default is /.
	Path string `yaml:"path" validate:"omitempty,rolepath"`
}

// Role is an aws_iam_role.
type Role struct {
	tf.Meta
	Name        tf.String         `tf:"name"`
	Path        string            `tf:"path"`
	Description string            `tf:"description"`
	Trust       Document          `tf:"assume_role_policy"`
	Tags        map[string]string `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*Role) TerraformType() string { return "aws_iam_role" }

// NewRole returns a role named for its purpose that trusts one statement.
func NewRole(scope *eks.Scope, purpose string, config RoleConfig, trust Statement) (*Role, error) {
	if err := errors.Join(scope.Err(), check.Struct(config).Err()); err != nil {
		return nil, err
	}
	return &Role{
		Meta:  scope.Meta(purpose),
		Name:  scope.Name(config.Name, purpose, aws.MaxRoleName),
		Path:  config.Path,
		Trust: Document{Statements: []Statement{trust}},
		Tags:  scope.Tags(),
	}, nil
}

// ARN refers to the role's ARN, which is unknown until the role exists.
func (r *Role) ARN() tf.String { return tf.Ref(r, "arn") }

// NameRef refers to the role's name, and so makes its user wait for the role.
func (r *Role) NameRef() tf.String { return tf.Ref(r, "name") }

// UniqueID refers to the ID that AWS gives each new role, even under an old name.
// Deleting a role detaches it from everything, and its name shows no change, so
// whatever holds the role by name must list this in ReplaceTriggeredBy.
func (r *Role) UniqueID() tf.String { return tf.Ref(r, "unique_id") }

// PlannedARN returns the ARN that the role will have. Unlike [Role.ARN] it can
// be read in the first plan, and makes nothing wait for the role.
func (r *Role) PlannedARN(scope *eks.Scope) tf.String {
	return scope.IAMARN(tf.Concat(tf.Text("role"+cmp.Or(r.Path, "/")), r.Name))
}

// Attachment is an aws_iam_role_policy_attachment.
type Attachment struct {
	tf.Meta
	Role      tf.String `tf:"role"`
	PolicyARN tf.String `tf:"policy_arn"`
}

// TerraformType implements [tf.Resource].
func (*Attachment) TerraformType() string { return "aws_iam_role_policy_attachment" }

// AttachManaged returns the attachment of one of AWS's own policies to the role.
func (r *Role) AttachManaged(scope *eks.Scope, purpose, policy string) *Attachment {
	return r.attach(scope.Meta(purpose), tf.Text("arn:"+scope.Partition+":iam::aws:policy/"+policy))
}

func (r *Role) attach(meta tf.Meta, policyARN tf.String) *Attachment {
	meta.Lifecycle.ReplaceTriggeredBy = []tf.String{r.UniqueID()}
	return &Attachment{Meta: meta, Role: r.NameRef(), PolicyARN: policyARN}
}
