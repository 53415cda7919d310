package azure

import (
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/tf"
)

// clusterPath returns text that identifies the cluster in all of Azure.
func (s scope) clusterPath() tf.String {
	return tf.Format("%s/%s/%s", s.Cluster.SubscriptionID, s.Cluster.ResourceGroup, s.Cluster.Name)
}

// addGuards records the names that the running controller depends on. They are recorded in lower case, because Azure
// ignores case.
func (s scope) addGuards(identity *ManagedIdentity) {
	identityPath := tf.Format("%s/%s/%s", identity.Location, identity.ResourceGroup, identity.Name)
	names := tf.Object{}.
		With("cluster", tf.Call("lower", s.clusterPath())).
		With("managed identity", tf.Call("lower", identityPath))
	baseName := s.Controller.ManagedIdentity.Name.Or(s.Name).Or(s.Cluster.Name)
	s.Guard(tf.Format("%s/%s", s.clusterPath(), baseName), names, nil)
}

// proof identifies the cluster by its node resource group, which is in the provider ID of every node of this cluster
// and of no other.
func (s scope) proof() helm.Proof {
	group := tf.Format("/subscriptions/%s/resourceGroups/%s/", s.Cluster.SubscriptionID, s.Cluster.NodeResourceGroup)
	return helm.Proof{Holds: group}
}
