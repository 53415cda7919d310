package scaffold

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
)

func isKarpenterNode(instance account.Instance) bool {
	hasTag := func(key string) bool { return slices.Contains(instance.TagKeys, key) }
	return slices.ContainsFunc(awsguard.PoolTags, hasTag)
}

// isForSSH reports whether EKS or eksctl created a security group for remote access to a node group. Karpenter's nodes
// must not get such a group: they have no SSH key, and the node group could not be deleted while they use the group.
func isForSSH(group account.SecurityGroup) bool {
	return strings.HasPrefix(group.Name, "eks-remoteAccess-") ||
		(strings.HasPrefix(group.Name, "eksctl-") && strings.HasSuffix(group.Name, "-remoteAccess"))
}

// securityGroups chooses the security groups for Karpenter's nodes, by copying them from the cluster's other nodes. It
// returns no IDs if the default, the cluster's primary security group, is right. The notes say what it did not copy.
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
				"so Karpenter's nodes get the\ncluster's primary group. "+
				"If the node groups use others, set nodes.securityGroupIds.")
		}
		return nil, notes
	}

	ids = sharedByAll(nodes)
	why := "The nodes' security groups differ. Karpenter's nodes get the groups that all have: "
	if len(ids) == 0 {
		ids = mostUsed(nodes)
		why = "The nodes have no security group in common. Karpenter's nodes get the most used set: "
	}
	if others := without(slices.Concat(nodes...), ids); len(others) > 0 {
		notes = append(notes, why+commaList(ids)+".\nThey do not get "+commaList(others)+
			". To change that, set nodes.securityGroupIds.")
	}
	if slices.Equal(ids, []string{c.SecurityGroup}) {
		return nil, notes
	}
	return ids, notes
}

// sharedByAll returns the security groups that every node has.
func sharedByAll(nodes [][]string) []string {
	common := nodes[0]
	for _, groups := range nodes {
		common = without(common, without(common, groups))
	}
	return common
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

func without(ids, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(unwanted, id) })
}

func sortedSet(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }

func commaList(ids []string) string { return strings.Join(sortedSet(ids), ", ") }
