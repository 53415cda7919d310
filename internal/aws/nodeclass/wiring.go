package nodeclass

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Wiring is what a class gets if its spec does not say, and what the controller may do for it.
type Wiring struct {
	// Linux and Windows are what nodes run as. Windows may be unset.
	Linux, Windows Identity
	// OwnAccess says that the user lets the roles join, so that one may serve both systems.
	OwnAccess bool
	// SubnetIDs may be unset, for the subnets tagged karpenter.sh/discovery with the cluster's name.
	SubnetIDs tf.List
	// SecurityGroupIDs may be unset, for the group that EKS made with the cluster.
	SecurityGroupIDs tf.List

	// Drifts says that Karpenter replaces the nodes of a class whose AMI changes, so that Pins is needed.
	Drifts bool
	Pins   *Pins
	// PoolsOf returns the pools that use a class.
	PoolsOf func(class string) []nodepool.Spec

	// ExistingRole says that genhcl does not make the node role, which may then be in any instance profile.
	ExistingRole bool
	// PassRoleARNs are the further roles that the controller may give to nodes.
	PassRoleARNs tf.List
	// NoProfileWrites says that the controller may not make instance profiles.
	NoProfileWrites bool
	// EBSKMSKeyARNs and ParameterARNs are the KMS keys and SSM parameters that it may use.
	EBSKMSKeyARNs, ParameterARNs tf.List
	// KubeletFormulas says that the chart's values turn on the gate NodeClassCEL.
	KubeletFormulas bool
}

// Identity is the name of a node role, and of its instance profile if it has one.
type Identity struct{ Role, InstanceProfile tf.String }

// withIdentity prefers the profile, for which Karpenter need not call IAM.
func (s classSpec) withIdentity(w Wiring, v release.Version) (classSpec, error) {
	own, which := w.Linux, "nodes"
	if s.os() == "windows" {
		own, which = w.Windows, "nodes.windows"
	}
	switch {
	case !s.Role.IsZero() || !s.InstanceProfile.IsZero():
	case own.Role.IsZero() && own.InstanceProfile.IsZero():
		return s, fmt.Errorf("needs a role for its nodes: set %s, or give instanceProfile or role", which)
	case !own.InstanceProfile.IsZero() && !v.In(releases.NoClassProfile):
		s.InstanceProfile = own.InstanceProfile
	case v.API() == release.Alpha:
		return s, check.Under("instanceProfile", fmt.Errorf("is required, since %s.instanceProfile.enabled is false and Karpenter makes profiles only from %s",
			which, releases.CreatesProfiles.Since))
	default:
		s.Role = own.Role
	}
	return s, nil
}

// checkIdentity judges a spec that has been through [classSpec.withIdentity].
func (s classSpec) checkIdentity(w Wiring, isolated bool) error {
	var problems check.Problems
	if !s.Role.IsZero() && !s.InstanceProfile.IsZero() {
		problems.Addf("role", "cannot stand beside instanceProfile; remove one")
	}
	other := map[string]Identity{"linux": w.Windows, "windows": w.Linux}[s.os()]
	if w.OwnAccess {
		other = Identity{}
	}
	wrongOS := "%s is for nodes of the other operating system, and this class's would not join; remove it to get the right one"
	if w.Windows.Role.IsZero() {
		wrongOS += ", and set nodes.windows"
	}
	if same(s.InstanceProfile, other.InstanceProfile) {
		problems.Addf("instanceProfile", wrongOS, s.InstanceProfile)
	}
	switch {
	case s.Role.IsZero():
	case same(s.Role, other.Role):
		problems.Addf("role", wrongOS, s.Role)
	case isolated:
		problems.Addf("role", "a class with a role needs IAM, and cluster.isolated says that there is no route to it; use an instance profile")
	case w.NoProfileWrites:
		problems.Addf("role", "a class with a role has Karpenter make a profile, and controller.manageInstanceProfiles is false; use an instance profile")
	case !w.mayPass(s.Role):
		problems.Addf("role", "the controller may not pass %s to nodes; remove this to use genhcl's node role, or add its ARN to controller.passRoleArns", s.Role)
	}
	return problems.Err()
}

func same(a, b tf.String) bool { return !a.IsZero() && strings.EqualFold(a.String(), b.String()) }

