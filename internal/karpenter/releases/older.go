package releases

// This file has the facts about the APIs before v1.

// KubeletAnnotation has the kubelet settings of a v1beta1 pool, as JSON, when the pool is shown in v1. They take the
// place of the class's.
const KubeletAnnotation = "compatibility.karpenter.sh/v1beta1-kubelet-conversion"

var (
	// PoolKubelet is the releases in which a pool can have kubelet settings. 1.0 has them in [KubeletAnnotation].
	PoolKubelet = Span{Until: "1.0"}
	// FatalKubeletAnnotation is the releases whose controller does not start while a pool has [KubeletAnnotation].
	FatalKubeletAnnotation = Span{Since: "1.1", Until: "1.5"}
	// BothPoolKinds is the releases that serve Provisioners beside NodePools.
	BothPoolKinds = Span{Since: "0.32", Until: "0.32"}
	// PrefixedAMIIDs is the releases that read aws::ids in an amiSelector as they do aws-ids.
	PrefixedAMIIDs = Span{Since: "0.26"}
	// PrefixedNetworkIDs is the same for the selectors of subnets and security groups.
	PrefixedNetworkIDs = Span{Since: "0.30"}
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
