package releases

import "slices"

// ec2 returns an ARN pattern for each kind of EC2 resource. A pattern matches every resource of its kind in the
// cluster's region.
func ec2(kinds ...string) []string {
	arns := make([]string, len(kinds))
	for i, kind := range kinds {
		account := "*"
		if kind == "image" || kind == "snapshot" {
			account = "" // these ARNs have no account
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

// EC2Grants are the statements of the policy that lets the controller launch, tag and terminate instances.
var EC2Grants = []Grant{
	{
		Sid: "ManageNodes", Why: "Launch, tag and terminate nodes; these releases need this on all resources",
		Releases:  Span{Until: "0.28"},
		Actions:   slices.Concat(create, tag, remove),
		Resources: anyResource,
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
		Sid: "LaunchFromTemplates", Why: "Start nodes from Karpenter's own launch templates",
		Releases: Span{Since: "0.34"},
		Actions:  launch, Resources: ec2("launch-template"),
		When: []Condition{ownedByCluster, ownedByNodePool},
	},
	{
		Sid: "LaunchSpot", Why: "Request spot capacity; these releases do not tag the request",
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
		Sid:      "CreateNodes",
		Why:      "Create instances, fleets, volumes and network interfaces, tagged with their provisioner",
		Releases: Span{Since: "0.29", Until: "0.30"},
		Actions:  launch, Resources: ec2("fleet", "instance", "network-interface", "volume"),
		When: []Condition{marksCluster, marksProvisioner},
	},
	{
		Sid: "CreateTemplates", Why: "Create launch templates, tagged with their provisioner",
		Releases: Span{Since: "0.29", Until: "0.30"},
		Actions:  []string{"ec2:CreateLaunchTemplate"}, Resources: ec2("launch-template"),
		When: []Condition{marksCluster, marksProvisioner},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes and their templates, tagged with their provisioner",
		Releases: Span{Since: "0.31", Until: "0.31"},
		Actions:  create, Resources: nodeParts,
		When: []Condition{marksCluster, marksProvisioner},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes and their templates, tagged with their pool",
		Releases: Span{Since: "0.32", Until: "0.32"},
		Actions:  create, Resources: nodeParts,
		When: []Condition{marksCluster, marksNodePool},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes, templates and spot requests, tagged with their pool",
		Releases: Span{Since: "0.33", Until: "0.37"},
		Actions:  create, Resources: spotNodeParts,
		When: []Condition{marksCluster, marksNodePool},
	},
	{
		Sid: "CreateNodes", Why: "Create nodes, templates and spot requests, tagged with their pool and cluster name",
		Releases: Span{Since: "1.0"},
		Actions:  create, Resources: spotNodeParts,
		When: []Condition{marksCluster, marksClusterName, marksNodePool},
	},
	{
		Sid: "CreateInReservations", Why: "Use a capacity reservation in a request that has Karpenter's tags",
		Releases: Span{Since: "1.3", Until: "1.8"},
		Actions:  create, Resources: ec2("capacity-reservation"),
		When: []Condition{marksCluster, marksClusterName, marksNodePool},
	},

	{
		Sid: "TagOnCreate", Why: "Tag new resources with their provisioner",
		Releases: Span{Since: "0.29", Until: "0.31"},
		Actions:  tag, Resources: nodeParts,
		When: []Condition{marksCluster, whileCreating, marksProvisioner},
	},
	{
		Sid: "TagOnCreate", Why: "Tag new resources with their pool",
		Releases: Span{Since: "0.32", Until: "0.32"},
		Actions:  tag, Resources: nodeParts,
		When: []Condition{marksCluster, whileCreating, marksNodePool},
	},
	{
		Sid: "TagOnCreate", Why: "Tag new resources, including spot requests, with their pool",
		Releases: Span{Since: "0.33", Until: "0.37"},
		Actions:  tag, Resources: spotNodeParts,
		When: []Condition{marksCluster, whileCreating, marksNodePool},
	},
	{
		Sid: "TagOnCreate", Why: "Tag new resources with their pool and the cluster name",
		Releases: Span{Since: "1.0"},
		Actions:  tag, Resources: spotNodeParts,
		When: []Condition{marksCluster, marksClusterName, whileCreating, marksNodePool},
	},

	{
		Sid: "TagNodes", Why: "Tag and take over the cluster's instances that an earlier release launched",
		Releases: Span{Since: "0.29", Until: "0.31"},
		Actions:  tag, Resources: ec2("instance"),
		When: []Condition{
			ownedByCluster, equals("aws:RequestTag/karpenter.sh/managed-by", "{cluster}"), marksProvisioner,
			onlyTags("karpenter.sh/managed-by", "karpenter.sh/provisioner-name"),
		},
	},
	{
		Sid: "TagNodes", Why: "Tag Karpenter's running instances with their name",
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  tag, Resources: ec2("instance"),
		When: []Condition{ownedByCluster, ownedByNodePool, onlyTags("Name", "karpenter.sh/nodeclaim")},
	},
	{
		Sid: "TagNodes", Why: "Tag Karpenter's running instances with their name and the cluster name",
		Releases: Span{Since: "1.0"},
		Actions:  tag, Resources: ec2("instance"),
		When: []Condition{
			ownedByCluster, ownedByNodePool, onlyTags("Name", "eks:eks-cluster-name", "karpenter.sh/nodeclaim"),
			{"StringEqualsIfExists", marksClusterName.Key, marksClusterName.Values},
		},
	},

	{
		Sid: "RemoveNodes", Why: "Delete the instances and launch templates of Karpenter's provisioners",
		Releases: Span{Since: "0.29", Until: "0.31"},
		Actions:  remove, Resources: ec2("instance", "launch-template"),
		When: []Condition{ownedByCluster, ownedByProvisioner},
	},
	{
		Sid: "RemoveNodes", Why: "Delete the instances and launch templates of Karpenter's pools",
		Releases: Span{Since: "0.32", Until: "1.14"},
		Actions:  remove, Resources: ec2("instance", "launch-template"),
		When: []Condition{ownedByCluster, ownedByNodePool},
	},
	{
		Sid:      "RemoveNodes",
		Why:      "Delete the instances and launch templates of Karpenter's pools, and reboot a node to repair it",
		Releases: Span{Since: "1.15"},
		Actions:  slices.Concat(remove, []string{"ec2:RebootInstances"}), Resources: ec2("instance", "launch-template"),
		When: []Condition{ownedByCluster, ownedByNodePool},
	},
}
