package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/kube"
)

// This file checks the subnets that each class selects.

func subnetID(s account.Subnet) string { return s.ID }

func (e *exam) subnets(c class) (subnets []account.Subnet, gone []string, _ error) {
	if err := c.known("subnetSelector"); err != nil {
		return nil, nil, err
	}
	return selected(c.SubnetSelectorTerms, subnetID, func(t term) ([]account.Subnet, error) {
		return fromAWS(e, "subnets", (*account.Client).Subnets, t.filters("subnet-id", ""))
	})
}

// fewAddresses is the number of free addresses below which a zone counts as full. With the VPC CNI, even a small node
// takes about that many for itself and its pods.
const fewAddresses = 16

func (e *exam) checkSubnets(c class) (string, error) {
	subnets, gone, err := e.subnets(c)
	correct := "Correct nodes.subnetIds, or the subnetSelectorTerms of the class."
	switch {
	case err != nil:
		return "", err
	case gone != nil:
		return "", failf(correct, "The class %s selects subnets that do not exist: %s.", c, strings.Join(gone, ", "))
	case subnets == nil:
		return "", failf(e.tagSubnetsFix(c), "The class %s selects no subnet, since none has %s. No node can launch.",
			c, describe(c.SubnetSelectorTerms))
	}
	cluster, err := e.cluster()
	other := find(subnets, func(s account.Subnet) bool { return s.VPC != cmp.Or(cluster.VPC, s.VPC) })
	if other != nil {
		return "",
			failf(correct, "The class %s selects the subnet %s, which is in %s and not in the cluster's VPC, %s.",
				c, other.ID, other.VPC, cluster.VPC)
	}

	zones := namesOf(subnets, func(s account.Subnet) string { return s.Zone })
	err = cmp.Or(e.checkAddresses(c, subnets), e.checkZones(c, zones), err)
	return fmt.Sprintf("The class %s selects %s, in %s.", c, strings.Join(namesOf(subnets, subnetID), ", "),
		strings.Join(zones, ", ")), err
}

// checkZones returns a finding if the zones of a class's subnets are too few for its pools.
func (e *exam) checkZones(c class, zones []string) error {
	isZonal := !c.hasDefaultSubnets // a class with its own selector may be meant for one zone
	for _, p := range e.poolsOf(c) {
		named := p.requirements.named(zoneLabel)
		isZonal = isZonal || len(named) > 0
		lacking := slices.DeleteFunc(named, func(zone string) bool { return slices.Contains(zones, zone) })
		isAllowed := func(zone string) bool { return p.allows(zoneLabel, zone) }
		if len(lacking) > 0 || !slices.ContainsFunc(zones, isAllowed) {
			return failf("Select a subnet in each of the pool's zones, or change its requirement on "+zoneLabel+".",
				"The pool %s needs a subnet in %s, but its class %s selects subnets only in %s.",
				p.name, cmp.Or(strings.Join(lacking, ", "), "another zone"), c, strings.Join(zones, ", "))
		}
	}
	if isZonal || len(zones) > 1 {
		return nil
	}
	all, err := list[node](e, nodes, kube.Filter{})
	isElsewhere := func(n node) bool { return cmp.Or(n.Metadata.Labels[zoneLabel], zones[0]) != zones[0] }
	if other := find(all, isElsewhere); other != nil {
		return failf("Select a subnet in each of the cluster's zones. If one zone is meant, require it in the pools.",
			"The class %s selects subnets in only one zone, %s, although the cluster has nodes in %s too. Pods that "+
				"need another zone, for a volume or to spread, stay pending.", c, zones[0],
			other.Metadata.Labels[zoneLabel])
	}
	return err
}

// checkAddresses returns a finding if a zone that a class's pools use is nearly full.
func (e *exam) checkAddresses(c class, subnets []account.Subnet) error {
	needed := fewAddresses
	if e.config.Cluster.IPFamily == eks.IPv6 { // pods take no IPv4 address
		needed = 1
	}
	pools := e.poolsOf(c)
	for _, subnet := range subnets {
		// In each zone, Karpenter launches into the subnet that has the most free addresses.
		hasRoom := func(s account.Subnet) bool { return s.Zone == subnet.Zone && s.FreeAddresses >= needed }
		isUsed := func(p pool) bool { return p.allows(zoneLabel, subnet.Zone) }
		if !slices.ContainsFunc(subnets, hasRoom) && (len(pools) == 0 || slices.ContainsFunc(pools, isUsed)) {
			return failf("Add a larger subnet in that zone to the class.",
				"The class %s has only %d free addresses in %s, in the subnet %s, so new nodes or their pods get none.",
				c, subnet.FreeAddresses, subnet.Zone, subnet.ID)
		}
	}
	return nil
}

func (e *exam) tagSubnetsFix(c class) string {
	const fix = "Set nodes.subnetIds, or the subnetSelectorTerms of the class."
	if len(c.SubnetSelectorTerms) != 1 || len(c.SubnetSelectorTerms[0].Tags) != 1 {
		return fix
	}
	var tag string
	for key, value := range c.SubnetSelectorTerms[0].Tags {
		tag = shellescape.Quote("Key=" + key + ",Value=" + value)
	}
	return fmt.Sprintf("%s Or tag the nodes' subnets:\n"+
		"  aws ec2 create-tags --region %s --tags %s --resources SUBNET...", fix, e.region, tag)
}
