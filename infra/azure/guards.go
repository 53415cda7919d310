package azure

import (
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/tf"
)

// cluster tells the cluster from any other.
func (s scope) cluster() tf.String {
	return tf.Format("%s/%s/%s", s.Cluster.SubscriptionID, s.Cluster.ResourceGroup, s.Cluster.Name)
}

// guard records the names that the running controller relies on. Azure ignores their case.
func (s scope) guard(identity *ManagedIdentity) {
	values := tf.Object{}.
		With("cluster", tf.Call("lower", s.cluster())).
		With("managed identity", tf.Call("lower", tf.Format("%s/%s/%s", identity.Location, identity.ResourceGroup, identity.Name)))
	s.Guard(tf.Format("%s/%s", s.cluster(), s.Controller.ManagedIdentity.Name.Or(s.Name).Or(s.Cluster.Name)), values, nil)
}

// proof is the node resource group, which holds every node of the cluster and of no other.
func (s scope) proof() helm.Proof {
	return helm.Proof{Holds: tf.Format("/subscriptions/%s/resourceGroups/%s/", s.Cluster.SubscriptionID, s.Cluster.NodeResourceGroup)}
}
