package releases

// These are the defaults of the controller's chart for AWS that decide where its pods can run.
var (
	// OnePodPerHost is the releases whose pods must run on different nodes.
	OnePodPerHost = Span{Since: "0.27"}
	// StrictZoneSpread is the releases whose pods must be spread over the zones that have nodes.
	StrictZoneSpread = Span{Since: "1.0"}
	// NodeDNS is the releases whose pods use their node's DNS, and so do not need CoreDNS.
	NodeDNS = Span{Until: "0.33"}
)

// HasClaims is the releases that keep a Machine or a NodeClaim for each of their instances. Earlier ones have only the
// Node.
var HasClaims = Span{Since: "0.28"}

// ServesAlpha is the releases that act on Provisioners, AWSNodeTemplates and Machines, and that read settings from the
// ConfigMap karpenter-global-settings.
var ServesAlpha = Span{Until: "0.32"}
