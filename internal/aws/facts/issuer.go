package facts

import (
	"strings"

	"github.com/genhcl/genhcl/tf"
)

// BareIssuer reduces an issuer's URL, or its provider's ARN, to host and path.
// An unset value stays unset.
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

// IssuerRegion returns the region in a bare issuer whose host is of EKS's usual
// form, and "" for any other.
func IssuerRegion(bare string) string {
	for _, start := range []string{"oidc.eks.", "oidc-eks."} {
		if rest, ok := strings.CutPrefix(bare, start); ok {
			region, _, _ := strings.Cut(rest, ".")
			return region
		}
	}
	return ""
}
