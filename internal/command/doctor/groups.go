package doctor

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsguard "github.com/genhcl/genhcl/internal/aws/guard"
)

// This file checks the security groups that each class selects.

func groupID(g account.SecurityGroup) string { return g.ID }

func (e *exam) securityGroups(filters account.Filters) ([]account.SecurityGroup, error) {
	return fromAWS(e, "security groups", (*account.Client).SecurityGroups, filters)
}

func (e *exam) checkSecurityGroups(c class) (string, error) {
	if err := c.known("securityGroupSelector"); err != nil || c.LaunchTemplate != "" {
		return "", orLeftOut(err)
	}
	groups, gone, err := selected(c.SecurityGroupSelectorTerms, groupID, func(t term) ([]account.SecurityGroup, error) {
		return e.securityGroups(t.filters("group-id", "group-name"))
	})
	const fix = "Correct nodes.securityGroupIds, or the securityGroupSelectorTerms of the class."
	switch {
	case err != nil:
		return "", err
	case gone != nil:
		return "",
			failf(fix, "The class %s selects security groups that do not exist: %s.", c, strings.Join(gone, ", "))
	case groups == nil:
		return "", failf(fix, "The class %s selects no security group, since none has %s. No node can launch.",
			c, describe(c.SecurityGroupSelectorTerms))
	}
	cluster, clusterErr := e.cluster()
	for _, group := range groups {
		if group.VPC != cmp.Or(cluster.VPC, group.VPC) {
			return "", failf(fix, "The class %s selects the security group %s, which is in %s and not in the "+
				"cluster's VPC, %s.", c, group.ID, group.VPC, cluster.VPC)
		}
	}
	subnets, _, subnetsErr := e.subnets(c)
	sender := sender{namesOf(groups, groupID), subnets, subnetsErr}
	ids := strings.Join(sender.groups, ", ")

	others, err := e.groupsOfOtherNodes()
	if err != nil {
		return "", err
	}
	if reaches, err := e.reaches(sender, others, "udp", dnsPort); !reaches {
		return "", cmp.Or(err, failf("Set nodes.securityGroupIds to the groups of the existing nodes, or let the "+
			"class's groups into theirs.", "The class %s gives its nodes the security groups %s, but the cluster's "+
			"existing nodes have %s, which do not let those in. Pods on Karpenter's nodes cannot reach CoreDNS.",
			c, ids, strings.Join(others, ", ")))
	}
	if cluster.Private {
		controlPlane := append([]string{cluster.SecurityGroup}, cluster.ExtraSecurityGroups...)
		if reaches, err := e.reaches(sender, controlPlane, "tcp", httpsPort); !reaches {
			return "", cmp.Or(err, failf("Add the cluster's security group, "+cluster.SecurityGroup+", to the class.",
				"The class %s gives its nodes the security groups %s, which the API server's groups do not let in.",
				c, ids))
		}
	}
	return fmt.Sprintf("The class %s selects %s.", c, ids), clusterErr
}

const dnsPort, httpsPort = 53, 443

// groupsOfOtherNodes returns the security groups of the cluster's instances that are not Karpenter's.
func (e *exam) groupsOfOtherNodes() ([]string, error) {
	instances, err := e.instances()
	var groups []account.SecurityGroup
	for _, instance := range instances {
		if !instance.HasAnyTag(awsguard.PoolTags) {
			groups = append(groups, instance.Groups...)
		}
	}
	return namesOf(groups, groupID), err
}

// sender is the nodes of a class, as a security group sees them.
type sender struct {
	groups  []string
	subnets []account.Subnet
	// subnetsErr is set if the subnets are not known.
	subnetsErr error
}

// reaches reports whether the sender has one of the security groups, or one of them lets it in on a port. It is true if
// there are no groups to reach.
func (e *exam) reaches(from sender, ids []string, protocol string, port int) (bool, error) {
	if len(ids) == 0 || slices.ContainsFunc(ids, from.has) {
		return true, nil
	}
	groups, err := e.securityGroups(account.Filters{{Name: "group-id", Values: ids}})
	for _, group := range groups {
		for _, rule := range group.Inbound {
			hasPort := rule.FromPort <= port && port <= rule.ToPort
			isOpen := rule.Protocol == "-1" || (rule.Protocol == protocol && hasPort)
			if isOpen && from.isSourceOf(rule) {
				return true, nil
			} else if isOpen && rule.IPv4Ranges != nil {
				err = cmp.Or(err, from.subnetsErr)
			}
		}
	}
	return false, err
}

func (s sender) has(group string) bool { return slices.Contains(s.groups, group) }

// isSourceOf reports whether a rule may be for the sender. A prefix list and an IPv6 range are not looked into.
func (s sender) isSourceOf(rule account.InboundRule) bool {
	inRange := func(cidr string) bool {
		source, _ := netip.ParsePrefix(cidr)
		selectsNone := s.subnets == nil && s.subnetsErr == nil // the check subnets has the finding
		return selectsNone || slices.ContainsFunc(s.subnets, func(subnet account.Subnet) bool {
			addresses, _ := netip.ParsePrefix(subnet.CIDR)
			return source.Overlaps(addresses)
		})
	}
	return slices.ContainsFunc(rule.Groups, s.has) || slices.ContainsFunc(rule.IPv4Ranges, inRange) ||
		len(rule.PrefixLists)+len(rule.IPv6Ranges) > 0
}
