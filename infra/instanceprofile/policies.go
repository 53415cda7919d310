package instanceprofile

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// The purposes of the two roles, which are part of addresses and names.
const (
	linux   = "node"
	windows = "windows"
)

var pullsOnly = release.Span{Since: "1.4"}

// roleSpec lacks the trust's principal, which needs a scope.
func (c Config) roleSpec(purpose string, shared eks.Config) iam.RoleSpec {
	from, version := awsscope.Releases(shared.Karpenter) // if either is wrong, only the count of policies is used
	policy := func(suffix, name string, wanted bool) iam.AWSPolicy {
		return iam.AWSPolicy{Purpose: purpose + "-" + suffix, Name: name, Optional: !wanted}
	}
	return iam.RoleSpec{
		Purpose:     purpose,
		Description: map[string]string{linux: "The nodes that Karpenter launches", windows: "The Windows nodes that Karpenter launches"}[purpose],
		Trust:       iam.Statement{Sid: "Instances", Action: []string{"sts:AssumeRole"}},
		Policies: []iam.AWSPolicy{
			policy("worker", "AmazonEKSWorkerNodePolicy", true),
			policy("cni", "AmazonEKS_CNI_Policy", !check.IsOff(c.CNIPolicy) && shared.Cluster.IPFamily != eks.IPv6),
			policy("ssm", "AmazonSSMManagedInstanceCore", !check.IsOff(c.SSMPolicy)),
			policy("ecr-read", "AmazonEC2ContainerRegistryReadOnly", !pullsOnly.Contains(version) || !pullsOnly.Contains(from)),
			policy("ecr-pull", "AmazonEC2ContainerRegistryPullOnly", pullsOnly.Contains(version) || pullsOnly.Contains(from)),
		},
	}
}

// ipv6CNI is what the VPC CNI needs in an IPv6 cluster. AWS has no managed policy for it.
func ipv6CNI(scope *eks.Scope) iam.Document {
	return iam.Document{Statements: []iam.Statement{
		{
			Sid: "AssignAddresses",
			Action: []string{
				"ec2:AssignIpv6Addresses", "ec2:DescribeInstanceTypes", "ec2:DescribeInstances", "ec2:DescribeNetworkInterfaces",
				"ec2:DescribeSecurityGroups", "ec2:DescribeSubnets", "ec2:DescribeTags",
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
