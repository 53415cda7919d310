package iam

import "github.com/genhcl/genhcl/release"

const clusterARN = "arn:{partition}:eks:{region}:{account}:cluster/{cluster}"

var (
	describe = []string{
		"ec2:DescribeImages", "ec2:DescribeInstanceTypeOfferings", "ec2:DescribeInstanceTypes", "ec2:DescribeInstances",
		"ec2:DescribeLaunchTemplates", "ec2:DescribeSecurityGroups", "ec2:DescribeSpotPriceHistory", "ec2:DescribeSubnets",
	}
	inRegion = []test{equals("aws:RequestedRegion", "{region}")}
)

// via limits the use of a key to one service. KMS has this suffix in every partition.
func via(service string) test { return equals("kms:ViaService", service+".{region}.amazonaws.com") }

var baseGrants = []grant{
	{
		sid: "DescribeEC2", why: "Learn what can be launched, and what is running",
		releases: release.Span{Until: "0.28"},
		actions:  describe, resources: anything,
	},
	{
		sid: "DescribeEC2", why: "Learn what can be launched, and what is running, in the cluster's region",
		releases: release.Span{Since: "0.29"},
		actions:  describe, resources: anything, when: inRegion,
	},
	{
		sid: "DescribeZones", why: "List availability zones",
		releases: release.Span{Until: "0.28"},
		actions:  []string{"ec2:DescribeAvailabilityZones"}, resources: anything,
	},
	{
		sid: "DescribeZones", why: "List the availability zones of the cluster's region",
		releases: release.Span{Since: "0.29", Until: "1.0"},
		actions:  []string{"ec2:DescribeAvailabilityZones"}, resources: anything, when: inRegion,
	},
	{
		sid: "DescribeReservations", why: "Find the capacity reservations that a node class selects",
		releases: release.Span{Since: "1.3"},
		actions:  []string{"ec2:DescribeCapacityReservations"}, resources: anything, when: inRegion,
	},
	{
		sid: "DescribePlacementGroups", why: "Find the placement group that a node class selects",
		releases: release.Span{Since: "1.11", Until: "1.14"},
		actions:  []string{"ec2:DescribePlacementGroups"}, resources: anything, when: inRegion,
	},
	{
		sid: "DescribeInstanceStatus", why: "Read the status checks of instances",
		releases: release.Span{Since: "1.12", Until: "1.14"},
		actions:  []string{"ec2:DescribeInstanceStatus"}, resources: anything, when: inRegion,
	},
	{
		// The two rows above as one, so that inline policies still fit IAM's limit with the longest names.
		sid: "DescribeStatusAndPlacement", why: "Read the status checks of instances, and find placement groups",
		releases: release.Span{Since: "1.15"},
		actions:  []string{"ec2:DescribeInstanceStatus", "ec2:DescribePlacementGroups"}, resources: anything, when: inRegion,
	},

	{
		sid: "ReadParameters", why: "Resolve AMIs from SSM parameters",
		releases: release.Span{Until: "0.30"},
		actions:  []string{"ssm:GetParameter"}, resources: anything,
	},
	{
		sid: "ReadParameters", why: "Resolve AMIs from the SSM parameters that AWS publishes",
		releases: release.Span{Since: "0.31"},
		actions:  []string{"ssm:GetParameter"}, resources: []string{"arn:{partition}:ssm:{region}::parameter/aws/service/*"},
	},
	{
		sid: "ReadOwnParameters", why: "Resolve AMIs from `controller.ssmParameterArns`",
		actions: []string{"ssm:GetParameter"}, resources: []string{"{parameters}"},
	},
	{
		sid: "ReadPrices", why: "Choose the cheapest instance that fits",
		actions: []string{"pricing:GetProducts"}, resources: anything,
	},
	{
		sid: "DescribeCluster", why: "Find the API server that nodes join",
		actions: []string{"eks:DescribeCluster"}, resources: []string{clusterARN},
	},
	{
		sid: "ReadZonalShifts", why: "Keep out of a zone that the cluster has been shifted away from",
		releases: release.Span{Since: "1.12"},
		actions:  []string{"arc-zonal-shift:GetManagedResource"}, resources: anything,
		when: []test{equals("arc-zonal-shift:ResourceIdentifier", clusterARN)},
	},

	{
		sid: "ConsumeQueue", why: "Hear of interruptions in time to drain",
		actions: []string{"sqs:DeleteMessage", "sqs:GetQueueUrl", "sqs:ReceiveMessage"}, resources: []string{"{queue}"},
	},
	{
		sid: "DescribeQueue", why: "Read the queue's attributes",
		releases: release.Span{Until: "0.32"},
		actions:  []string{"sqs:GetQueueAttributes"}, resources: []string{"{queue}"},
	},
	{
		sid: "DecryptQueue", why: "Read messages under `queue.kmsKeyArn`, through SQS alone",
		actions: []string{"kms:Decrypt"}, resources: []string{"{queueKey}"}, when: []test{via("sqs")},
	},

	{
		sid: "UseVolumeKeys", why: "Launch nodes with volumes under `nodes.ebsKmsKeyArns`, through EC2 alone",
		actions:   []string{"kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:GenerateDataKey*", "kms:ReEncrypt*"},
		resources: []string{"{volumeKeys}"}, when: []test{via("ec2")},
	},
	{
		sid: "GrantVolumeKeys", why: "Let EC2 go on using those keys for a volume",
		actions: []string{"kms:CreateGrant"}, resources: []string{"{volumeKeys}"},
		when: []test{via("ec2"), {"Bool", "kms:GrantIsForAWSResource", []string{"true"}}},
	},
}
