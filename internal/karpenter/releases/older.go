package releases

// This file has the facts about the APIs before v1.

var (
	// PoolKubelet is the releases that have the kubelet settings in the pool.
	PoolKubelet = Span{Until: "0.37"}
	// ReservedClusterTag is the releases that refuse a tag under kubernetes.io/cluster in a class.
	ReservedClusterTag = Span{Since: "0.28"}
	// UbuntuFamily is the releases that have the AMI family Ubuntu.
	UbuntuFamily = Span{Until: "0.37"}
	// DoNotConsolidate is the releases that obey the annotation karpenter.sh/do-not-consolidate on a node.
	DoNotConsolidate = Span{Until: "0.37"}
	// CompatibilityAnnotations is the releases that read v1beta1 settings from the annotations of a v1 object.
	CompatibilityAnnotations = Span{Since: "1.0", Until: "1.0"}
)

// WebhookDefaults lists the requirements that Karpenter's webhook adds to a Provisioner, in its order. It adds a row if
// the Provisioner has no requirement on the row's key, or on any label of Unless.
var WebhookDefaults = []struct {
	Key, Operator  string
	Values, Unless []string
}{
	{"kubernetes.io/os", "In", []string{"linux"}, nil},
	{"kubernetes.io/arch", "In", []string{"amd64"}, nil},
	{"karpenter.sh/capacity-type", "In", []string{"on-demand"}, nil},
	{instance + "category", "In", []string{"c", "m", "r"}, selectInstances},
	{instance + "generation", "Gt", []string{"2"}, selectInstances},
}

var selectInstances = []string{
	"node.kubernetes.io/instance-type", instance + "family", instance + "category", instance + "generation",
}

var (
	// TemplateDrift has the rules for the fields of an AWSNodeTemplate that v1 lacks. They go before [EC2ClassDrift].
	TemplateDrift = []DriftField{{NewNodesOnly, Span{}, `launchTemplate`}, {Harmless, Span{}, `apiVersion kind`}}
	// ProviderDrift is the same for the inline provider of a Provisioner, with which Karpenter compares no node.
	ProviderDrift = []DriftField{
		{NewNodesOnly, Span{}, `amiFamily amiSelectorTerms blockDeviceMappings context instanceProfile launchTemplate
			metadataOptions securityGroupSelectorTerms subnetSelectorTerms tags`},
		{Harmless, Span{}, `apiVersion kind`},
	}
)
