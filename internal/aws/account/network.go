package account

import "context"

// Subnet is a subnet of a VPC.
type Subnet struct {
	ID   string `xml:"subnetId"`
	VPC  string `xml:"vpcId"`
	Zone string `xml:"availabilityZone"`
	// CIDR is the subnet's range of IPv4 addresses, of which FreeAddresses are not in use.
	CIDR          string `xml:"cidrBlock"`
	FreeAddresses int    `xml:"availableIpAddressCount"`
	// GivesPublicAddress says that an instance gets a public address by default.
	GivesPublicAddress bool `xml:"mapPublicIpOnLaunch"`
}

// Subnets returns the subnets that match the filters.
func (c *Client) Subnets(ctx context.Context, filters Filters) ([]Subnet, error) {
	var found struct {
		Subnets []Subnet `xml:"subnetSet>item"`
	}
	err := c.describe(ctx, "DescribeSubnets", filters, nil, &found)
	return found.Subnets, err
}

// SecurityGroup is a security group. The groups of an [Instance] have only ID and Name.
type SecurityGroup struct {
	ID      string        `xml:"groupId"`
	Name    string        `xml:"groupName"`
	VPC     string        `xml:"vpcId"`
	Inbound []InboundRule `xml:"ipPermissions>item"`
}

// InboundRule lets traffic into a [SecurityGroup] from other groups or from ranges of addresses.
type InboundRule struct {
	// Protocol is such as tcp, or -1 for every protocol and port.
	Protocol    string   `xml:"ipProtocol"`
	FromPort    int      `xml:"fromPort"`
	ToPort      int      `xml:"toPort"`
	Groups      []string `xml:"groups>item>groupId"`
	IPv4Ranges  []string `xml:"ipRanges>item>cidrIp"`
	IPv6Ranges  []string `xml:"ipv6Ranges>item>cidrIpv6"`
	PrefixLists []string `xml:"prefixListIds>item>prefixListId"`
}

// SecurityGroups returns the security groups that match the filters.
func (c *Client) SecurityGroups(ctx context.Context, filters Filters) ([]SecurityGroup, error) {
	var found struct {
		Groups []SecurityGroup `xml:"securityGroupInfo>item"`
	}
	err := c.describe(ctx, "DescribeSecurityGroups", filters, nil, &found)
	return found.Groups, err
}

// RouteTable is a route table of a VPC.
type RouteTable struct {
	// Associations lists the subnets that use the table. The VPC's main table also serves every subnet that no table
	// lists.
	Associations []struct {
		Subnet string `xml:"subnetId"`
		Main   bool   `xml:"main"`
	} `xml:"associationSet>item"`
	Routes []Route `xml:"routeSet>item"`
}

// Route is an entry of a [RouteTable].
type Route struct {
	// Destination is a range of IPv4 addresses, or empty for another kind of destination.
	Destination string `xml:"destinationCidrBlock"`
	// Gateway is set if the route leads to an internet gateway or a virtual private gateway.
	Gateway string `xml:"gatewayId"`
	// State is active, or blackhole if what the route led to has been deleted.
	State string `xml:"state"`
}

// RouteTables returns the route tables of a VPC.
func (c *Client) RouteTables(ctx context.Context, vpc string) ([]RouteTable, error) {
	var found struct {
		Tables []RouteTable `xml:"routeTableSet>item"`
	}
	err := c.describe(ctx, "DescribeRouteTables", Filters{{"vpc-id", []string{vpc}}}, nil, &found)
	return found.Tables, err
}
