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
	// PrincipalType spares Azure a search for the identity, which fails while that is new.
	PrincipalType string `tf:"principal_type"`
}

// TerraformType implements [tf.Resource].
func (*RoleAssignment) TerraformType() string { return "azurerm_role_assignment" }

const networkRole, identityRole = "Network Contributor", "Managed Identity Operator"

// assignments gives roles on the node resource group, and on each thing that is not known to be in it.
func (s scope) assignments(identity *ManagedIdentity) (all []*RoleAssignment) {
	assign := func(purpose, role string, scope tf.String, why string) {
		assignment := &RoleAssignment{Meta: s.Meta(purpose), Scope: scope, Role: role, PrincipalID: tf.Ref(identity, "principal_id"), PrincipalType: "ServicePrincipal"}
		assignment.Comment, all = why, append(all, assignment)
	}
	cluster, subnet := s.Cluster, s.Nodes.SubnetID
	group := tf.Format("/subscriptions/%s/resourceGroups/%s", cluster.SubscriptionID, cluster.NodeResourceGroup)
	assign("machines", "Virtual Machine Contributor", group, "To create and delete the nodes' virtual machines and disks.")
	assign("network", networkRole, group, "To create their network interfaces, behind the cluster's load balancers.")
	assign("identities", identityRole, group, "To give them the identities in the node resource group.")
	if kubelet := cluster.KubeletIdentity.ID; !cluster.inNodeGroup(kubelet) {
		assign("kubelet_identity", identityRole, kubelet, "To give them the kubelet's identity.")
	}
	if cluster.inNodeGroup(subnet) {
		return all // with every class's subnet, since all are in one network
	}

	assign("subnet", networkRole, subnet, "To launch them in the cluster's subnet.")
	if cluster.Network.CNI == overlay && cluster.Network.VNetGUID.IsZero() {
		assign("vnet", "Reader", networkOf(subnet), "To read the virtual network's GUID, without which the controller does not start.")
	}
	// Azure refuses a second assignment of one role and scope, so classes share theirs.
	spelling := func(subnet tf.String) string {
		if subnet.IsExpression() {
			return subnet.String()
		}
		return strings.ToLower(subnet.String())
	}
	seen := []string{"", spelling(subnet)}
	for _, name := range slices.Sorted(maps.Keys(s.NodeClasses)) {
		if own := s.NodeClasses[name].VNetSubnetID; !slices.Contains(seen, spelling(own)) {
			seen = append(seen, spelling(own))
			assign("subnet_"+naming.Hash(spelling(own)), networkRole, own, "To launch them in a node class's own subnet.")
		}
	}
	return all
}
