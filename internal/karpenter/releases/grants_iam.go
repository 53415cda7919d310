package releases

var (
	instanceProfiles = []string{"arn:{partition}:iam::{account}:instance-profile/*"}
	changeProfile    = []string{"iam:AddRoleToInstanceProfile", "iam:DeleteInstanceProfile", "iam:RemoveRoleFromInstanceProfile"}
)

// IAMGrants are the rows of the policy that lets the controller pass the node role and manage instance profiles.
var IAMGrants = []Grant{
	{
		Sid: "PassNodeRole", Why: "Give the node role to instances",
		Releases: Span{Until: "0.28"},
		Actions:  []string{"iam:PassRole"}, Resources: []string{"{nodeRoles}"},
	},
	{
		Sid: "PassNodeRole", Why: "Give the node role to EC2 alone, which China calls by either name",
		Releases: Span{Since: "0.29"},
		Actions:  []string{"iam:PassRole"}, Resources: []string{"{nodeRoles}"},
		When: []Condition{equals("iam:PassedToService", "ec2.amazonaws.com", "ec2.amazonaws.com.cn")},
	},

	{
		Sid: "CreateProfiles", Why: "Make an instance profile for a node class that names a role", WritesProfiles: true,
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  []string{"iam:CreateInstanceProfile"}, Resources: anything,
		When: []Condition{marksCluster, marksRegion, marksNodeClass},
	},
	{
		Sid: "CreateProfiles", Why: "Make such a profile, marked with the cluster name too", WritesProfiles: true,
		Releases: Span{Since: "1.0"},
		Actions:  []string{"iam:CreateInstanceProfile"}, Resources: instanceProfiles,
		When: []Condition{marksCluster, marksClusterName, marksRegion, marksNodeClass},
	},
	{
		Sid: "TagProfiles", Why: "Tag its own instance profiles", WritesProfiles: true,
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  []string{"iam:TagInstanceProfile"}, Resources: anything,
		When: []Condition{ownedByCluster, ownedInRegion, ownedByNodeClass, marksCluster, marksRegion, marksNodeClass},
	},
	{
		Sid: "TagProfiles", Why: "Tag its own instance profiles, with the cluster name too", WritesProfiles: true,
		Releases: Span{Since: "1.0"},
		Actions:  []string{"iam:TagInstanceProfile"}, Resources: instanceProfiles,
		When: []Condition{ownedByCluster, ownedInRegion, ownedByNodeClass, marksCluster, marksClusterName, marksRegion, marksNodeClass},
	},
	{
		Sid: "ChangeProfiles", Why: "Fill, empty and delete its own instance profiles", WritesProfiles: true,
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  changeProfile, Resources: anything,
		When: []Condition{ownedByCluster, ownedInRegion, ownedByNodeClass},
	},
	{
		Sid: "ChangeProfiles", Why: "Fill, empty and delete its own instance profiles, in this account", WritesProfiles: true,
		Releases: Span{Since: "1.0"},
		Actions:  changeProfile, Resources: instanceProfiles,
		When: []Condition{ownedByCluster, ownedInRegion, ownedByNodeClass},
	},
	{
		Sid: "ReadProfiles", Why: "See whether an instance profile exists",
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  []string{"iam:GetInstanceProfile"}, Resources: anything,
	},
	{
		Sid: "ReadProfiles", Why: "See whether an instance profile exists in this account",
		Releases: Span{Since: "1.0"},
		Actions:  []string{"iam:GetInstanceProfile"}, Resources: instanceProfiles,
	},
	{
		Sid: "ListProfiles", Why: "Find its own unused instance profiles, even if no class names a role",
		Releases: Span{Since: "1.7"},
		Actions:  []string{"iam:ListInstanceProfiles"}, Resources: anything,
	},
}
