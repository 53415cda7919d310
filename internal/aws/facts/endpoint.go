package facts

import (
	"regexp"

	"github.com/genhcl/genhcl/tf"
)

var endpointTail = regexp.MustCompile(`(:443)?/?$`)

// BareEndpoint strips from an API server's URL what makes no difference to it.
func BareEndpoint(url tf.String) tf.String { return replace(url, endpointTail, "") }

var eksEndpoint = regexp.MustCompile(`\.([a-z0-9-]+)\.eks\.amazonaws\.com(\.cn)?$`)

// EndpointRegion returns the region in a literal URL whose host is of EKS's usual
// form, and "" for any other, such as a tunnel's.
func EndpointRegion(url tf.String) string {
	text, _ := BareEndpoint(url).Literal()
	if match := eksEndpoint.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
