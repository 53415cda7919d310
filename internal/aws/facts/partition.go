// Package facts describes AWS itself, apart from Karpenter: its partitions (partition.go), its limits (limits.go), and
// how to read an ARN (arn.go), an OIDC issuer and an API server's URL (urls.go).
package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// Partition is a group of AWS regions that has its own ARNs and endpoints, such as aws-cn for China.
type Partition struct {
	Name      string
	DNSSuffix string
	// NoFargate is true if AWS documents that EKS on Fargate is not available in the partition.
	NoFargate bool
	// NoPodIdentity is true if AWS lists no endpoint for EKS Pod Identity in the partition.
	NoPodIdentity bool

	regionPrefixes []string
	// principals maps a service to its principal, where the principal is not SERVICE.amazonaws.com.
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

// PartitionOf returns the partition of a region. It returns false if the text is not a valid region name.
func PartitionOf(region string) (Partition, bool) {
	last := strings.LastIndexByte(region, '-')
	rest, number := region[:max(0, last)], region[last+1:]
	last = strings.LastIndexByte(rest, '-')
	prefix, direction := rest[:max(0, last)], rest[last+1:]
	if consistsOf(direction, letters) && len(direction) <= 16 && consistsOf(number, digits) && len(number) <= 2 {
		for _, p := range partitions {
			if slices.Contains(p.regionPrefixes, prefix) {
				return p, true
			}
		}
	}
	return Partition{}, false
}

var directions = []string{
	"central", "north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest",
}

// LooksMisspelled reports whether a valid region name has a direction that no real region has, such as eu-wset-1.
func LooksMisspelled(region string) bool {
	parts := strings.Split(region, "-")
	return len(parts) >= 3 && !slices.Contains(directions, parts[len(parts)-2])
}

// regionSuffix matches the direction and number at the end of a region name. It must agree with [PartitionOf].
const regionSuffix = `-[a-z]{1,16}-[0-9]{1,2}$`

// RegionPattern returns a regular expression that matches the same region names as [PartitionOf].
func RegionPattern() string {
	var prefixes []string
	for _, p := range partitions {
		prefixes = append(prefixes, p.regionPrefixes...)
	}
	return "^(" + strings.Join(prefixes, "|") + ")" + regionSuffix
}

// ByRegion returns a property of a region's partition, such as its DNS suffix. The region must be valid. If the region
// is an expression and the property differs between partitions, the result is a Terraform lookup by the region's
// prefix.
func ByRegion(region tf.String, property func(Partition) string) tf.String {
	if text, ok := region.Literal(); ok {
		partition, _ := PartitionOf(text)
		return tf.Text(property(partition))
	}
	commercial, others := property(partitions[0]), tf.Object{}
	for _, p := range partitions {
		for _, prefix := range p.regionPrefixes {
			if property(p) != commercial {
				others = others.With(prefix, tf.Text(property(p)))
			}
		}
	}
	if len(others) == 0 {
		return tf.Text(commercial)
	}
	prefix := tf.Call("replace", region, tf.Text("/"+regionSuffix+"/"), tf.Text(""))
	return tf.Call("lookup", others, prefix, tf.Text(commercial))
}

// Principal returns the IAM principal of a service. For "ec2" it usually returns ec2.amazonaws.com.
func (p Partition) Principal(service string) string {
	return cmp.Or(p.principals[service], service+".amazonaws.com")
}
