package facts

import (
	"regexp"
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

var endpointTail = regexp.MustCompile(`(:443)?/?$`)

// BareEndpoint removes a trailing :443 or / from an API server's URL, so that equivalent URLs compare equal.
func BareEndpoint(url tf.String) tf.String { return replace(url, endpointTail, "") }

var eksEndpoint = regexp.MustCompile(`\.([a-z0-9-]+)\.eks\.amazonaws\.com(\.cn)?$`)

// EndpointRegion returns the region in the URL of an EKS API server. It returns "" for an expression, and for a URL
// whose host is not an EKS host, such as the URL of a tunnel.
func EndpointRegion(url tf.String) string {
	text, _ := BareEndpoint(url).Literal()
	if match := eksEndpoint.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
