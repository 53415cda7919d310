package infra

import (
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/tf"
)

// objects returns the node classes and then the pools, each in the order of their names.
// Without identities, which is when another part is wrong, it only looks for mistakes.
func (c Config) objects(scope *eks.Scope, identities *instanceprofile.Nodes, pins *awsclass.Pins) ([]kube.Object, check.Problems, error) {
	if len(c.NodeClasses)+len(c.NodePools) == 0 {
		return nil, nil, nil
	}
	cloud := awsclass.Cloud(awsscope.Release(c.Karpenter), c.Cluster)
	return nodes.Objects(c.NodePools, c.NodeClasses, c.Install, cloud, func(name string, spec nodeclass.Spec) (nodes.Class, error) {
		if identities == nil {
			return nodes.Class{}, awsclass.Validate(name, spec, c.shared())
		}
		wiring := c.classWiring(identities)
		wiring.Pins, wiring.Drifts = pins, awschart.Drifts(c.Install, scope.Release)
		return awsclass.New(scope, name, spec, wiring)
	})
}

// hasPlainPools is [awsclass.Wiring.HasPlainPools].
func (c Config) hasPlainPools(class string) (plain bool) {
	_, chosen, _ := nodes.Specs(c.NodePools, c.NodeClasses) // whose mistakes are reported with the objects
	for name, pool := range c.NodePools {
		if chosen[name] != class {
			continue
		}
		if plain = awsclass.IsPlain(pool); !plain {
			return false
		}
	}
	return plain
}

func (c Config) classWiring(made *instanceprofile.Nodes) awsclass.Wiring {
	identity := func(of *instanceprofile.Identity) (names awsclass.Identity) {
		if of != nil {
			if names.Role = of.Role.Name; of.Profile != nil {
				names.InstanceProfile = of.Profile.Name
			}
		}
		return names
	}
	return awsclass.Wiring{
		Linux: identity(&made.Identity), Windows: identity(made.Windows), OwnAccess: c.Nodes.Access == awsauth.None,
		SubnetIDs: c.Nodes.SubnetIDs, SecurityGroupIDs: c.Nodes.SecurityGroupIDs,
		ExistingRole: made.Role.Exists(), PassRoleARNs: c.passableRoles(), NoProfileWrites: check.IsOff(c.Controller.ManageInstanceProfiles),
		EBSKMSKeyARNs: c.Nodes.EBSKMSKeyARNs, ParameterARNs: c.Controller.SSMParameterARNs, HasPlainPools: c.hasPlainPools,
		KubeletFormulas: c.Install != nil && helm.At(c.Install.Values, "settings.awsFeatureGates.nodeClassCEL") == tf.Bool(true),
	}
}

// passableRoles counts in those that the user's own statements let the controller pass.
func (c Config) passableRoles() tf.List {
	roles := c.Controller.PassRoleARNs
	for _, statement := range c.Controller.Statements {
		if statement.Allows("iam:PassRole") {
			roles = tf.ConcatLists(roles, statement.Resource)
		}
	}
	return roles
}
