package releases

var (
	instanceProfiles = []string{"arn:{partition}:iam::{account}:instance-profile/*"}
	changeProfile    = []string{
		"iam:AddRoleToInstanceProfile", "iam:DeleteInstanceProfile",
		"iam:RemoveRoleFromInstanceProfile",
	}
)

// IAMGrants are the statements of the policy that lets the controller pass the node role and manage instance profiles.
var IAMGrants = []Grant{
	{
		Sid: "PassNodeRole", Why: "Pass the node role to instances",
		Releases: Span{Until: "0.28"},
		Actions:  []string{"iam:PassRole"}, Resources: []string{"{nodeRoles}"},
	},
	{
		Sid: "PassNodeRole", Why: "Pass the node role only to EC2, which has two service names in China",
		Releases: Span{Since: "0.29"},
		Actions:  []string{"iam:PassRole"}, Resources: []string{"{nodeRoles}"},
		When: []Condition{equals("iam:PassedToService", "ec2.amazonaws.com", "ec2.amazonaws.com.cn")},
	},

	{
		Sid: "CreateProfiles", WritesProfiles: true,
		Why:      "Create an instance profile for a node class that names a role",
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  []string{"iam:CreateInstanceProfile"}, Resources: anyResource,
		When: []Condition{marksCluster, marksRegion, marksNodeClass},
	},
	{
		Sid: "CreateProfiles", WritesProfiles: true,
		Why:      "Create an instance profile for a node class that names a role, tagged with the cluster name",
		Releases: Span{Since: "1.0"},
		Actions:  []string{"iam:CreateInstanceProfile"}, Resources: instanceProfiles,
		When: []Condition{marksCluster, marksClusterName, marksRegion, marksNodeClass},
	},
	{
		Sid: "TagProfiles", Why: "Tag Karpenter's own instance profiles", WritesProfiles: true,
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  []string{"iam:TagInstanceProfile"}, Resources: anyResource,
		When: []Condition{ownedByCluster, ownedInRegion, ownedByNodeClass, marksCluster, marksRegion, marksNodeClass},
	},
	{
		Sid: "TagProfiles", WritesProfiles: true,
		Why:      "Tag Karpenter's own instance profiles, with the cluster name too",
		Releases: Span{Since: "1.0"},
		Actions:  []string{"iam:TagInstanceProfile"}, Resources: instanceProfiles,
		When: []Condition{
			ownedByCluster, ownedInRegion, ownedByNodeClass, marksCluster, marksClusterName, marksRegion,
			marksNodeClass,
		},
	},
	{
		Sid: "ChangeProfiles", WritesProfiles: true,
		Why:      "Change the role of Karpenter's own instance profiles, and delete them",
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  changeProfile, Resources: anyResource,
		When: []Condition{ownedByCluster, ownedInRegion, ownedByNodeClass},
	},
	{
		Sid: "ChangeProfiles", WritesProfiles: true,
		Why:      "Change the role of Karpenter's own instance profiles, and delete them, in this account",
		Releases: Span{Since: "1.0"},
		Actions:  changeProfile, Resources: instanceProfiles,
		When: []Condition{ownedByCluster, ownedInRegion, ownedByNodeClass},
	},
	{
		Sid: "ReadProfiles", Why: "Check whether an instance profile exists",
		Releases: Span{Since: "0.32", Until: "0.37"},
		Actions:  []string{"iam:GetInstanceProfile"}, Resources: anyResource,
	},
	{
		Sid: "ReadProfiles", Why: "Check whether an instance profile exists in this account",
		Releases: Span{Since: "1.0"},
		Actions:  []string{"iam:GetInstanceProfile"}, Resources: instanceProfiles,
	},
	{
		Sid: "ListProfiles", Why: "Find Karpenter's own unused instance profiles, even if no class names a role",
		Releases: Span{Since: "1.7"},
		Actions:  []string{"iam:ListInstanceProfiles"}, Resources: anyResource,
	},
}
