package iam

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Role is a new aws_iam_role, or an existing role, with its policies. Add it to a stack with [tf.Stack.Include], which
// adds only the policies if the role already exists.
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

	purpose     string
	existingARN tf.String // unset for a new role
}

// TerraformType implements [tf.Resource].
func (*Role) TerraformType() string { return "aws_iam_role" }

// RoleSpec has the settings that the caller of [NewRole] fixes for a role, such as its trust policy. The user's
// settings are in [RoleConfig].
type RoleSpec struct {
	// Purpose is part of the role's Terraform address and derived name.
	Purpose string
	// Field is the key of the role's [RoleConfig] in the config, such as "nodes.role". It is used in error messages.
	Field       string
	Description string
	Trust       Statement
	// Policies are the AWS managed policies for this kind of role.
	Policies []AWSPolicy
	// partPolicies is how many more managed policies the caller attaches later. They count towards the role's quota.
	partPolicies int
}

// NewRole validates config, and returns a role with the policies from both spec and config attached.
func NewRole(scope *eks.Scope, spec RoleSpec, config RoleConfig) (*Role, error) {
	if scope == nil {
		return nil, scope.Err()
	}
	attachments := spec.attachments(config, scope.Partition)
	err := config.validate(scope, spec.Trust.Sid, spec.partPolicies+len(attachments))
	if err := cmp.Or(err, scope.Err()); err != nil {
		return nil, err
	}
	defaults := scope.Config.IAM
	r := &Role{Meta: scope.Meta(spec.Purpose), Path: cmp.Or(config.Path, defaults.Path), Tags: scope.Tags(config.Tags)}
	r.purpose = spec.Purpose
	if !config.ARN.IsZero() {
		r.existingARN, r.Name = config.ARN, facts.RoleNameIn(config.ARN)
		return r, nil
	}
	r.Name = awsscope.Name(scope, config.Name, spec.Purpose, "role", facts.MaxRoleName)
	r.Unique = awsscope.IAMName(scope, "role", config.Name, cmp.Or(spec.Field, "role")+".name")
	r.Description = cmp.Or(config.Description, spec.Description)
	r.PermissionsBoundary = config.PermissionsBoundary.Or(defaults.PermissionsBoundary)
	r.MaxSessionDuration = config.MaxSessionDuration
	r.Trust.Statements = slices.Concat([]Statement{spec.Trust}, config.TrustStatements)
	for _, policy := range attachments {
		r.Attach(scope, policy.purpose, policy.arn)
	}

	if len(spec.Trust.Action) == 0 {
		return nil, errors.New("a new role needs RoleSpec.Trust")
	}
	if len(config.TrustStatements) > 0 {
		err := r.Trust.fits("the trust policy", facts.MaxTrustPolicy, "use fewer or shorter statements")
		if err != nil {
			return nil, check.Under("trustStatements", err)
		}
	}
	return r, nil
}

// Exists reports whether the config sets the ARN of an existing role. For such a role, only the
// policies added with [Role.Attach] and [Role.Embed] are written.
func (r *Role) Exists() bool { return r != nil && !r.existingARN.IsZero() }

// ARN returns the role's ARN. For a new role it is a Terraform reference, whose value is unknown until apply.
func (r *Role) ARN() tf.String {
	if r.Exists() {
		return r.existingARN
	}
	return tf.Ref(r, "arn")
}

// NameRef returns the role's name. For a new role it is a Terraform reference, so a resource that uses it waits for the
// role.
func (r *Role) NameRef() tf.String {
	if r.Exists() {
		return r.Name
	}
	return tf.Ref(r, "name")
}

// ReplaceTriggers returns a reference to the role's unique ID, or nil for an existing role. Every resource that refers
// to the role by name must use the result as its ReplaceTriggeredBy. When a role is re-created, AWS detaches everything
// from it, and only the ID shows the change, because the name stays the same.
func (r *Role) ReplaceTriggers() []tf.String {
	if r.Exists() {
		return nil
	}
	return []tf.String{tf.Ref(r, "unique_id")}
}

// PlannedARN returns the ARN that the role will have, built from its path and name. Unlike [Role.ARN], it is known in
// the first plan, and a resource that uses it does not wait for the role.
func (r *Role) PlannedARN(scope *eks.Scope) tf.String {
	if r == nil || r.Exists() || scope.Err() != nil {
		return r.ARN()
	}
	arn := scope.IAMARN(tf.Concat(tf.Text("role"+cmp.Or(r.Path, "/")), r.Name))
	return awsscope.NamedARN(scope, r.purpose+"-role", arn)
}

// LongestARN returns text that is as long as the role's ARN can be, for an ARN that only Terraform knows. An existing
// role is assumed to have no path.
func (r *Role) LongestARN() tf.String {
	if r == nil {
		return tf.String{}
	}
	name, known := r.Name.Literal()
	if !known {
		name = strings.Repeat("x", facts.MaxRoleName)
	}
	partition := strings.Repeat("x", facts.MaxPartition)
	return tf.Text("arn:" + partition + ":iam::000000000000:role" + cmp.Or(r.Path, "/") + name)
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
