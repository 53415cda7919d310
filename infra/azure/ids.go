package azure

import (
	"regexp"
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// resourceID has the variable parts of /subscriptions/SUBSCRIPTION/resourceGroups/GROUP/providers/PROVIDER/TYPE/NAME,
// which is how a resource ID starts. For a subnet, name is the virtual network's name.
type resourceID struct{ subscription, group, name string }

// idSegments is the number of slash-separated segments in a resource ID up to NAME (see [resourceID]), counting the
// empty segment before the first slash.
const idSegments = 9

// parseID splits a resource ID. It returns false for an expression, and for text that is too short.
func parseID(value tf.String) (resourceID, bool) {
	text, _ := value.Literal()
	segments := strings.Split(text, "/")
	if len(segments) < idSegments {
		return resourceID{}, false
	}
	return resourceID{segments[2], segments[4], segments[8]}, true
}

// equalFold reports whether a and b are both literal values and are equal apart from case, which Azure ignores.
func equalFold(a, b tf.String) bool {
	left, leftIsLiteral := a.Literal()
	right, rightIsLiteral := b.Literal()
	return leftIsLiteral && rightIsLiteral && strings.EqualFold(left, right)
}

// inNodeGroup reports whether a resource is known to be in the node resource group. It returns false for an expression.
func (c Cluster) inNodeGroup(resource tf.String) bool {
	parsed, known := parseID(resource)
	return known && equalFold(tf.Text(parsed.subscription), c.SubscriptionID) &&
		equalFold(tf.Text(parsed.group), c.NodeResourceGroup)
}

var managedNetwork = regexp.MustCompile(`(?i)/aks-vnet-\d{8}/subnets/aks-subnet$`)

// isManagedSubnet reports whether a subnet is known to be in a virtual network that AKS created.
func (c Cluster) isManagedSubnet(subnet tf.String) bool {
	return c.inNodeGroup(subnet) && managedNetwork.MatchString(subnet.String())
}

// networkOf returns the ID of a subnet's virtual network.
func networkOf(subnet tf.String) tf.String {
	if text, literal := subnet.Literal(); literal {
		return tf.Text(strings.Join(strings.Split(text, "/")[:idSegments], "/"))
	}
	slash := tf.Text("/")
	return tf.Call("join", slash,
		tf.Call("slice", tf.Call("split", slash, subnet), tf.Number(0), tf.Number(idSegments)))
}
