package releases

// Grant is one statement of the controller's IAM policy, with the releases that need it.
//
// Resources and conditions may contain these placeholders: {partition}, {region}, {account}, {cluster}, {nodeRoles},
// {queue}, {queueKey}, {volumeKeys} and {parameters}. If a config has no value for a statement's resources, as when
// it has no queue, the statement is left out.
//
// Never move an action from one table of grants to another. Each table becomes a policy, and Terraform updates the
// policies in parallel, so the running controller would lack the action for a moment.
type Grant struct {
	Sid string
	// Why says what Karpenter uses the statement for. It is shown in docs/reference/controller-statements.md.
	Why      string
	Releases Span
	// WritesProfiles is true for a statement that creates or changes instance profiles. Such a statement is left out if
	// controller.manageInstanceProfiles is false.
	WritesProfiles bool
	Actions        []string
	Resources      []string
	When           []Condition
}

// Condition is one entry of a statement's Condition element.
type Condition struct {
	Operator, Key string
	Values        []string
}

func equals(key string, values ...string) Condition { return Condition{"StringEquals", key, values} }

// hasKey requires the condition key to exist, with any value.
func hasKey(key string) Condition { return Condition{"StringLike", key, []string{"*"}} }

// onlyTags allows a request to set only tags with these keys.
func onlyTags(keys ...string) Condition {
	return Condition{"ForAllValues:StringEquals", "aws:TagKeys", keys}
}

// Karpenter tags everything that it creates, and may change only resources with these tags. A condition whose name
// starts with "marks" requires a tag in the request (aws:RequestTag). A condition whose name starts with "owned"
// requires a tag on the existing resource (aws:ResourceTag).
var (
	marksCluster       = equals("aws:RequestTag/kubernetes.io/cluster/{cluster}", "owned")
	marksClusterName   = equals("aws:RequestTag/eks:eks-cluster-name", "{cluster}")
	marksProvisioner   = hasKey("aws:RequestTag/karpenter.sh/provisioner-name")
	marksNodePool      = hasKey("aws:RequestTag/karpenter.sh/nodepool")
	marksNodeClass     = hasKey("aws:RequestTag/karpenter.k8s.aws/ec2nodeclass")
	marksRegion        = equals("aws:RequestTag/topology.kubernetes.io/region", "{region}")
	ownedByCluster     = equals("aws:ResourceTag/kubernetes.io/cluster/{cluster}", "owned")
	ownedByProvisioner = hasKey("aws:ResourceTag/karpenter.sh/provisioner-name")
	ownedByNodePool    = hasKey("aws:ResourceTag/karpenter.sh/nodepool")
	ownedByNodeClass   = hasKey("aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass")
	ownedInRegion      = equals("aws:ResourceTag/topology.kubernetes.io/region", "{region}")
)

var anyResource = []string{"*"}
