package aws

import (
	"regexp"

	"github.com/genhcl/genhcl/tf"
)

var aroundIssuer = regexp.MustCompile(`^https://|^arn:.*:oidc-provider/|/$`)

// BareIssuer reduces an issuer's URL, or its provider's ARN, to host and path.
// An unset value stays unset.
func BareIssuer(value tf.String) tf.String {
	if value.IsZero() {
		return value
	}
	return replace(value, aroundIssuer, "")
}

var eksIssuer = regexp.MustCompile(`^oidc[.-]eks\.([^.]*)`)

// IssuerRegion returns the region in a bare issuer whose host is of EKS's usual
// form, and "" for any other.
func IssuerRegion(bare string) string {
	if match := eksIssuer.FindStringSubmatch(bare); match != nil {
		return match[1]
	}
	return ""
}
