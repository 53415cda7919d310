package infra

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/tf"
)

// buildNodes converts the node classes, pools and overlays to Kubernetes objects. Each class that names no AMI is added
// to pins, so that Terraform looks its AMI up.
func (p *Parts) buildNodes(config Config, set nodes.Set[nodeclass.Spec], pins *awsclass.Pins) nodes.Result {
	if len(config.NodeClasses)+len(config.NodePools)+len(config.NodeOverlays) == 0 {
		return nodes.Result{}
	}
	var wiring *awsclass.Wiring
	if p.Nodes != nil {
		wiring = config.classWiring(p.Nodes)
		wiring.Pins, wiring.PoolsOf = pins, set.PoolsOf
		wiring.Drifts = awschart.DriftEnabled(config.Install, p.Scope.Release)
	}
	cloud := awsclass.Cloud(p.Scope)
	cloud.BestEffort = nodes.BestEffort(config.Install)
	built := set.Build(cloud, func(name string, spec nodeclass.Spec) (nodes.Class, error) {
		return awsclass.New(p.Scope, name, spec, wiring)
	})
	return helm.CheckObjects(config.Install, p.Scope.Namespace, built)
}

// classWiring returns what a node class needs from the rest of the config, for its defaults and its validation.
func (c Config) classWiring(nodeRoles *instanceprofile.Nodes) *awsclass.Wiring {
	var identities []awsclass.Identity
	for _, built := range nodeRoles.All() {
		identities = append(identities, awsclass.Identity{
			Key: built.Key, Field: built.Field, OS: string(built.OS), Role: built.Role.Name,
			InstanceProfile: cmp.Or(built.Profile, &instanceprofile.Profile{}).Name,
			Exists:          built.Role.Exists(), OwnAccess: built.Access == awsauth.None,
		})
	}
	return &awsclass.Wiring{
		Identities: identities, PassRoleARNs: c.passableRoles(),
		SubnetIDs: c.Nodes.SubnetIDs, SecurityGroupIDs: c.Nodes.SecurityGroupIDs,
		NoProfileWrites: check.IsOff(c.Controller.ManageInstanceProfiles),
		EBSKMSKeyARNs:   c.Nodes.EBSKMSKeyARNs, ParameterARNs: c.Controller.SSMParameterARNs,
		KubeletFormulas: c.Install != nil &&
			helm.ValueAt(c.Install.Values, "settings.awsFeatureGates.nodeClassCEL") == tf.Bool(true),
	}
}

// passableRoles returns the extra roles that the controller may pass to nodes: the roles in controller.passRoleArns,
// and the roles for which controller.statements allows iam:PassRole.
func (c Config) passableRoles() tf.List {
	roles := c.Controller.PassRoleARNs
	for _, statement := range c.Controller.Statements {
		if statement.Allows("iam:PassRole") {
			roles = tf.ConcatLists(roles, statement.Resource)
		}
	}
	return roles
}
