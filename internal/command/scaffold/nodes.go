package scaffold

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
)

// This file chooses the security groups and the AMI for Karpenter's nodes.

func isKarpenterNode(instance account.Instance) bool { return instance.HasAnyTag(awsguard.PoolTags) }

// isForSSH reports whether EKS or eksctl created a security group for remote access to a node group. Karpenter's nodes
// must not get such a group: they have no SSH key, and the node group could not be deleted while they use the group.
func isForSSH(group account.SecurityGroup) bool {
	return strings.HasPrefix(group.Name, "eks-remoteAccess-") ||
		(strings.HasPrefix(group.Name, "eksctl-") && strings.HasSuffix(group.Name, "-remoteAccess"))
}

// securityGroups chooses the security groups for Karpenter's nodes, by copying them from the cluster's other nodes. It
// returns no IDs if the default, the cluster's primary security group, is right. The notes tell the user which groups
// were not copied.
func (c liveCluster) securityGroups() (ids, notes []string) {
	if c.instancesErr != nil { // pinAMI tells the user about this error
		return nil, nil
	}
	var nodes [][]string // each node's security groups
	var forSSH []string
	for _, instance := range c.instances {
		if isKarpenterNode(instance) {
			continue
		}
		var groups []string
		for _, group := range instance.Groups {
			if isForSSH(group) {
				forSSH = append(forSSH, group.ID)
			} else {
				groups = append(groups, group.ID)
			}
		}
		if len(groups) > 0 {
			nodes = append(nodes, sortedSet(groups))
		}
	}
	if len(forSSH) > 0 {
		notes = append(notes,
			"Karpenter's nodes do not get the security groups for remote access: "+commaList(forSSH)+".")
	}
	if len(nodes) == 0 {
		if len(c.nodeGroups) > 0 {
			notes = append(notes, "The node groups have no running node to copy security groups from, "+
				"so a class that selects none gets the\ncluster's primary group. "+
				"To change that, set nodes.securityGroupIds.")
		}
		return nil, notes
	}

	ids = slices.Clone(nodes[0])
	for _, groups := range nodes { // keep the groups that every node has
		ids = slices.DeleteFunc(ids, func(id string) bool { return !slices.Contains(groups, id) })
	}
	why := "The nodes' security groups differ. Classes that select none get the groups that all have: "
	if len(ids) == 0 {
		ids = mostUsed(nodes)
		why = "The nodes have no security group in common. Classes that select none get the most used set: "
	}
	isChosen := func(id string) bool { return slices.Contains(ids, id) }
	if others := slices.DeleteFunc(slices.Concat(nodes...), isChosen); len(others) > 0 {
		notes = append(notes, why+commaList(ids)+".\nThey do not get "+commaList(others)+
			". To change that, set nodes.securityGroupIds.")
	}
	if slices.Equal(ids, []string{c.SecurityGroup}) {
		return nil, notes
	}
	return ids, notes
}

// mostUsed returns the set of security groups that the most nodes have. A real node's set is known to work. The union
// of all sets may not work: the AWS Load Balancer Controller fails on a node with two groups tagged for the cluster.
func mostUsed(nodes [][]string) []string {
	count := map[string]int{}
	for _, groups := range nodes {
		count[strings.Join(groups, " ")]++
	}
	sets := slices.Sorted(maps.Keys(count)) // sorted, so that a tie always has the same winner
	return strings.Fields(slices.MaxFunc(sets, func(a, b string) int { return count[a] - count[b] }))
}

func sortedSet(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }

func commaList(ids []string) string { return strings.Join(sortedSet(ids), ", ") }

const pinnedLater = "Terraform pins the current AMI when it first installs a class."

// pinAMI pins the default node class to the current AMI, or returns notes that say why it did not.
//
// With install.pools: take-over, an AMI in the config overrides the AMI of an existing node class, and that replaces
// the class's nodes. If the config names no AMI, the class keeps its current AMI. So pinning is safe only when
// Karpenter is known to have no nodes.
func (c liveCluster) pinAMI(ctx context.Context, client *account.Client, d *Draft) (notes []string) {
	if c.instancesErr != nil {
		return []string{"The config names no security group and no AMI, " +
			"because the cluster's instances could not be read:\n" + c.instancesErr.Error() + "\n" +
			pinnedLater + " Terraform stops if the nodes lack the cluster's primary security group."}
	}
	if slices.ContainsFunc(c.instances, isKarpenterNode) {
		return []string{"Karpenter already has nodes here. " +
			"The config names no AMI, since a new AMI would replace them.\n" +
			"To keep the existing roles and queue, use genhcl adopt instead."}
	}
	if len(c.nodeGroups) > 0 { // each group's pool has a class with the group's AMI, so no pool would use this class
		return nil
	}
	var lookUpCommands string
	class, err := awsclass.PinNow(c.karpenter(), c.Kubernetes, func(parameter string) (string, error) {
		lookUpCommands += "\n  aws ssm get-parameter --region " + client.Region + " --name " + parameter
		return client.Parameter(ctx, parameter)
	})
	if err != nil {
		return []string{"The class default names no AMI: " + err.Error() + "\n" + pinnedLater}
	}
	d.Set("nodeClasses."+nodes.DefaultClass, class,
		"The class of each pool that you add, unless the pool names another.\n"+
			"Pinned to the current AMI for Kubernetes "+c.Kubernetes+". A change to it replaces the nodes.\n"+
			"To move to a newer AMI, and after each Kubernetes upgrade, look it up and write it here:"+lookUpCommands)
	return nil
}
