package doctor

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
)

// checkRoutes looks for a subnet from which nodes certainly cannot reach the internet although they need to. A subnet
// without a default route is right if the API server has a private endpoint, and VPC endpoints serve the rest.
func (e *exam) checkRoutes(c class) (string, error) {
	subnets, _, err := e.subnets(c)
	if subnets == nil {
		return "", orLeftOut(err)
	}
	cluster, clusterErr := e.cluster()
	for _, subnet := range subnets {
		tables, err := fromAWS(e, "routes", (*account.Client).RouteTables, subnet.VPC)
		if err != nil {
			return "", err
		}
		route := defaultRoute(tables, subnet.ID)
		isPublic := subnet.GivesPublicAddress
		if c.AssociatePublicIPAddress != nil {
			isPublic = *c.AssociatePublicIPAddress
		}
		const fix = "Give the subnet a default route to a NAT gateway, or select other subnets."
		selects := fmt.Sprintf("The class %s selects the subnet %s", c, subnet.ID)
		switch {
		case route == nil && cluster.PublicOnly:
			return "", failf(fix, "%s, which has no default route. The API server has only a public endpoint, so "+
				"nodes cannot reach it.", selects)
		case route == nil:
		case route.State == "blackhole":
			return "", failf(fix, "%s, whose default route leads to a gateway that has been deleted.", selects)
		case strings.HasPrefix(route.Gateway, "igw-") && !isPublic && !e.config.Cluster.Isolated:
			return "", failf("Select private subnets, or set associatePublicIPAddress: true in the class.",
				"%s, which reaches the internet only from a public address, and nodes get none.", selects)
		}
	}
	return fmt.Sprintf("The subnets of the class %s have routes that nodes can use.", c), clusterErr
}

// defaultRoute returns a subnet's route to the internet over IPv4, or nil if it has none.
func defaultRoute(tables []account.RouteTable, subnet string) *account.Route {
	var used account.RouteTable
	isOwn := false
	for _, table := range tables {
		for _, association := range table.Associations {
			if association.Subnet == subnet || (association.Main && !isOwn) {
				used, isOwn = table, association.Subnet == subnet
			}
		}
	}
	return find(used.Routes, func(r account.Route) bool { return r.Destination == "0.0.0.0/0" })
}
