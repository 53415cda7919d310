package releases

// Overlays is the releases that have the kind NodeOverlay.
var Overlays = Span{Since: "1.7"}

// OverlayRules is what one cloud's Karpenter refuses in a NodeOverlay, beyond what it refuses in every cloud.
type OverlayRules struct {
	// Resources are those that the cloud counts itself. The API server takes an overlay that sets one, but the
	// controller ignores that overlay.
	Resources []string
	// Labels are the prefixes of labels that a pool may use, but the CRD of NodeOverlay does not list.
	Labels []string
}

// CoreResources are the resources that an overlay cannot set in any cloud.
var CoreResources = []string{"cpu", "memory", "ephemeral-storage", "pods"}

// CloudOverlays maps the API group of a cloud's node classes to its rules. Azure has none.
var CloudOverlays = map[string]OverlayRules{
	"karpenter.k8s.aws": {
		Resources: []string{
			"aws.amazon.com/neuron", "aws.amazon.com/neuroncore", "habana.ai/gaudi", "vpc.amazonaws.com/efa",
			"vpc.amazonaws.com/pod-eni",
		},
		Labels: []string{
			"karpenter.k8s.aws/capacity-reservation-", "karpenter.k8s.aws/placement-group-", instance + "tenancy",
		},
	},
}
