package alibaba

import (
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/tf"
)

// addGuards records the names and the parts that the running controller depends on.
func (s scope) addGuards(c *Controller) {
	names := tf.Object{}.With("cluster", s.Cluster.ID).With("policy", c.Policy.Name)
	if c.Role != nil {
		names = names.With("controller role", s.roleARN())
	}
	if c.UserAttachment != nil {
		names = names.With("RAM user", c.UserAttachment.User)
	}
	const consequence = ", so the running controller would lose its permissions."
	s.Guard(tf.Format("%s/%s", s.Cluster.ID, s.Name), names, []guard.Part{
		{
			Key: "controller role", Present: c.Role != nil,
			Loss: "The config now has an access key in place of the role" + consequence,
		},
		{
			Key: "RAM user", Present: c.UserAttachment != nil,
			Loss: "The config no longer has controller.accessKey.user" + consequence,
		},
	})
}

// proof identifies the cluster by its ID, which ACK stores in a ConfigMap.
func (s scope) proof() helm.Proof {
	return helm.Proof{ConfigMap: "ack-cluster-profile", Key: "clusterid", Holds: s.Cluster.ID}
}
