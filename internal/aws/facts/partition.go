// Package facts holds facts about AWS itself: its partitions and limits, and the
// forms of an ARN and an OIDC issuer.
package facts

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Partition is a group of regions with ARNs and endpoints of its own.
type Partition struct {
	Name      string
	DNSSuffix string
	// NoFargate marks a partition where AWS says that EKS has no Fargate.
	NoFargate bool
	// NoPodIdentity marks one where AWS lists no endpoint for EKS Pod Identity.
	NoPodIdentity bool

	regionPrefixes []string
	// principals holds the services whose principal is not SERVICE.amazonaws.com.
	principals map[string]string
}

var partitions = []Partition{
	{
		Name: "aws", DNSSuffix: "amazonaws.com",
		regionPrefixes: []string{"us", "eu", "ap", "sa", "ca", "me", "af", "il", "mx"},
	},
	{
		Name: "aws-cn", DNSSuffix: "amazonaws.com.cn", regionPrefixes: []string{"cn"},
		principals: map[string]string{"ec2": "ec2.amazonaws.com.cn"},
	},
	{Name: "aws-us-gov", DNSSuffix: "amazonaws.com", regionPrefixes: []string{"us-gov"}, NoFargate: true},
	{Name: "aws-iso", DNSSuffix: "c2s.ic.gov", regionPrefixes: []string{"us-iso"}, NoPodIdentity: true},
	{Name: "aws-iso-b", DNSSuffix: "sc2s.sgov.gov", regionPrefixes: []string{"us-isob"}, NoPodIdentity: true},
	{Name: "aws-iso-e", DNSSuffix: "cloud.adc-e.uk", regionPrefixes: []string{"eu-isoe"}, NoPodIdentity: true},
	{Name: "aws-iso-f", DNSSuffix: "csp.hci.ic.gov", regionPrefixes: []string{"us-isof"}, NoPodIdentity: true},
	{Name: "aws-eusc", DNSSuffix: "amazonaws.eu", regionPrefixes: []string{"eusc-de"}},
}

// PartitionOf returns the partition of a region, or false if it is no region.
func PartitionOf(region string) (Partition, bool) {
	last := strings.LastIndexByte(region, '-')
	rest, number := region[:max(0, last)], region[last+1:]
	last = strings.LastIndexByte(rest, '-')
	prefix, direction := rest[:max(0, last)], rest[last+1:]
	if madeOf(direction, letters) && len(direction) <= 16 && madeOf(number, digits) && len(number) <= 2 {
		for _, p := range partitions {
			if slices.Contains(p.regionPrefixes, prefix) {
				return p, true
			}
		}
	}
	return Partition{}, false
}

var directions = []string{"central", "north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest"}

// OddDirection reports a sound region whose middle part is one that no region has had.
func OddDirection(region string) bool {
	parts := strings.Split(region, "-")
	return len(parts) >= 3 && !slices.Contains(directions, parts[len(parts)-2])
}

// afterPrefix is the end of a region's name, as [PartitionOf] reads it.
const afterPrefix = `-[a-z]{1,16}-[0-9]{1,2}$`

// RegionPattern returns a regular expression for what [PartitionOf] accepts.
func RegionPattern() string {
	var prefixes []string
	for _, p := range partitions {
		prefixes = append(prefixes, p.regionPrefixes...)
	}
	return "^(" + strings.Join(prefixes, "|") + ")" + afterPrefix
}

// ByRegion returns a fact about the partition of a sound region. If the region is an
// expression and partitions differ, Terraform looks the fact up.
func ByRegion(region tf.String, fact func(Partition) string) tf.String {
	if text, ok := region.Literal(); ok {
		partition, _ := PartitionOf(text)
		return tf.Text(fact(partition))
	}
	usual, others := fact(partitions[0]), tf.Object{}
	for _, p := range partitions {
		for _, prefix := range p.regionPrefixes {
			if fact(p) != usual {
				others = others.With(prefix, tf.Text(fact(p)))
			}
		}
	}
	if len(others) == 0 {
		return tf.Text(usual)
	}
	return tf.Call("lookup", others, tf.Call("replace", region, tf.Text("/"+afterPrefix+"/"), tf.Text("")), tf.Text(usual))
}

// Principal returns the name by which policies know a service, such as "ec2".
func (p Partition) Principal(service string) string {
	if principal, ok := p.principals[service]; ok {
		return principal
	}
	return service + ".amazonaws.com"
}
