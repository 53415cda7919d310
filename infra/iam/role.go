package iam

import (
	"cmp"
	"errors"
	"slices"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Role is an aws_iam_role with its policies, or stands for a role that exists.
// Put it in a stack with [tf.Stack.Include], which leaves an existing one out.
type Role struct {
	tf.Meta
	Name                tf.String `tf:"name"`
	Path                string    `tf:"path"`
	Description         string    `tf:"description"`
	PermissionsBoundary tf.String `tf:"permissions_boundary"`
	MaxSessionDuration  int       `tf:"max_session_duration"`
	Trust               Document  `tf:"assume_role_policy"`
	Tags                tf.Map    `tf:"tags"`

	Attachments    []*Attachment   `tf:"-"`
	InlinePolicies []*InlinePolicy `tf:"-"`

	existing tf.String // the ARN
}

// TerraformType implements [tf.Resource].
func (*Role) TerraformType() string { return "aws_iam_role" }

// RoleSpec is what a part, rather than its user, settles about a role.
type RoleSpec struct {
	// Purpose is part of the role's address and derived name.
	Purpose string
	// Field is the key of the role's [RoleConfig] in the config, such as "nodes.role". Errors name it.
	Field       string
	Description string
	Trust       Statement
	// Policies are those of AWS's own that such a role may have.
	Policies []AWSPolicy
	// ownPolicies is how many more the part will attach.
	ownPolicies int
}

// NewRole returns a role with the policies of spec and config attached.
func NewRole(scope *eks.Scope, spec RoleSpec, config RoleConfig) (*Role, error) {
	if scope == nil {
		return nil, scope.Err()
	}
	if err := cmp.Or(config.validate(scope, spec), scope.Err()); err != nil {
		return nil, err
	}
	defaults := scope.Config.IAM
	r := &Role{Meta: scope.Meta(spec.Purpose), Path: cmp.Or(config.Path, defaults.Path), Tags: scope.Tags(config.Tags)}
	if !config.ARN.IsZero() {
		r.existing, r.Name = config.ARN, facts.RoleNameIn(config.ARN)
		return r, nil
	}
	r.Name = scope.Name(config.Name, spec.Purpose, facts.MaxRoleName)
	r.Unique = awsscope.IAMName(scope, "role", config.Name, cmp.Or(spec.Field, "role")+".name")
	r.Description = cmp.Or(config.Description, spec.Description)
	r.PermissionsBoundary = config.PermissionsBoundary.Or(defaults.PermissionsBoundary)
	r.MaxSessionDuration = config.MaxSessionDuration
	r.Trust.Statements = slices.Concat([]Statement{spec.Trust}, config.TrustStatements)
	for _, policy := range spec.attachments(config, scope.Partition) {
		r.Attach(scope, policy.purpose, policy.arn)
	}

	if len(spec.Trust.Action) == 0 {
		return nil, errors.New("a new role needs RoleSpec.Trust")
	}
	if len(config.TrustStatements) > 0 {
		if err := r.Trust.fits("the trust policy", facts.MaxTrustPolicy, "use fewer or shorter statements"); err != nil {
			return nil, check.Under("trustStatements", err)
		}
	}
	return r, nil
}

// Exists reports whether the role is one that the config named by its ARN. It is
// then not written, and only the policies attached to it here are.
func (r *Role) Exists() bool { return r != nil && !r.existing.IsZero() }

// ARN refers to the role's ARN, which for a new role is unknown until it is made.
func (r *Role) ARN() tf.String {
	if r.Exists() {
		return r.existing
	}
	return tf.Ref(r, "arn")
}

// NameRef refers to the role's name, and so makes its user wait for the role.
func (r *Role) NameRef() tf.String {
	if r.Exists() {
		return r.Name
	}
	return tf.Ref(r, "name")
}

// ReplaceTriggers refers to the ID that AWS gives each new role, even under an old name.
// Deleting a role detaches it from everything, and its name shows no change, so
// whatever holds the role by name must have this as its ReplaceTriggeredBy. It is
// empty for an existing role.
func (r *Role) ReplaceTriggers() []tf.String {
	if r.Exists() {
		return nil
	}
	return []tf.String{tf.Ref(r, "unique_id")}
}

// PlannedARN returns the ARN that the role will have. Unlike [Role.ARN] it can
// be read in the first plan, and makes nothing wait for the role.
func (r *Role) PlannedARN(scope *eks.Scope) tf.String {
	if r == nil || r.Exists() || scope.Err() != nil {
		return r.ARN()
	}
	return scope.IAMARN(tf.Concat(tf.Text("role"+cmp.Or(r.Path, "/")), r.Name))
}

// AddTo implements [tf.Component].
func (r *Role) AddTo(stack *tf.Stack) {
	if r == nil {
		return
	}
	if !r.Exists() {
		stack.Add(r)
	}
	for _, attachment := range r.Attachments {
		stack.Add(attachment)
	}
	for _, policy := range r.InlinePolicies {
		stack.Add(policy)
	}
}
