package infra

import (
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/nodes"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// objects returns the node classes and then the pools, each in the order of their names.
// Without identities, which is when another part is wrong, it only looks for mistakes.
func (c Config) objects(scope *eks.Scope, identities *instanceprofile.Nodes) (objects []tf.Object, warnings Problems, err error) {
	if len(c.NodeClasses)+len(c.NodePools) == 0 {
		return nil, nil, nil
	}
	version, _ := release.Parse(c.Karpenter.Version)
	return nodes.Objects(c.NodePools, c.NodeClasses, nodeclass.Cloud(version, c.Cluster.KnownRegion()), func(name string, spec nodeclass.Spec) (nodes.Class, error) {
		if identities == nil {
			return nodes.Class{}, spec.Validate(name, c.shared())
		}
		class, err := nodeclass.New(scope, name, spec, c.classWiring(identities))
		if err != nil {
			return nodes.Class{}, err
		}
		if c.Install != nil && c.Install.Pools == chart.TakeOver && spec.Role.IsZero() && spec.InstanceProfile.IsZero() {
			class.Warnings.Addf("", "gets genhcl's instance profile, so apply fails if the class that it takes over has a role; give the same role here")
		}
		return nodes.Class(*class), nil
	})
}

func (c Config) classWiring(made *instanceprofile.Nodes) nodeclass.Wiring {
	identity := func(of *instanceprofile.Identity) (names nodeclass.Identity) {
		if of != nil {
			if names.Role = of.Role.Name; of.Profile != nil {
				names.InstanceProfile = of.Profile.Name
			}
		}
		return names
	}
	return nodeclass.Wiring{
		Linux: identity(&made.Identity), Windows: identity(made.Windows), OwnAccess: c.Nodes.Access == awsauth.None,
		SubnetIDs: c.Nodes.SubnetIDs, SecurityGroupIDs: c.Nodes.SecurityGroupIDs,
		PassRoleARNs: c.passableRoles(), NoProfileWrites: check.IsOff(c.Controller.ManageInstanceProfiles),
		VolumeKeyARNs: c.Nodes.EBSKMSKeyARNs, ParameterARNs: c.Controller.SSMParameterARNs,
	}
}

// passableRoles counts in those that the user's own statements let the controller pass.
func (c Config) passableRoles() tf.List {
	roles := c.Controller.PassRoleARNs
	passes := func(action string) bool {
		matches, _ := path.Match(strings.ToLower(action), "iam:passrole")
		return matches
	}
	for _, statement := range c.Controller.Statements {
		if statement.Effect != iam.Deny && slices.ContainsFunc(statement.Action, passes) {
			roles = tf.Join(roles, statement.Resource)
		}
	}
	return roles
}
