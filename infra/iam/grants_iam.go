package iam

import "github.com/genhcl/genhcl/release"

var (
	instanceProfiles = []string{"arn:{partition}:iam::{account}:instance-profile/*"}
	changeProfile    = []string{"iam:AddRoleToInstanceProfile", "iam:DeleteInstanceProfile", "iam:RemoveRoleFromInstanceProfile"}
)

var iamGrants = []grant{
	{
		sid: "PassNodeRole", why: "Give the node role to instances",
		releases: release.Span{Until: "0.28"},
		actions:  []string{"iam:PassRole"}, resources: []string{"{nodeRoles}"},
	},
	{
		sid: "PassNodeRole", why: "Give the node role to EC2 alone, which China calls by either name",
		releases: release.Span{Since: "0.29"},
		actions:  []string{"iam:PassRole"}, resources: []string{"{nodeRoles}"},
		when: []test{equals("iam:PassedToService", "ec2.amazonaws.com", "ec2.amazonaws.com.cn")},
	},

	{
		sid: "CreateProfiles", why: "Make an instance profile for a node class that names a role", writesProfiles: true,
		releases: release.Span{Since: "0.32", Until: "0.37"},
		actions:  []string{"iam:CreateInstanceProfile"}, resources: anything,
		when: []test{marksCluster, marksRegion, marksNodeClass},
	},
	{
		sid: "CreateProfiles", why: "Make such a profile, marked with the cluster name too", writesProfiles: true,
		releases: release.Span{Since: "1.0"},
		actions:  []string{"iam:CreateInstanceProfile"}, resources: instanceProfiles,
		when: []test{marksCluster, marksClusterName, marksRegion, marksNodeClass},
	},
	{
		sid: "TagProfiles", why: "Tag its own instance profiles", writesProfiles: true,
		releases: release.Span{Since: "0.32", Until: "0.37"},
		actions:  []string{"iam:TagInstanceProfile"}, resources: anything,
		when: []test{ownedByCluster, ownedInRegion, ownedByNodeClass, marksCluster, marksRegion, marksNodeClass},
	},
	{
		sid: "TagProfiles", why: "Tag its own instance profiles, with the cluster name too", writesProfiles: true,
		releases: release.Span{Since: "1.0"},
		actions:  []string{"iam:TagInstanceProfile"}, resources: instanceProfiles,
		when: []test{ownedByCluster, ownedInRegion, ownedByNodeClass, marksCluster, marksClusterName, marksRegion, marksNodeClass},
	},
	{
		sid: "ChangeProfiles", why: "Fill, empty and delete its own instance profiles", writesProfiles: true,
		releases: release.Span{Since: "0.32", Until: "0.37"},
		actions:  changeProfile, resources: anything,
		when: []test{ownedByCluster, ownedInRegion, ownedByNodeClass},
	},
	{
		sid: "ChangeProfiles", why: "Fill, empty and delete its own instance profiles, in this account", writesProfiles: true,
		releases: release.Span{Since: "1.0"},
		actions:  changeProfile, resources: instanceProfiles,
		when: []test{ownedByCluster, ownedInRegion, ownedByNodeClass},
	},
	{
		sid: "ReadProfiles", why: "See whether an instance profile exists",
		releases: release.Span{Since: "0.32", Until: "0.37"},
		actions:  []string{"iam:GetInstanceProfile"}, resources: anything,
	},
	{
		sid: "ReadProfiles", why: "See whether an instance profile exists in this account",
		releases: release.Span{Since: "1.0"},
		actions:  []string{"iam:GetInstanceProfile"}, resources: instanceProfiles,
	},
	{
		sid: "ListProfiles", why: "Find its own unused instance profiles, even if no class names a role",
		releases: release.Span{Since: "1.7"},
		actions:  []string{"iam:ListInstanceProfiles"}, resources: anything,
	},
}
