package scaffold

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
)

func isKarpenters(instance account.Instance) bool {
	return slices.ContainsFunc(awsguard.PoolTags, func(tag string) bool { return slices.Contains(instance.TagKeys, tag) })
}

// isForSSH knows the groups that EKS and eksctl make for a node group's remote access. Karpenter's nodes
// have no SSH key, and a node group cannot be deleted while other instances use its group.
func isForSSH(group account.SecurityGroup) bool {
	return strings.HasPrefix(group.Name, "eks-remoteAccess-") ||
		(strings.HasPrefix(group.Name, "eksctl-") && strings.HasSuffix(group.Name, "-remoteAccess"))
}

// securityGroups returns the groups for Karpenter's nodes, or none if the default is right: the cluster's primary group.
// The notes name the groups that were left out.
func (s surroundings) securityGroups() (ids, notes []string) {
	if s.instancesUnknown != nil { // which pinAMI reports
		return nil, nil
	}
	var nodes [][]string // the groups of each
	var forSSH []string
	for _, instance := range s.instances {
		if isKarpenters(instance) {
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
		notes = append(notes, "Karpenter's nodes do not get the security groups for remote access: "+list(forSSH)+".")
	}
	if len(nodes) == 0 {
		if len(s.groups) > 0 {
			notes = append(notes, "The node groups have no running node to copy security groups from, so Karpenter's nodes get the\n"+
				"cluster's primary group. If the node groups use others, set nodes.securityGroupIds.")
		}
		return nil, notes
	}

	ids, why := inAll(nodes), "The nodes' security groups differ. Karpenter's nodes get the groups that all have: "
	if len(ids) == 0 {
		ids, why = mostUsed(nodes), "The nodes have no security group in common. Karpenter's nodes get the most used set: "
	}
	if others := without(slices.Concat(nodes...), ids); len(others) > 0 {
		notes = append(notes, why+list(ids)+".\nThey do not get "+list(others)+". To change that, set nodes.securityGroupIds.")
	}
	if slices.Equal(ids, []string{s.SecurityGroup}) {
		return nil, notes
	}
	return ids, notes
}

// inAll returns the groups that every node has.
func inAll(nodes [][]string) []string {
	common := nodes[0]
	for _, groups := range nodes {
		common = without(common, without(common, groups))
	}
	return common
}

// mostUsed returns the set of groups that the most nodes have. One real node's set is known to work, and the union
// is not: the AWS Load Balancer Controller fails on a node with two groups that have the cluster's tag.
func mostUsed(nodes [][]string) []string {
	count := map[string]int{}
	for _, groups := range nodes {
		count[strings.Join(groups, " ")]++
	}
	sets := slices.Sorted(maps.Keys(count)) // so that a tie has the same result each time
	return strings.Fields(slices.MaxFunc(sets, func(a, b string) int { return count[a] - count[b] }))
}

func without(ids, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(unwanted, id) })
}

func sortedSet(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }

func list(ids []string) string { return strings.Join(sortedSet(ids), ", ") }
