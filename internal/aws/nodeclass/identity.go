package nodeclass

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Identity is the name of a node role, and of its instance profile if it has one.
type Identity struct{ Role, InstanceProfile tf.String }

// withIdentity returns the spec with the default instance profile or role, unless the spec already sets a role or a
// profile. The instance profile is preferred, because Karpenter then does not need to call IAM.
func (s classSpec) withIdentity(w *Wiring, v release.Version) (classSpec, error) {
	identity, configKey := w.Linux, "nodes"
	if s.os() == "windows" {
		identity, configKey = w.Windows, "nodes.windows"
	}
	switch {
	case !s.Role.IsZero() || !s.InstanceProfile.IsZero():
	case identity.Role.IsZero() && identity.InstanceProfile.IsZero():
		return s, fmt.Errorf("needs a role for its nodes: set %s, or set instanceProfile or role in the class",
			configKey)
	case !identity.InstanceProfile.IsZero() && !v.In(releases.NoClassProfile):
		s.InstanceProfile = identity.InstanceProfile
	case v.API() == release.Alpha:
		return s, check.Under("instanceProfile", fmt.Errorf("is required, "+
			"since %s.instanceProfile.enabled is false and Karpenter creates profiles only from version %s",
			configKey, releases.CreatesProfiles.Since))
	default:
		s.Role = identity.Role
	}
	return s, nil
}

// checkIdentity reports a role or an instance profile with which nodes could not launch or join. Call
// [classSpec.withIdentity] first.
func (s classSpec) checkIdentity(w *Wiring, isolated bool) error {
	var problems check.Problems
	if !s.Role.IsZero() && !s.InstanceProfile.IsZero() {
		problems.Addf("role", "cannot be set together with instanceProfile; remove one of the two")
	}
	other := map[string]Identity{"linux": w.Windows, "windows": w.Linux}[s.os()]
	if w.OwnAccess {
		other = Identity{}
	}
	wrongOS := "%s is for nodes of the other operating system, so this class's nodes would not join; " +
		"remove it to get the right default"
	if w.Windows.Role.IsZero() {
		wrongOS += ", and set nodes.windows"
	}
	if sameName(s.InstanceProfile, other.InstanceProfile) {
		problems.Addf("instanceProfile", wrongOS, s.InstanceProfile)
	}
	switch {
	case s.Role.IsZero():
	case sameName(s.Role, other.Role):
		problems.Addf("role", wrongOS, s.Role)
	case isolated:
		problems.Addf("role", "a class with a role needs IAM, "+
			"but cluster.isolated says that the cluster cannot reach IAM; use an instance profile")
	case w.NoProfileWrites:
		problems.Addf("role", "a class with a role makes Karpenter create an instance profile, "+
			"but controller.manageInstanceProfiles is false; use an instance profile")
	case !w.mayPass(s.Role):
		problems.Addf("role", "the controller may not pass %s to nodes; remove this to use genhcl's node role, "+
			"or add the ARN of your role to controller.passRoleArns", s.Role)
	}
	return problems.Err()
}

// sameName reports whether a is set and is the same IAM name as b. IAM ignores case.
func sameName(a, b tf.String) bool { return !a.IsZero() && strings.EqualFold(a.String(), b.String()) }

// mayPass reports whether the controller may pass a role to nodes. It also returns true if the answer depends on a
// Terraform expression.
func (w *Wiring) mayPass(role tf.String) bool {
	arns, known := w.PassRoleARNs.Items()
	patterns := []tf.String{w.Linux.Role, w.Windows.Role}
	for _, arn := range arns {
		patterns = append(patterns, facts.RoleNameIn(arn))
	}
	return !known || role.IsExpression() || slices.ContainsFunc(patterns, func(pattern tf.String) bool {
		matches, _ := path.Match(pattern.String(), role.String())
		return matches || pattern.IsExpression()
	})
}

// usable returns the value for [nodes.Object.Usable]: the roles and instance profiles that an existing class may keep
// when genhcl takes it over. It returns nil, for no restriction, if the spec sets its own identity or the user has let
// the controller pass additional roles.
func (w *Wiring) usable(spec classSpec) tf.Object {
	if !w.PassRoleARNs.IsEmpty() || !spec.Role.IsZero() || !spec.InstanceProfile.IsZero() {
		return nil
	}
	nonEmpty := func(names ...tf.String) tf.List { return tf.ListOf(slices.DeleteFunc(names, tf.String.IsZero)...) }
	usable := tf.Object{}.With("role", nonEmpty(w.Linux.Role, w.Windows.Role))
	if w.ExistingRole {
		return usable
	}
	return usable.With("instanceProfile", nonEmpty(w.Linux.InstanceProfile, w.Windows.InstanceProfile))
}

// accessWarnings warns about a role or an instance profile that genhcl does not manage, because genhcl lets only its
// own roles join the cluster.
func (s classSpec) accessWarnings(w *Wiring) error {
	var warnings check.Problems
	const why = "is not managed by genhcl, so genhcl does not let its nodes join the cluster: " +
		"they launch and never become ready, unless %s has an access entry or a row in aws-auth. " +
		"Add the entry or the row, or remove this key to use genhcl's node role"
	foreign := func(name, linux, windows tf.String) bool {
		return !w.OwnAccess && !name.IsZero() && !sameName(name, linux) && !sameName(name, windows)
	}
	if foreign(s.Role, w.Linux.Role, w.Windows.Role) {
		warnings.Warnf(warning.UnmanagedNodeRole, "role", why, "the role")
	}
	if foreign(s.InstanceProfile, w.Linux.InstanceProfile, w.Windows.InstanceProfile) {
		warnings.Warnf(warning.UnmanagedNodeRole, "instanceProfile", why, "its role")
	}
	return warnings.Err()
}
