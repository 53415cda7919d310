package scaffold

import (
	"context"
	"errors"
	"slices"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/command/scaffold/nodegroup"
)

// This file adds a pool and a class for each managed node group. Package nodegroup does the conversion.

// readGroups reads the node groups with their launch templates, and the AMIs that those name. A group whose template or
// AMI cannot be read keeps the error, which becomes a comment.
func readGroups(ctx context.Context, client *account.Client, cluster string) (groups []nodegroup.Group, err error) {
	found, err := client.NodeGroups(ctx, cluster)
	for _, group := range found {
		g := nodegroup.Group{NodeGroup: group}
		g.Template, g.TemplateErr = client.LaunchTemplate(ctx, group)
		if id := g.ImageID(); id != "" {
			g.Image, g.ImageErr = client.ImageFields(ctx, id)
		}
		groups = append(groups, g)
	}
	return groups, err
}

// groupsForSSH returns the security groups that exist only for remote access. The running nodes show most of them, but
// not those of a node group that has no node now.
func (c liveCluster) groupsForSSH(ctx context.Context, client *account.Client) (ids []string, err error) {
	var groups []account.SecurityGroup
	if slices.ContainsFunc(c.nodeGroups, func(g nodegroup.Group) bool { return g.Template != nil }) {
		byName := account.Filter{Name: "group-name", Values: []string{"*remoteAccess*"}}
		groups, err = client.SecurityGroups(ctx, account.Filters{byName})
	}
	for _, instance := range c.instances {
		groups = append(groups, instance.Groups...)
	}
	for _, group := range groups {
		if isForSSH(group) {
			ids = append(ids, group.ID)
		}
	}
	return ids, err
}

// subnetZones returns the zone of each subnet of the node groups.
func (c liveCluster) subnetZones(ctx context.Context, client *account.Client) (map[string]string, error) {
	if len(c.nodeGroups) == 0 {
		return nil, nil
	}
	subnets, err := client.Subnets(ctx, account.Filters{{Name: "subnet-id", Values: c.groupSubnets()}})
	zones := map[string]string{}
	for _, subnet := range subnets {
		zones[subnet.ID] = subnet.Zone
	}
	return zones, err
}

const (
	aboutPools = "A pool for each managed node group. docs/how-to/leave-cluster-autoscaler.md has the next steps.\n" +
		"The nodes lack EKS's labels eks.amazonaws.com/nodegroup and eks.amazonaws.com/capacityType. Pods that\n" +
		"select by those need a label that both the group and its pool have."
	aboutRoles = "The node groups' roles, which EKS has admitted. " +
		"Deleting the last group that has a role can take that\n" +
		"access away, or delete the role, and Karpenter's nodes would drop out of the cluster. So scale such a\n" +
		"group to 0, and delete it only when no class has its role: see\n" +
		"docs/how-to/leave-cluster-autoscaler.md#deleting-a-node-group."
	aboutClasses = "A class without metadataOptions keeps pods from the instance metadata (hop limit 1), " +
		"as EKS does on AL2023."
	aboutKeys = "The keys of the node groups' disks. Each key's policy must let the controller's role use it."
)

// addGroups adds the node groups to a draft that has every other key, and returns notes for the user. securityGroups
// is the value of nodes.securityGroupIds.
func (c liveCluster) addGroups(d *Draft, securityGroups []string) (notes []string) {
	if len(c.nodeGroups) == 0 {
		return nil
	}
	if len(securityGroups) == 0 {
		securityGroups = []string{c.SecurityGroup}
	}
	result := nodegroup.Convert(nodegroup.Cluster{
		Cluster: c.Cluster, Release: c.karpenter(), OnFargate: len(c.fargateProfiles) > 0,
		Subnets: c.groupSubnets(), SecurityGroups: securityGroups, ForSSH: c.forSSH, Zones: c.zones,
		Validate: func(added nodegroup.Config) []problem.Problem { return problemsWith(d, added) },
	}, c.nodeGroups)

	d.Closing = "To have the same apply install Karpenter and the pools, add this line:\ninstall: {}"
	// With install.pools: take-over, a pool or class of the same name would change, which replaces its nodes. And
	// Karpenter could move the pods of its nodes to a new pool.
	if c.instancesErr != nil || slices.ContainsFunc(c.instances, isKarpenterNode) {
		d.Closing = "Karpenter may have nodes here already, so the node groups' pools are commented out. " +
			"Before you use\n" +
			"them, rename each pool or class whose name the cluster has: a change to that one replaces its nodes.\n\n" +
			aboutPools + "\n\nnodePools:\n" + result.Pools + "\nnodeClasses:\n" + result.Classes + "\n" + d.Closing
		result.Pools, result.Classes = "", ""
		result.Notes = slices.Insert(result.Notes, 0,
			"Their pools and classes are commented out, so that they cannot replace nodes that Karpenter has here.")
	}
	addConfig(d, result.Config)
	if c.forSSHErr != nil {
		result.Notes = append(result.Notes, "A class may have a security group that exists only for SSH, "+
			"because the security groups could not be read:\n"+c.forSSHErr.Error())
	}
	if c.zonesErr != nil {
		result.Notes = append(result.Notes, "Each subnet is taken for a zone of its own, "+
			"because the subnets could not be read:\n"+c.zonesErr.Error())
	}
	return result.Notes
}

func addConfig(d *Draft, added nodegroup.Config) {
	d.Set("nodes.ebsKmsKeyArns", added.KeyARNs, aboutKeys)
	for _, role := range added.Roles {
		key := "nodes.roles." + role.Name
		d.Set(key+".arn", role.ARN, "")
		d.Set(key+".access", awsauth.None, "")
		if role.Windows {
			d.Set(key+".os", instanceprofile.Windows, "")
		}
		d.comment("nodes.roles", aboutRoles)
	}
	d.appendYAML("nodeClasses", added.Classes, aboutClasses)
	d.appendYAML("nodePools", added.Pools, aboutPools)
}

// problemsWith returns the errors that a draft would have with the additions.
func problemsWith(d *Draft, added nodegroup.Config) (problems []problem.Problem) {
	trial := d.clone()
	addConfig(trial, added)
	_, err := trial.Load()
	if invalid, ok := errors.AsType[invalidConfig](err); ok {
		for _, diagnostic := range invalid {
			problems = append(problems, diagnostic.Problem())
		}
	} else if err != nil {
		problems = append(problems, problem.Problem{Message: err.Error()})
	}
	return problems
}
