package facts

import (
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// BareIssuer returns the host and path of an OIDC issuer, given its URL or the ARN of its IAM provider. An unset value
// stays unset.
func BareIssuer(value tf.String) tf.String {
	if value.IsExpression() {
		return tf.Call("replace", value, tf.Text("/^https://|^arn:.*:oidc-provider/|/$/"), tf.Text(""))
	}
	text, literal := value.Literal()
	if !literal {
		return value
	}
	if _, rest, found := strings.Cut(text, ":oidc-provider/"); found && strings.HasPrefix(text, "arn:") {
		text = rest
	}
	return tf.Text(strings.TrimSuffix(strings.TrimPrefix(text, "https://"), "/"))
}

// IssuerRegion returns the region in the host of an EKS OIDC issuer, which must not start with https://. It returns ""
// if the host is not a usual EKS host.
func IssuerRegion(issuer string) string {
	for _, prefix := range []string{"oidc.eks.", "oidc-eks."} {
		if rest, ok := strings.CutPrefix(issuer, prefix); ok {
			region, _, _ := strings.Cut(rest, ".")
			return region
		}
	}
	return ""
}
