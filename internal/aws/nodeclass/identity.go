package nodeclass

import (
	"cmp"
	"errors"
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

// Identity is a node role of the config.
type Identity struct {
	// Key is the role's key in nodes.roles, or empty for the default role of its OS. Field is its key in the config.
	Key, Field, OS string
	// Role and InstanceProfile are names. InstanceProfile is unset if genhcl creates none.
	Role, InstanceProfile tf.String
	// Exists says that genhcl does not create the role, so the role may be in any instance profile.
	Exists bool
	// OwnAccess says that the user, not genhcl, lets the role join the cluster. It may then work for either OS.
	OwnAccess bool
}

// suits reports whether nodes of an operating system can join with the role. os is empty for a custom AMI.
func (id Identity) suits(os string) bool { return id.OwnAccess || os == "" || os == id.OS }

func (w *Wiring) find(matches func(Identity) bool) (Identity, bool) {
	if i := slices.IndexFunc(w.Identities, matches); i >= 0 {
		return w.Identities[i], true
	}
	return Identity{}, false
}

func (w *Wiring) defaultFor(os string) (Identity, bool) {
	return w.find(func(id Identity) bool { return id.Key == "" && id.OS == cmp.Or(os, "linux") })
}

func (w *Wiring) withRole(name tf.String) (Identity, bool) {
	return w.find(func(id Identity) bool { return sameName(name, id.Role) })
}

func (w *Wiring) withProfile(name tf.String) (Identity, bool) {
	return w.find(func(id Identity) bool { return sameName(name, id.InstanceProfile) })
}

// withIdentity returns the spec with the default instance profile or role, unless the spec has chosen its own.
func (s classSpec) withIdentity(w *Wiring, v release.Version) (classSpec, error) {
	if !s.Role.IsZero() || !s.InstanceProfile.IsZero() || s.NodeRole != "" {
		return s, nil
	}
	if identity, found := w.defaultFor(s.os()); found {
		return s.runningAs(identity, v)
	}
	if other, found := w.find(func(id Identity) bool { return id.OS == s.os() }); found {
		return s, fmt.Errorf("needs a role for its nodes: set nodeRole: %s in the class, or set nodes.windows",
			other.Key)
	}
	return s, errors.New("needs a role for its nodes: set nodes.windows, or set instanceProfile or role in the class")
}

// runningAs returns the spec with the identity's instance profile or role. The instance profile is preferred, because
// Karpenter then does not need to call IAM.
func (s classSpec) runningAs(identity Identity, v release.Version) (classSpec, error) {
	switch {
	case !identity.InstanceProfile.IsZero() && !v.In(releases.NoClassProfile):
		s.InstanceProfile = identity.InstanceProfile
	case v.API() != release.Alpha:
		s.Role = identity.Role
	case identity.Key != "":
		return s, check.Under("nodeRole", fmt.Errorf("%s has no instance profile, and Karpenter creates profiles only "+
			"from version %s; set %s.instanceProfile.enabled to true",
			identity.Key, releases.CreatesProfiles.Since, identity.Field))
	default:
		return s, check.Under("instanceProfile", fmt.Errorf("is required, "+
			"since %s.instanceProfile.enabled is false and Karpenter creates profiles only from version %s",
			identity.Field, releases.CreatesProfiles.Since))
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
	wrongOS := "%s is for nodes of the other operating system, so this class's nodes would not join; " +
		"remove it to get the right default"
	if _, found := w.defaultFor(s.os()); !found {
		wrongOS += ", and set nodes.windows"
	}
	if identity, found := w.withProfile(s.InstanceProfile); found && !identity.suits(s.os()) {
		problems.Addf("instanceProfile", wrongOS, s.InstanceProfile)
	}
	identity, found := w.withRole(s.Role)
	field, useProfile := "role", "use an instance profile"
	if s.NodeRole != "" && s.NodeRole == identity.Key {
		field = "nodeRole"
		if identity.InstanceProfile.IsZero() {
			useProfile = "set " + identity.Field + ".instanceProfile.enabled to true"
		}
	}
	switch {
	case s.Role.IsZero():
	case found && !identity.suits(s.os()):
		problems.Addf("role", wrongOS, s.Role)
	case isolated:
		problems.Addf(field, "a class with a role needs IAM, "+
			"but cluster.isolated says that the cluster cannot reach IAM; %s", useProfile)
	case w.NoProfileWrites:
		problems.Addf(field, "a class with a role makes Karpenter create an instance profile, "+
			"but controller.manageInstanceProfiles is false; %s", useProfile)
	case w.isKey(s.Role) && !w.mayPass(s.Role):
		problems.Addf("role", keyAsName, s.Role)
	case !w.mayPass(s.Role):
		problems.Addf("role", "the controller may not pass %s to nodes; remove this to use genhcl's node role, "+
			"or add the ARN of your role to controller.passRoleArns", s.Role)
	}
	return problems.Err()
}

const keyAsName = "%s is a key of nodes.roles, but this field takes a name in IAM; write nodeRole: %[1]s instead"

// isKey reports whether a name is a key of nodes.roles, and so was probably meant as the class's nodeRole.
func (w *Wiring) isKey(name tf.String) bool {
	_, found := w.find(func(id Identity) bool { return id.Key != "" && id.Key == name.String() })
	return found
}

// sameName reports whether a is set and is the same IAM name as b. IAM ignores case.
func sameName(a, b tf.String) bool { return !a.IsZero() && strings.EqualFold(a.String(), b.String()) }

// mayPass reports whether the controller may pass a role to nodes. It also returns true if the answer depends on a
// Terraform expression.
func (w *Wiring) mayPass(role tf.String) bool {
	arns, known := w.PassRoleARNs.Items()
	patterns, _ := w.names()
	for _, arn := range arns {
		patterns = append(patterns, facts.RoleNameIn(arn))
	}
	return !known || role.IsExpression() || slices.ContainsFunc(patterns, func(pattern tf.String) bool {
		matches, _ := path.Match(pattern.String(), role.String())
		return matches || pattern.IsExpression()
	})
}

// names returns the names of the config's node roles, and of their instance profiles.
func (w *Wiring) names() (roles, profiles []tf.String) {
	for _, identity := range w.Identities {
		roles, profiles = append(roles, identity.Role), append(profiles, identity.InstanceProfile)
	}
	return roles, slices.DeleteFunc(profiles, tf.String.IsZero)
}

// usable returns the value for [nodes.Object.Usable]: the roles and instance profiles that an existing class may keep
// when genhcl takes it over. It returns nil, for no restriction, if the spec sets its own identity or the user has let
// the controller pass additional roles.
func (w *Wiring) usable(spec classSpec) tf.Object {
	if !w.PassRoleARNs.IsEmpty() || !spec.Role.IsZero() || !spec.InstanceProfile.IsZero() {
		return nil
	}
	roles, profiles := w.names()
	usable := tf.Object{}.With("role", tf.ListOf(roles...))
	// Any instance profile may hold an existing role. That of nodes.windows is not counted.
	if _, found := w.find(func(id Identity) bool { return id.Exists && (id.Key != "" || id.OS == "linux") }); found {
		return usable
	}
	return usable.With("instanceProfile", tf.ListOf(profiles...))
}

// accessWarnings warns about a role or an instance profile that genhcl does not manage, because genhcl lets only its
// own roles join the cluster.
func (s classSpec) accessWarnings(w *Wiring) error {
	var warnings check.Problems
	const why = "is not managed by genhcl, so genhcl does not let its nodes join the cluster: " +
		"they launch and never become ready, unless %s has an access entry or a row in aws-auth. " +
		"Add the entry or the row, or remove this key to use genhcl's node role"
	if w.Identities[0].OwnAccess {
		return nil
	}
	if _, managed := w.withRole(s.Role); !managed && !s.Role.IsZero() {
		warnings.Warnf(warning.UnmanagedNodeRole, "role", why, "the role")
	}
	switch _, managed := w.withProfile(s.InstanceProfile); {
	case managed || s.InstanceProfile.IsZero():
	case w.isKey(s.InstanceProfile):
		warnings.Warnf(warning.UnmanagedNodeRole, "instanceProfile", keyAsName, s.InstanceProfile)
	default:
		warnings.Warnf(warning.UnmanagedNodeRole, "instanceProfile", why, "its role")
	}
	return warnings.Err()
}
