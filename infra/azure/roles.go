package azure

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// RoleAssignment is an azurerm_role_assignment.
type RoleAssignment struct {
	tf.Meta
	Scope       tf.String `tf:"scope"`
	Role        string    `tf:"role_definition_name"`
	PrincipalID tf.String `tf:"principal_id"`
	// PrincipalType keeps Azure from looking the identity up, which fails just after the identity is created.
	PrincipalType string `tf:"principal_type"`
}

// TerraformType implements [tf.Resource].
func (*RoleAssignment) TerraformType() string { return "azurerm_role_assignment" }

const networkRole, identityRole = "Network Contributor", "Managed Identity Operator"

// assignments returns the controller's role assignments: three on the node resource group, and one on each other
// resource that the controller needs. A resource that is known to be in the node resource group needs no assignment of
// its own.
func (s scope) assignments(identity *ManagedIdentity) (all []*RoleAssignment) {
	assign := func(purpose, role string, scope tf.String, why string) {
		assignment := &RoleAssignment{
			Meta: s.Meta(purpose), Scope: scope, Role: role,
			PrincipalID: tf.Ref(identity, "principal_id"), PrincipalType: "ServicePrincipal",
		}
		assignment.Comment, all = why, append(all, assignment)
	}
	cluster, subnet := s.Cluster, s.Nodes.SubnetID
	group := tf.Format("/subscriptions/%s/resourceGroups/%s", cluster.SubscriptionID, cluster.NodeResourceGroup)
	group = s.Names.Named("node-group-id", "The resource group that contains the nodes.", group)
	assign("machines", "Virtual Machine Contributor", group,
		"To create and delete the nodes' virtual machines and disks.")
	assign("network", networkRole, group,
		"To create the nodes' network interfaces, behind the cluster's load balancers.")
	assign("identities", identityRole, group, "To give the nodes the identities in the node resource group.")
	if kubelet := cluster.KubeletIdentity.ID; !cluster.inNodeGroup(kubelet) {
		assign("kubelet_identity", identityRole, kubelet, "To give the nodes the kubelet's identity.")
	}
	if cluster.inNodeGroup(subnet) {
		// The group's role covers every class's subnet too, because all the subnets are in one virtual network.
		return all
	}

	assign("subnet", networkRole, subnet, "To launch nodes in the cluster's subnet.")
	if cluster.Network.CNI == overlay && cluster.Network.VNetGUID.IsZero() {
		assign("vnet", "Reader", networkOf(subnet),
			"To read the virtual network's GUID, without which the controller does not start.")
	}
	// Azure rejects a second assignment of the same role and scope, so each subnet is assigned only once.
	canonical := func(subnet tf.String) string {
		if subnet.IsExpression() {
			return subnet.String()
		}
		return strings.ToLower(subnet.String())
	}
	seen := []string{"", canonical(subnet)}
	for _, name := range slices.Sorted(maps.Keys(s.NodeClasses)) {
		if classSubnet := s.NodeClasses[name].VNetSubnetID; !slices.Contains(seen, canonical(classSubnet)) {
			seen = append(seen, canonical(classSubnet))
			assign("subnet_"+naming.Hash(canonical(classSubnet)), networkRole, classSubnet,
				"To launch nodes in a node class's own subnet.")
		}
	}
	return all
}
