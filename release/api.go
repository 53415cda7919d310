package release

import "github.com/genhcl/genhcl/internal/karpenter/releases"

// API is a version of Karpenter's Kubernetes API.
type API string

// The three API versions.
const (
	// Alpha has the kinds Provisioner and AWSNodeTemplate.
	Alpha API = "alpha"
	// Beta and V1 have the kinds NodePool and EC2NodeClass.
	Beta API = "v1beta1"
	V1   API = "v1"
)

// API returns the API version in which to write objects for v. Some releases also serve a second API version, so that
// users can migrate.
func (v Version) API() API {
	switch {
	case v.In(releases.V1):
		return V1
	case v.In(releases.BetaOrLater):
		return Beta
	}
	return Alpha
}
