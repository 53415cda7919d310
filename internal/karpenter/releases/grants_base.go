package releases

// ClusterARN is the template for the ARN of the cluster.
const ClusterARN = "arn:{partition}:eks:{region}:{account}:cluster/{cluster}"

var (
	describe = []string{
		"ec2:DescribeImages", "ec2:DescribeInstanceTypeOfferings", "ec2:DescribeInstanceTypes", "ec2:DescribeInstances",
		"ec2:DescribeLaunchTemplates", "ec2:DescribeSecurityGroups", "ec2:DescribeSpotPriceHistory",
		"ec2:DescribeSubnets",
	}
	inRegion = []Condition{equals("aws:RequestedRegion", "{region}")}
)

// viaService limits the use of a KMS key to requests from one AWS service. KMS uses the suffix amazonaws.com in every
// partition.
func viaService(service string) Condition {
	return equals("kms:ViaService", service+".{region}.amazonaws.com")
}

// BaseGrants are the statements of the policy that lets the controller read EC2, SSM, prices, the cluster and its
// queue.
var BaseGrants = []Grant{
	{
		Sid: "DescribeEC2", Why: "List what can be launched, and what is running",
		Releases: Span{Until: "0.28"},
		Actions:  describe, Resources: anyResource,
	},
	{
		Sid: "DescribeEC2", Why: "List what can be launched, and what is running, in the cluster's region",
		Releases: Span{Since: "0.29"},
		Actions:  describe, Resources: anyResource, When: inRegion,
	},
	{
		Sid: "DescribeZones", Why: "List availability zones",
		Releases: Span{Until: "0.28"},
		Actions:  []string{"ec2:DescribeAvailabilityZones"}, Resources: anyResource,
	},
	{
		Sid: "DescribeZones", Why: "List the availability zones of the cluster's region",
		Releases: Span{Since: "0.29", Until: "1.0"},
		Actions:  []string{"ec2:DescribeAvailabilityZones"}, Resources: anyResource, When: inRegion,
	},
	{
		Sid: "DescribeReservations", Why: "Find the capacity reservations that a node class selects",
		Releases: Span{Since: "1.3"},
		Actions:  []string{"ec2:DescribeCapacityReservations"}, Resources: anyResource, When: inRegion,
	},
	{
		Sid: "DescribePlacementGroups", Why: "Find the placement group that a node class selects",
		Releases: Span{Since: "1.11", Until: "1.14"},
		Actions:  []string{"ec2:DescribePlacementGroups"}, Resources: anyResource, When: inRegion,
	},
	{
		Sid: "DescribeInstanceStatus", Why: "Read the status checks of instances",
		Releases: Span{Since: "1.12", Until: "1.14"},
		Actions:  []string{"ec2:DescribeInstanceStatus"}, Resources: anyResource, When: inRegion,
	},
	{
		// This row merges the two rows above, so that inline policies still fit IAM's size limit when resource names
		// have their maximum length.
		Sid: "DescribeStatusAndPlacement", Why: "Read the status checks of instances, and find placement groups",
		Releases: Span{Since: "1.15"},
		Actions:  []string{"ec2:DescribeInstanceStatus", "ec2:DescribePlacementGroups"}, Resources: anyResource,
		When: inRegion,
	},

	{
		Sid: "ReadParameters", Why: "Resolve AMIs from SSM parameters",
		Releases: Span{Until: "0.30"},
		Actions:  []string{"ssm:GetParameter"}, Resources: anyResource,
	},
	{
		Sid: "ReadParameters", Why: "Resolve AMIs from the SSM parameters that AWS publishes",
		Releases:  Span{Since: "0.31"},
		Actions:   []string{"ssm:GetParameter"},
		Resources: []string{"arn:{partition}:ssm:{region}::parameter/aws/service/*"},
	},
	{
		Sid: "ReadOwnParameters", Why: "Resolve AMIs from `controller.ssmParameterArns`",
		Actions: []string{"ssm:GetParameter"}, Resources: []string{"{parameters}"},
	},
	{
		Sid: "ReadPrices", Why: "Choose the cheapest instance that fits",
		Actions: []string{"pricing:GetProducts"}, Resources: anyResource,
	},
	{
		Sid: "DescribeCluster", Why: "Find the API server that nodes join",
		Actions: []string{"eks:DescribeCluster"}, Resources: []string{ClusterARN},
	},
	{
		Sid: "ReadZonalShifts", Why: "Avoid a zone that a zonal shift has moved the cluster away from",
		Releases: Span{Since: "1.12"},
		Actions:  []string{"arc-zonal-shift:GetManagedResource"}, Resources: anyResource,
		When: []Condition{equals("arc-zonal-shift:ResourceIdentifier", ClusterARN)},
	},

	{
		Sid: "ConsumeQueue", Why: "Receive interruption events in time to drain the node",
		Actions: []string{"sqs:DeleteMessage", "sqs:GetQueueUrl", "sqs:ReceiveMessage"}, Resources: []string{"{queue}"},
	},
	{
		Sid: "DescribeQueue", Why: "Read the queue's attributes",
		Releases: Span{Until: "0.32"},
		Actions:  []string{"sqs:GetQueueAttributes"}, Resources: []string{"{queue}"},
	},
	{
		Sid: "DecryptQueue", Why: "Decrypt messages with `queue.kmsKeyArn`, only through SQS",
		Actions: []string{"kms:Decrypt"}, Resources: []string{"{queueKey}"}, When: []Condition{viaService("sqs")},
	},

	{
		Sid: "UseVolumeKeys", Why: "Encrypt node volumes with `nodes.ebsKmsKeyArns`, only through EC2",
		Actions:   []string{"kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:GenerateDataKey*", "kms:ReEncrypt*"},
		Resources: []string{"{volumeKeys}"}, When: []Condition{viaService("ec2")},
	},
	{
		Sid: "GrantVolumeKeys", Why: "Let EC2 keep using `nodes.ebsKmsKeyArns` for a node's volumes",
		Actions: []string{"kms:CreateGrant"}, Resources: []string{"{volumeKeys}"},
		When: []Condition{viaService("ec2"), {"Bool", "kms:GrantIsForAWSResource", []string{"true"}}},
	},
}
