package alibaba

import (
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/tf"
)

// guard records the names and the parts that the running controller relies on.
func (s scope) guard(c *Controller) {
	values := tf.Object{}.With("cluster", s.Cluster.ID).With("policy", c.Policy.Name)
	if c.Role != nil {
		values = values.With("controller role", s.roleARN())
	}
	if c.UserAttachment != nil {
		values = values.With("RAM user", c.UserAttachment.User)
	}
	const cutOff = ", so the running controller would lose its permissions."
	s.Guard(tf.Format("%s/%s", s.Cluster.ID, s.Name), values, []guard.Part{
		{Key: "controller role", Present: c.Role != nil, Loss: "The config now has an access key in place of the role" + cutOff},
		{Key: "RAM user", Present: c.UserAttachment != nil, Loss: "The config no longer has controller.accessKey.user" + cutOff},
	})
}

// proof is the cluster's ID, which ACK keeps in a ConfigMap.
func (s scope) proof() helm.Proof {
	return helm.Proof{ConfigMap: "ack-cluster-profile", Key: "clusterid", Holds: s.Cluster.ID}
}
