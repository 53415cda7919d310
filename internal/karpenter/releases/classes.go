package releases

// ClassFields lists the fields of an EC2NodeClass that older releases lack.
var ClassFields = []Field{
	{Path: "amiSelectorTerms.*.name", Releases: Span{Since: "0.26"}},
	{Path: "amiSelectorTerms.*.owner", Releases: Span{Since: "0.26"}},
	{Path: "role", Releases: BetaOrLater},
	{Path: "securityGroupSelectorTerms.*.name", Releases: BetaOrLater},
	{Path: "blockDeviceMappings.*.rootVolume", Releases: BetaOrLater},
	{Path: "instanceStorePolicy", Releases: Span{Since: "0.34"}},
	{Path: "associatePublicIPAddress", Releases: Span{Since: "0.35"}},
	{Path: "capacityReservationSelectorTerms", Releases: Span{Since: "1.3"}},
	{Path: "amiSelectorTerms.*.ssmParameter", Releases: Span{Since: "1.4"}},
	{Path: "blockDeviceMappings.*.ebs.volumeInitializationRate", Releases: Span{Since: "1.5"}},
	{Path: "capacityReservationSelectorTerms.*.instanceMatchCriteria", Releases: Span{Since: "1.8"}},
	{Path: "ipPrefixCount", Releases: Span{Since: "1.8"}},
	{Path: "networkInterfaces", Releases: Span{Since: "1.11"}},
	{Path: "placementGroupSelector", Releases: Span{Since: "1.11"}},
	{Path: "connectionTracking", Releases: Span{Since: "1.13"}},
	{Path: "cpuOptions", Releases: Span{Since: "1.13"}},
	{Path: "enclaveOptions", Releases: Span{Since: "1.15"}},
}

const (
	awsGroup = "karpenter.k8s.aws"
	instance = awsGroup + "/instance-"
)

// ReservedTags maps each EC2 tag that Karpenter sets itself to the releases that refuse it in a class.
var ReservedTags = map[string]Span{
	"karpenter.sh/provisioner-name": {Since: "0.28", Until: "0.34"},
	"karpenter.sh/managed-by":       {Since: "0.28", Until: "0.37"},
	"karpenter.sh/nodepool":         {Since: "0.32"},
	"karpenter.sh/nodeclaim":        {Since: "0.35"},
	awsGroup + "/ec2nodeclass":      {Since: "0.35"},
	"eks:eks-cluster-name":          {Since: "1.0"},
}

// AWSLabels maps each node label that Karpenter for AWS defines to the releases in which a pool can use it.
var AWSLabels = map[string]Span{
	instance + "category":                        {},
	instance + "family":                          {},
	instance + "generation":                      {},
	instance + "size":                            {},
	instance + "cpu":                             {},
	instance + "memory":                          {},
	instance + "hypervisor":                      {},
	instance + "local-nvme":                      {},
	instance + "encryption-in-transit-supported": {},
	instance + "gpu-name":                        {},
	instance + "gpu-manufacturer":                {},
	instance + "gpu-count":                       {},
	instance + "gpu-memory":                      {},
	instance + "pods":                            {Until: "0.31"},
	instance + "ami-id":                          {Until: "0.31"},
	instance + "network-bandwidth":               {Since: "0.26"},
	instance + "accelerator-name":                {Since: "0.27.3"},
	instance + "accelerator-manufacturer":        {Since: "0.27.3"},
	instance + "accelerator-count":               {Since: "0.27.3"},
	instance + "cpu-manufacturer":                {Since: "0.36"},
	instance + "ebs-bandwidth":                   {Since: "0.37"},
	instance + "cpu-sustained-clock-speed-mhz":   {Since: "1.1"},
	instance + "capability-flex":                 {Since: "1.7"},
	instance + "tenancy":                         {Since: "1.9"},

	"topology.k8s.aws/zone-id":                       {Since: "0.37"},
	awsGroup + "/ec2nodeclass":                       {Since: "1.1"},
	awsGroup + "/capacity-reservation-id":            {Since: "1.3"},
	awsGroup + "/capacity-reservation-type":          {Since: "1.6"},
	awsGroup + "/capacity-reservation-interruptible": {Since: "1.10"},
	awsGroup + "/placement-group-id":                 {Since: "1.11"},
	awsGroup + "/placement-group-partition":          {Since: "1.11"},
}

// AMIFamilies maps each AMI family that older releases lack to the releases that have it.
var AMIFamilies = map[string]Span{
	"AL2023":      {Since: "0.35"},
	"Windows2019": Windows,
	"Windows2022": Windows,
	"Windows2025": {Since: "1.9"},
}

var (
	// NoClassProfile is the releases whose classes must name a role, and cannot name an instance profile.
	NoClassProfile = Span{Since: "0.32", Until: "0.32.1"}
	// ClassProfile is the releases after [NoClassProfile], whose classes can name an instance profile again.
	ClassProfile = Span{Since: "0.32.2"}
	// BottlerocketRAID is the releases that apply instanceStorePolicy on Bottlerocket.
	BottlerocketRAID = Span{Since: "1.1"}
	// CommaInTagValue is the releases that read a comma in a selector's tag as part of the value, and not as "or".
	CommaInTagValue = Span{Since: "0.33"}
	// OpenKubelet is the releases whose classes accept any field of KubeletConfiguration. In these releases the API
	// server stores invalid kubelet settings without an error, and the controller rejects the class later.
	OpenKubelet = Span{Since: "1.15"}
)