// mayPass is true too if only Terraform can tell.
func (w Wiring) mayPass(role tf.String) bool {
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

// usable is [nodes.Object.Usable]: the roles and profiles that a class may keep when it is taken over. If the
// controller may pass further roles, the user has seen to that, and any will do.
func (w Wiring) usable(spec classSpec) tf.Object {
	if !w.PassRoleARNs.IsEmpty() || !spec.Role.IsZero() || !spec.InstanceProfile.IsZero() {
		return nil
	}
	given := func(names ...tf.String) tf.List { return tf.ListOf(slices.DeleteFunc(names, tf.String.IsZero)...) }
	usable := tf.Object{}.With("role", given(w.Linux.Role, w.Windows.Role))
	if w.ExistingRole {
		return usable
	}
	return usable.With("instanceProfile", given(w.Linux.InstanceProfile, w.Windows.InstanceProfile))
}

// withNetwork adds the selectors that a v1 spec lacks.
func (w Wiring) withNetwork(spec tf.Object, cluster tf.String) (tf.Object, error) {
	var problems check.Problems
	fill := func(field string, ids tf.List, tag string) {
		var terms tf.Value = tf.Tuple{tf.Object{}.With("tags", tf.Object{}.With(tag, cluster))}
		if !ids.IsEmpty() {
			terms = tf.For(ids, func(id tf.String) tf.Value { return tf.Object{}.With("id", id) })
		}
		if values.Get(spec, field) != nil {
			return
		}
		spec = spec.With(field, terms)
		if items, _ := ids.Items(); len(items) > maxTerms {
			problems.Addf(field, "would get %d IDs from nodes, and Karpenter allows %d; select by tags", len(items), maxTerms)
		}
	}
	fill("subnetSelectorTerms", w.SubnetIDs, DiscoveryTag)
	// Only AWS can set this tag, so unlike the one above it cannot stray onto other groups.
	fill("securityGroupSelectorTerms", w.SecurityGroupIDs, "aws:eks:cluster-name")
	return spec, problems.Err()
}

const maxTerms = 30

// DiscoveryTag is the tag that subnets have by default, with the cluster's name as its value.
const DiscoveryTag = "karpenter.sh/discovery"

// unadmitted warns of a role or a profile that is not one of genhcl's, since genhcl lets only its own roles join.
func (s classSpec) unadmitted(w Wiring) error {
	var warnings check.Problems
	const why = "is not genhcl's, so genhcl does not let its nodes join the cluster: they launch and never become ready, unless %s has " +
		"an access entry or a row in aws-auth. Add one, or remove this to use genhcl's node role"
	foreign := func(given, linux, windows tf.String) bool {
		return !w.OwnAccess && !given.IsZero() && !same(given, linux) && !same(given, windows)
	}
	if foreign(s.Role, w.Linux.Role, w.Windows.Role) {
		warnings.Addf("role", why, "the role")
	}
	if foreign(s.InstanceProfile, w.Linux.InstanceProfile, w.Windows.InstanceProfile) {
		warnings.Addf("instanceProfile", why, "its role")
	}
	return warnings.Err()
}

// ungranted warns of what the class uses and the controller has not been given. A key's
// policy, or a policy of the user's, may still allow it.
func (s classSpec) ungranted(w Wiring) error {
	var warnings check.Problems
	lacks := func(arns tf.List, value tf.String) bool {
		items, known := arns.Items()
		return known && !value.IsZero() && !slices.ContainsFunc(items, func(arn tf.String) bool {
			return value.IsExpression() || arn.IsExpression() || strings.HasSuffix(arn.String(), value.String()) ||
				strings.Contains(arn.String(), "*") || strings.Contains(value.String(), "alias/")
		})
	}
	for i, disk := range s.BlockDeviceMappings {
		if key := disk.EBS.KMSKeyID; !strings.HasSuffix(key.String(), "alias/aws/ebs") && lacks(w.EBSKMSKeyARNs, key) {
			warnings.Addf("blockDeviceMappings."+check.Index(i)+".ebs.kmsKeyID",
				"is not in nodes.ebsKmsKeyArns; unless the key's policy admits the controller, instances die seconds after launch")
		}
	}
	for i, term := range s.AMISelectorTerms {
		if name := term.SSMParameter; !strings.Contains(name.String(), publicParameters) && lacks(w.ParameterARNs, name) {
			warnings.Addf("amiSelectorTerms."+check.Index(i)+".ssmParameter", "is not in controller.ssmParameterArns, so the controller may be unable to read it")
		}
	}
	return warnings.Err()
}
