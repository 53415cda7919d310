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
	// Why says what Karpenter uses the statement for. It is shown in docs/permissions.md.
	Why      string
	Releases Span
	// WritesProfiles marks a statement that controller.manageInstanceProfiles: false leaves out.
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

func present(key string) Condition { return Condition{"StringLike", key, []string{"*"}} }

func onlyTags(keys ...string) Condition {
	return Condition{"ForAllValues:StringEquals", "aws:TagKeys", keys}
}

// Karpenter marks what it creates with tags, and may touch only what is marked.
var (
	marksCluster       = equals("aws:RequestTag/kubernetes.io/cluster/{cluster}", "owned")
	marksClusterName   = equals("aws:RequestTag/eks:eks-cluster-name", "{cluster}")
	marksProvisioner   = present("aws:RequestTag/karpenter.sh/provisioner-name")
	marksNodePool      = present("aws:RequestTag/karpenter.sh/nodepool")
	marksNodeClass     = present("aws:RequestTag/karpenter.k8s.aws/ec2nodeclass")
	marksRegion        = equals("aws:RequestTag/topology.kubernetes.io/region", "{region}")
	ownedByCluster     = equals("aws:ResourceTag/kubernetes.io/cluster/{cluster}", "owned")
	ownedByProvisioner = present("aws:ResourceTag/karpenter.sh/provisioner-name")
	ownedByNodePool    = present("aws:ResourceTag/karpenter.sh/nodepool")
	ownedByNodeClass   = present("aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass")
	ownedInRegion      = equals("aws:ResourceTag/topology.kubernetes.io/region", "{region}")
)

var anything = []string{"*"}
