package warning

// The warnings about a node pool.
var (
	UnknownInstanceType = define("unknown-instance-type",
		"A requirement or label names an instance type, family or other value that genhcl's "+
			"[catalog](../how-to/choose-instance-types.md#the-catalog) lacks. "+
			"It is misspelt, retired, or newer than the catalog.")
	UnsuitableInstanceType = define("unsuitable-instance-type",
		"A pool lists an instance type or a family that does not work with its class, or with the cluster's IP family.")
	IneffectiveRequirement = define("ineffective-requirement",
		"A requirement, or one of its values, [restricts nothing](../how-to/choose-instance-types.md#checks): "+
			"the value is malformed "+
			"or in the wrong unit, or the operator ignores it.")
	LookalikeLabel = define("lookalike-label",
		"A requirement's key looks like one of Karpenter's labels but is not, so it is a custom label and selects no "+
			"instance type.")
	FewSpotTypes = define("few-spot-types",
		"`genhcl pools` found a pool that may launch spot instances, and admits fewer than 10 instance types.")
	IneffectiveLimit = define("ineffective-limit",
		"A pool's limit is on a resource that no node has, or on Azure and Alibaba Cloud is on memory with no unit.")
	ReplicasAboveLimit   = define("replicas-above-limit", "A pool has more `replicas` than its limit on nodes allows.")
	ProvisionerConverted = define("provisioner-converted",
		"Karpenter 0.32 gets a NodePool for a Provisioner under `manifests`, and a Provisioner in the cluster stays.")
	NetworkNeeds = define("network-label-or-taint",
		"On Azure, a pool lacks the label or the startup taint that Cilium needs, or has one without Cilium.")
	AlibabaSelection = define("alibaba-instance-selection",
		"Karpenter for Alibaba Cloud would [select or label](../how-to/set-up-alibaba-cloud.md#pools-and-classes) "+
			"the pool's instances in "+
			"another way than the requirements say.")
)
