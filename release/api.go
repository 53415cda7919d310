package release

// API is a generation of Karpenter's Kubernetes objects.
type API string

// The three generations.
const (
	// Alpha has the kinds Provisioner and AWSNodeTemplate.
	Alpha API = "alpha"
	// Beta and V1 have the kinds NodePool and EC2NodeClass.
	Beta API = "v1beta1"
	V1   API = "v1"
)

var (
	sinceBeta = Span{Since: "0.32"}
	sinceV1   = Span{Since: "1.0"}
)

// OrLater returns the releases for which objects are written in a, or in a later API.
func (a API) OrLater() Span {
	switch a {
	case V1:
		return sinceV1
	case Beta:
		return sinceBeta
	default:
		return Span{}
	}
}

// API returns the generation in which to write objects for v. Some releases serve
// a second one, for the move between them.
func (v Version) API() API {
	switch {
	case sinceV1.Contains(v):
		return V1
	case sinceBeta.Contains(v):
		return Beta
	}
	return Alpha
}
