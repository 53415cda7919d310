// Package aws holds facts about AWS itself: its partitions and limits, and the
// forms of an ARN and an OIDC issuer.
package aws

import (
	"regexp"
	"slices"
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

var regionPattern = regexp.MustCompile(`^([a-z-]+)-[a-z]{1,16}-\d{1,2}$`)

// PartitionOf returns the partition of a region, or false if it is no region.
func PartitionOf(region string) (Partition, bool) {
	if match := regionPattern.FindStringSubmatch(region); match != nil {
		for _, p := range partitions {
			if slices.Contains(p.regionPrefixes, match[1]) {
				return p, true
			}
		}
	}
	return Partition{}, false
}

// Principal returns the name by which policies know a service, such as "ec2".
func (p Partition) Principal(service string) string {
	if principal, ok := p.principals[service]; ok {
		return principal
	}
	return service + ".amazonaws.com"
}
