package facts

import (
	"regexp"

	"github.com/genhcl/genhcl/tf"
)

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
