package eks

import (
	"regexp"
	"strings"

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
		return bareIssuer(given), nil
	}
	url := tf.Ref(s.lookup, "identity[0].oidc[0].issuer")
	return tf.Call("trimprefix", url, tf.Text("https://")), s.lookup
}

var aroundIssuer = regexp.MustCompile(`^https://|^arn:.*:oidc-provider/|/$`)

// bareIssuer reduces an issuer's URL, or its provider's ARN, to host and path.
func bareIssuer(value tf.String) tf.String {
	if isExpression(value) {
		return tf.Call("replace", value, tf.Text("/"+aroundIssuer.String()+"/"), tf.Text(""))
	}
	if text, ok := value.Literal(); ok {
		return tf.Text(aroundIssuer.ReplaceAllString(text, ""))
	}
	return value
}

// issuerRegion returns the region named in a literal issuer of the usual form.
func issuerRegion(value tf.String) string {
	text, _ := bareIssuer(value).Literal()
	for _, prefix := range []string{"oidc.eks.", "oidc-eks."} {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			region, _, _ := strings.Cut(rest, ".")
			return region
		}
	}
	return ""
}
