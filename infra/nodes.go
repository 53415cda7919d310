package infra

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// objects returns the node classes and then the pools, each in the order of their names.
// Without nodes, which is when another part is wrong, it only looks for mistakes.
func (c Config) objects(scope *eks.Scope, nodes *instanceprofile.Nodes) (objects []tf.Object, warnings Problems, err error) {
	if len(c.NodeClasses)+len(c.NodePools) == 0 {
		return nil, nil, nil
	}
	var problems Problems
	chosen, err := nodepool.Classes(c.NodePools, slices.Sorted(maps.Keys(c.NodeClasses)))
	problems.Nest("nodePools", err)
	specs := map[string]nodeclass.Spec{}
	if err == nil && slices.Contains(slices.Collect(maps.Values(chosen)), nodepool.DefaultClass) {
		specs[nodepool.DefaultClass] = nodeclass.Spec{}
	}
	maps.Copy(specs, c.NodeClasses)

	classes := map[string]nodepool.Class{}
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		at := []string{"nodeClasses", name}
		if nodes == nil {
			problems.At(at, specs[name].Validate(name, c.shared()))
			continue
		}
		class, err := nodeclass.New(scope, name, specs[name], c.classWiring(nodes))
		if problems.At(at, err); err == nil {
			classes[name], objects = class.ForPools, append(objects, class.Object)
			warnings.At(at, class.Warnings.Err())
			if spec := specs[name]; c.Install != nil && c.Install.Pools == chart.TakeOver && spec.Role.IsZero() && spec.InstanceProfile.IsZero() {
				warnings.At(at, errors.New("gets genhcl's instance profile, so apply fails if the class that it takes over has a role; give the same role here"))
			}
		}
	}

	version, _ := release.Parse(c.Karpenter.Version)
	cloud := nodeclass.Cloud(version, c.Cluster.KnownRegion())
	for _, name := range slices.Sorted(maps.Keys(c.NodePools)) {
		class := classes[chosen[name]]
		class.Name = chosen[name] // even if the class is wrong or missing
		pool, err := nodepool.New(name, c.NodePools[name], cloud, class)
		if problems.At([]string{"nodePools", name}, err); err == nil {
			objects = append(objects, pool.Object)
		}
	}
	return objects, warnings, problems.Err()
}

func (c Config) classWiring(nodes *instanceprofile.Nodes) nodeclass.Wiring {
	identity := func(of *instanceprofile.Identity) (names nodeclass.Identity) {
		if of != nil {
			if names.Role = of.Role.Name; of.Profile != nil {
				names.InstanceProfile = of.Profile.Name
			}
		}
		return names
	}
	return nodeclass.Wiring{
		Linux: identity(&nodes.Identity), Windows: identity(nodes.Windows), OwnAccess: c.Nodes.Access == awsauth.None,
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
