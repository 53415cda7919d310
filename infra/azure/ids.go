package azure

import (
	"regexp"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// id is the start of a resource's ID. For a subnet, name is its virtual network's.
type id struct{ subscription, group, name string }

// idSteps is how many pieces the slashes cut that start into.
const idSteps = 9

// parseID returns false for an expression.
func parseID(value tf.String) (id, bool) {
	text, _ := value.Literal()
	steps := strings.Split(text, "/")
	if len(steps) < idSteps {
		return id{}, false
	}
	return id{steps[2], steps[4], steps[8]}, true
}

// sameText reports two literals that Azure, which ignores case, takes for one.
func sameText(a, b tf.String) bool {
	left, isLiteral := a.Literal()
	right, isToo := b.Literal()
	return isLiteral && isToo && strings.EqualFold(left, right)
}

// inNodeGroup reports a resource that is known to be in the node resource group.
func (c Cluster) inNodeGroup(resource tf.String) bool {
	parsed, known := parseID(resource)
	return known && sameText(tf.Text(parsed.subscription), c.SubscriptionID) && sameText(tf.Text(parsed.group), c.NodeResourceGroup)
}

var managedNetwork = regexp.MustCompile(`(?i)/aks-vnet-\d{8}/subnets/aks-subnet$`)

// isManaged reports the subnet of a virtual network that AKS made.
func (c Cluster) isManaged(subnet tf.String) bool {
	return c.inNodeGroup(subnet) && managedNetwork.MatchString(subnet.String())
}

// networkOf returns the ID of a subnet's virtual network.
func networkOf(subnet tf.String) tf.String {
	if text, literal := subnet.Literal(); literal {
		return tf.Text(strings.Join(strings.Split(text, "/")[:idSteps], "/"))
	}
	slash := tf.Text("/")
	return tf.Call("join", slash, tf.Call("slice", tf.Call("split", slash, subnet), tf.Number(0), tf.Number(idSteps)))
}
