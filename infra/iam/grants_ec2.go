package iam

import (
	"slices"

	"github.com/genhcl/genhcl/release"
)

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

var ec2Grants = []grant{
	{
		sid: "ManageNodes", why: "Launch, tag and terminate nodes; these releases do not narrow it",
		releases:  release.Span{Until: "0.28"},
		actions:   slices.Concat(create, tag, remove),
		resources: anything,
	},

	{
		sid: "LaunchFromInputs", why: "Start nodes from any image and snapshot, in any subnet and security group",
		releases: release.Span{Since: "0.29"},
		actions:  launch, resources: ec2("image", "security-group", "snapshot", "subnet"),
	},
	{
		sid: "LaunchFromTemplates", why: "Start nodes from any launch template",
		releases: release.Span{Since: "0.29", Until: "0.33"},
		actions:  launch, resources: ec2("launch-template"),
	},
	{
		sid: "LaunchFromTemplates", why: "Start nodes from its own launch templates",
		releases: release.Span{Since: "0.34"},
		actions:  launch, resources: ec2("launch-template"),
		when: []test{ownedByCluster, ownedByNodePool},
	},
	{
		sid: "LaunchSpot", why: "Request spot capacity, untagged",
		releases: release.Span{Since: "0.29", Until: "0.32"},
		actions:  launch, resources: ec2("spot-instances-request"),
	},
	{
		sid: "LaunchIntoReservations", why: "Start nodes in capacity reservations",
		releases: release.Span{Since: "1.3"},
		actions:  launch, resources: ec2("capacity-reservation"),
	},
	{
		sid: "LaunchIntoPlacementGroups", why: "Start nodes in placement groups",
		releases: release.Span{Since: "1.11"},
		actions:  launch, resources: ec2("placement-group"),
	},

	{
		sid: "CreateNodes", why: "Create what a node is made of, marked with its provisioner",
		releases: release.Span{Since: "0.29", Until: "0.30"},
		actions:  launch, resources: ec2("fleet", "instance", "network-interface", "volume"),
		when: []test{marksCluster, marksProvisioner},
	},
	{
		sid: "CreateTemplates", why: "Create launch templates, marked with their provisioner",
		releases: release.Span{Since: "0.29", Until: "0.30"},
		actions:  []string{"ec2:CreateLaunchTemplate"}, resources: ec2("launch-template"),
		when: []test{marksCluster, marksProvisioner},
	},
	{
		sid: "CreateNodes", why: "Create nodes and their templates, marked with their provisioner",
		releases: release.Span{Since: "0.31", Until: "0.31"},
		actions:  create, resources: nodeParts,
		when: []test{marksCluster, marksProvisioner},
	},
	{
		sid: "CreateNodes", why: "Create nodes and their templates, marked with their pool",
		releases: release.Span{Since: "0.32", Until: "0.32"},
		actions:  create, resources: nodeParts,
		when: []test{marksCluster, marksNodePool},
	},
	{
		sid: "CreateNodes", why: "Create nodes, templates and spot requests, marked with their pool",
		releases: release.Span{Since: "0.33", Until: "0.37"},
		actions:  create, resources: spotNodeParts,
		when: []test{marksCluster, marksNodePool},
	},
	{
		sid: "CreateNodes", why: "Create nodes, templates and spot requests, marked with their pool and cluster name",
		releases: release.Span{Since: "1.0"},
		actions:  create, resources: spotNodeParts,
		when: []test{marksCluster, marksClusterName, marksNodePool},
	},
	{
		sid: "CreateInReservations", why: "Name a capacity reservation in a marked request",
		releases: release.Span{Since: "1.3", Until: "1.8"},
		actions:  create, resources: ec2("capacity-reservation"),
		when: []test{marksCluster, marksClusterName, marksNodePool},
	},

	{
		sid: "TagOnCreate", why: "Set the provisioner's marks while creating",
		releases: release.Span{Since: "0.29", Until: "0.31"},
		actions:  tag, resources: nodeParts,
		when: []test{marksCluster, whileCreating, marksProvisioner},
	},
	{
		sid: "TagOnCreate", why: "Set the pool's marks while creating",
		releases: release.Span{Since: "0.32", Until: "0.32"},
		actions:  tag, resources: nodeParts,
		when: []test{marksCluster, whileCreating, marksNodePool},
	},
	{
		sid: "TagOnCreate", why: "Set the pool's marks while creating, on spot requests too",
		releases: release.Span{Since: "0.33", Until: "0.37"},
		actions:  tag, resources: spotNodeParts,
		when: []test{marksCluster, whileCreating, marksNodePool},
	},
	{
		sid: "TagOnCreate", why: "Set the pool's marks and the cluster name while creating",
		releases: release.Span{Since: "1.0"},
		actions:  tag, resources: spotNodeParts,
		when: []test{marksCluster, marksClusterName, whileCreating, marksNodePool},
	},

	{
		sid: "TagNodes", why: "Claim the cluster's instances that an earlier release launched",
		releases: release.Span{Since: "0.29", Until: "0.31"},
		actions:  tag, resources: ec2("instance"),
		when: []test{
			ownedByCluster, equals("aws:RequestTag/karpenter.sh/managed-by", "{cluster}"), marksProvisioner,
			onlyTags("karpenter.sh/managed-by", "karpenter.sh/provisioner-name"),
		},
	},
	{
		sid: "TagNodes", why: "Name its running instances",
		releases: release.Span{Since: "0.32", Until: "0.37"},
		actions:  tag, resources: ec2("instance"),
		when: []test{ownedByCluster, ownedByNodePool, onlyTags("Name", "karpenter.sh/nodeclaim")},
	},
	{
		sid: "TagNodes", why: "Name its running instances, and add the cluster name",
		releases: release.Span{Since: "1.0"},
		actions:  tag, resources: ec2("instance"),
		when: []test{
			ownedByCluster, ownedByNodePool, onlyTags("Name", "eks:eks-cluster-name", "karpenter.sh/nodeclaim"),
			{"StringEqualsIfExists", marksClusterName.key, marksClusterName.values},
		},
	},

	{
		sid: "RemoveNodes", why: "Remove the instances and templates of its provisioners",
		releases: release.Span{Since: "0.29", Until: "0.31"},
		actions:  remove, resources: ec2("instance", "launch-template"),
		when: []test{ownedByCluster, ownedByProvisioner},
	},
	{
		sid: "RemoveNodes", why: "Remove the instances and templates of its pools",
		releases: release.Span{Since: "0.32", Until: "1.14"},
		actions:  remove, resources: ec2("instance", "launch-template"),
		when: []test{ownedByCluster, ownedByNodePool},
	},
	{
		sid: "RemoveNodes", why: "Remove the instances and templates of its pools, and reboot a node to repair it",
		releases: release.Span{Since: "1.15"},
		actions:  slices.Concat(remove, []string{"ec2:RebootInstances"}), resources: ec2("instance", "launch-template"),
		when: []test{ownedByCluster, ownedByNodePool},
	},
}
