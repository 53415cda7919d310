package eks

import (
	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/tf"
)

// clusterLookup reads an existing cluster.
type clusterLookup struct {
	tf.Meta
	Name tf.String `tf:"name"`
}

func (*clusterLookup) TerraformType() string { return "data.aws_eks_cluster" }

// Issuer returns the cluster's OIDC issuer as IAM spells it: host and path. If
// the config gave none, it is read by the data source returned beside it, which
// must then be in the stack too.
func (s *Scope) Issuer() (issuer tf.String, lookup tf.Resource) {
	given := s.Cluster.OIDCProviderARN
	if _, literal := s.Cluster.OIDCIssuer.Literal(); literal || given.IsZero() {
		given = s.Cluster.OIDCIssuer // text is known at plan; an expression may not be
	}
	if !given.IsZero() {
		return aws.BareIssuer(given), nil
	}
	url := tf.Ref(s.lookup, "identity[0].oidc[0].issuer")
	return tf.Call("trimprefix", url, tf.Text("https://")), s.lookup
}
