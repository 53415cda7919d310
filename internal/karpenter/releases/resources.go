package releases

// Events lists the EventBridge events that Karpenter reads from its interruption queue. Each gets a rule. The
// purpose is part of the rule's name and Terraform address, so it must never change.
var Events = []struct {
	Purpose, Source, DetailType string
	Releases                    Span
}{
	{"health", "aws.health", "AWS Health Event", Span{}},
	{"spot", "aws.ec2", "EC2 Spot Instance Interruption Warning", Span{}},
	{"rebalance", "aws.ec2", "EC2 Instance Rebalance Recommendation", Span{}},
	{"state", "aws.ec2", "EC2 Instance State-change Notification", Span{}},
	{"reservation", "aws.ec2", "EC2 Capacity Reservation Instance Interruption Warning", Span{Since: "1.10"}},
}

// NodePolicies lists the AWS managed policies of the node role. The purpose is part of the attachment's Terraform
// address, so it must never change.
var NodePolicies = []struct {
	Purpose, Name string
	Releases      Span
}{
	{"worker", "AmazonEKSWorkerNodePolicy", Span{}},
	{"cni", "AmazonEKS_CNI_Policy", Span{}},
	{"ssm", "AmazonSSMManagedInstanceCore", Span{}},
	{"ecr-read", "AmazonEC2ContainerRegistryReadOnly", Span{Until: "1.3"}},
	{"ecr-pull", "AmazonEC2ContainerRegistryPullOnly", Span{Since: "1.4"}},
}

var (
	// PodIdentity is the releases whose controller can get its credentials from EKS Pod Identity.
	PodIdentity = Span{Since: "0.32.2"}
	// Windows is the releases that can launch Windows nodes.
	Windows = Span{Since: "0.29"}
	// CreatesProfiles is the releases that can create an instance profile for a class that names a role.
	CreatesProfiles = BetaOrLater
	// AlwaysCallsIAM is the releases that call IAM whenever a class is deleted, even in an isolated VPC.
	AlwaysCallsIAM = Span{Since: "1.7", Until: "1.8.2"}
)

// AlwaysCallsIAMFixedIn is the first release after [AlwaysCallsIAM].
const AlwaysCallsIAMFixedIn = "1.8.3"
