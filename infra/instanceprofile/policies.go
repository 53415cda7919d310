package instanceprofile

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/tf"
)

func (c Config) roleSpec(e entry, scope *eks.Scope) iam.RoleSpec {
	turnedOff := map[string]bool{
		"cni": check.IsOff(c.CNIPolicy) || scope.Config.Cluster.IPFamily == eks.IPv6,
		"ssm": check.IsOff(c.SSMPolicy),
	}
	policies := make([]iam.AWSPolicy, len(releases.NodePolicies))
	for i, row := range releases.NodePolicies {
		wanted := (scope.Release.In(row.Releases) || scope.UpgradeFrom.In(row.Releases)) && !turnedOff[row.Purpose]
		policies[i] = iam.AWSPolicy{Purpose: e.purpose + "-" + row.Purpose, Name: row.Name, Optional: !wanted}
	}
	return iam.RoleSpec{
		Purpose: e.purpose, Field: inNodes(e.roleField), Description: e.description,
		Trust: iam.Statement{
			Sid: "Instances", Principal: iam.Service(scope.Principal("ec2")), Action: []string{"sts:AssumeRole"},
		},
		Policies: policies,
	}
}

// ipv6CNI returns the policy that the VPC CNI needs in an IPv6 cluster. AWS has no managed policy for that.
func ipv6CNI(scope *eks.Scope) iam.Document {
	return iam.Document{Statements: []iam.Statement{
		{
			Sid: "AssignAddresses",
			Action: []string{
				"ec2:AssignIpv6Addresses", "ec2:DescribeInstanceTypes", "ec2:DescribeInstances",
				"ec2:DescribeNetworkInterfaces", "ec2:DescribeSecurityGroups", "ec2:DescribeSubnets",
				"ec2:DescribeTags",
			},
			Resource: tf.TextList("*"),
		},
		{
			Sid:      "TagInterfaces",
			Action:   []string{"ec2:CreateTags"},
			Resource: tf.ListOf(tf.Format("arn:%s:ec2:*:*:network-interface/*", scope.Partition)),
		},
	}}
}
