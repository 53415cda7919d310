package azure

import (
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/tf"
)

// cluster tells the cluster from any other.
func (s scope) cluster() tf.String {
	return tf.Format("%s/%s/%s", s.Cluster.SubscriptionID, s.Cluster.ResourceGroup, s.Cluster.Name)
}

// applied records the names that the running controller relies on. Azure ignores their case.
func (s scope) applied(identity *ManagedIdentity) *guard.Applied {
	values := tf.Object{}.
		With("cluster", tf.Call("lower", s.cluster())).
		With("managed identity", tf.Call("lower", tf.Format("%s/%s/%s", identity.Location, identity.ResourceGroup, identity.Name)))
	return guard.NewApplied(s.names, values, nil, s.Install, s.Karpenter.Namespace)
}

// proof is the node resource group, which holds every node of the cluster and of no other.
func (s scope) proof() helm.Proof {
	return helm.Proof{Holds: tf.Format("/subscriptions/%s/resourceGroups/%s/", s.Cluster.SubscriptionID, s.Cluster.NodeResourceGroup)}
}
