package releases

import "slices"

func ec2(kinds ...string) []string {
	arns := make([]string, len(kinds))
	for i, kind := range kinds {
		account := "*"
		if kind == "image" || kind == "snapshot" {
			account = "" // their ARNs have none
		}
		arns[i] = "arn:{partition}:ec2:{region}:" + account + ":" + kind + "/*"
	}
	return arns
}

var (
	launch = []string{"ec2:CreateFleet", "ec2:RunInstances"}
	create = []string{"ec2:CreateFleet", "ec2:CreateLaunchTemplate", "ec2:RunInstances"}
	tag    = []string{"ec2:CreateTags"}
	remove = []string{"ec2:DeleteLaunchTemplate", "ec2:TerminateInstances"}

	nodeParts     = ec2("fleet", "instance", "launch-template", "network-interface", "volume")
	spotNodeParts = ec2("fleet", "instance", "launch-template", "network-interface", "spot-instances-request", "volume")

	whileCreating = equals("ec2:CreateAction", "CreateFleet", "CreateLaunchTemplate", "RunInstances")
)

// EC2Grants are the rows of the policy that lets the controller launch, tag and terminate instances.
var EC2Grants = []Grant{
	{
		Sid: "ManageNodes", Why: "Launch, tag and terminate nodes; these releases do not narrow it",
		Releases:  Span{Until: "0.28"},
		Actions:   slices.Concat(create, tag, remove),
		Resources: anything,
	},

	{
		Sid: "LaunchFromInputs", Why: "Start nodes from any image and snapshot, in any subnet and security group",
		Releases: Span{Since: "0.29"},
		Actions:  launch, Resources: ec2("image", "security-group", "snapshot", "subnet"),
	},
	{
		Sid: "LaunchFromTemplates", Why: "Start nodes from any launch template",
		Releases: Span{Since: "0.29", Until: "0.33"},
		Actions:  launch, Resources: ec2("launch-template"),
	},
	{
		Sid: "LaunchFromTemplates", Why: "Start nodes from its own launch templates",
		Releases: Span{Since: "0.34"},
		Actions:  launch, Resources: ec2("launch-template"),
		When: []Condition{ownedByCluster, ownedByNodePool},
	},
	{
		Sid: "LaunchSpot", Why: "Request spot capacity, untagged",
		Releases: Span{Since: "0.29", Until: "0.32"},
		Actions:  launch, Resources: ec2("spot-instances-request"),
	},
	{
		Sid: "LaunchIntoReservations", Why: "Start nodes in capacity reservations",
		Releases: Span{Since: "1.3"},
		Actions:  launch, Resources: ec2("capacity-reservation"),
	},
	{
		Sid: "LaunchIntoPlacementGroups", Why: "Start nodes in placement groups",
		Releases: Span{Since: "1.11"},
		Actions:  launch, Resources: ec2("placement-group"),
	},

	{
		Sid: "CreateNodes", Why: "Create what a node is made of, marked with its provisioner",
		Releases: Span{Since: "0.29", Until: "0.30"},
		Actions:  launch, Resources: ec2("fleet", "instance", "network-interface", "volume"),
		When: []Condition{marksCluster, marksProvisioner},
	},
	{
		Sid: "CreateTemplates", Why: "Create launch templates, marked with their provisioner",
		Releases: Span{Since: "0.29", Until: "0.30"},
		Actions:  []string{"ec2:CreateLaunchTemplate"}, Resources: ec2("launch-template"),
		When: []Condition{marksCluster, marksProvisioner},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes and their templates, marked with their provisioner",
		Releases: Span{Since: "0.31", Until: "0.31"},
		Actions:  create, Resources: nodeParts,
		When: []Condition{marksCluster, marksProvisioner},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes and their templates, marked with their pool",
		Releases: Span{Since: "0.32", Until: "0.32"},
		Actions:  create, Resources: nodeParts,
		When: []Condition{marksCluster, marksNodePool},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes, templates and spot requests, marked with their pool",
		Releases: Span{Since: "0.33", Until: "0.37"},
		Actions:  create, Resources: spotNodeParts,
		When: []Condition{marksCluster, marksNodePool},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes, templates and spot requests, marked with their pool and cluster name",
		Releases: Span{Since: "1.0"},
		Actions:  create, Resources: spotNodeParts,
		When: []Condition{marksCluster, marksClusterName, marksNodePool},
	},
	{
		Sid: "CreateInReservations", Why: "Name a capacity reservation in a marked request",
		Releases: Span{Since: "1.3", Until: "1.8"},
		Actions:  create, Resources: ec2("capacity-reservation"),
		When: []Condition{marksCluster, marksClusterName, marksNodePool},
	},

	{
		Sid: "TagOnCreate", Why: "Set the provisioner's marks while creating",
		Releases: Span{Since: "0.29", Until: "0.31"},
		Actions:  tag, Resources: nodeParts,
		When: []Condition{marksCluster, whileCreating, marksProvisioner},
	},
	{
		Sid: "TagOnCreate", Why: "Set the pool's marks while creating",
		Releases: Span{Since: "0.32", Until: "0.32"},
		Actions:  tag, Resources: nodeParts,
		When: []Condition{marksCluster, whileCreating, marksNodePool},
	},
	{
		Sid: "TagOnCreate", Why: "Set the pool's marks while creating, on spot requests too",
		Releases: Span{Since: "0.33", Until: "0.37"},
		Actions:  tag, Resources: spotNodeParts,
		When: []Condition{marksCluster, whileCreating, marksNodePool},
	},
	{
		Sid: "TagOnCreate", Why: "Set the pool's marks and the cluster name while creating",
		Releases: Span{Since: "1.0"},
		Actions:  tag, Resources: spotNodeParts,
		When: []Condition{marksCluster, marksClusterName, whileCreating, marksNodePool},
	},

	{
		Sid: "TagNodes", Why: "Claim the cluster's instances that an earlier release launched",
		Releases: Span{Since: "0.29", Until: "0.31"},
		Actions:  tag, Resources: ec2("instance"),
		When: []Condition{
			ownedByCluster, equals("aws:RequestTag/karpenter.sh/managed-by", "{cluster}"), marksProvisioner,
			onlyTags("karpenter.sh/managed-by", "karpenter.sh/provisioner-name"),
		},
	},
	{
		Sid: "TagNodes", Why: "Name its running instances",
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  tag, Resources: ec2("instance"),
		When: []Condition{ownedByCluster, ownedByNodePool, onlyTags("Name", "karpenter.sh/nodeclaim")},
	},
	{
		Sid: "TagNodes", Why: "Name its running instances, and add the cluster name",
		Releases: Span{Since: "1.0"},
		Actions:  tag, Resources: ec2("instance"),
		When: []Condition{
			ownedByCluster, ownedByNodePool, onlyTags("Name", "eks:eks-cluster-name", "karpenter.sh/nodeclaim"),
			{"StringEqualsIfExists", marksClusterName.Key, marksClusterName.Values},
		},
	},

	{
		Sid: "RemoveNodes", Why: "Remove the instances and templates of its provisioners",
		Releases: Span{Since: "0.29", Until: "0.31"},
		Actions:  remove, Resources: ec2("instance", "launch-template"),
		When: []Condition{ownedByCluster, ownedByProvisioner},
	},
	{
		Sid: "RemoveNodes", Why: "Remove the instances and templates of its pools",
		Releases: Span{Since: "0.32", Until: "1.14"},
		Actions:  remove, Resources: ec2("instance", "launch-template"),
		When: []Condition{ownedByCluster, ownedByNodePool},
	},
	{
		Sid: "RemoveNodes", Why: "Remove the instances and templates of its pools, and reboot a node to repair it",
		Releases: Span{Since: "1.15"},
		Actions:  slices.Concat(remove, []string{"ec2:RebootInstances"}), Resources: ec2("instance", "launch-template"),
		When: []Condition{ownedByCluster, ownedByNodePool},
	},
}
