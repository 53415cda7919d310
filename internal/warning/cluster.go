package warning

// Warnings about the cluster, and about the roles and the queue that genhcl makes for it.
var (
	UnknownRegion  = define("unknown-region", "`cluster.region` looks like a misspelt AWS region.")
	NotInPartition = define("not-in-partition",
		"AWS does not list Fargate or Pod Identity as available in the region's partition.")
	SovereignCloud = define("sovereign-cloud",
		"The Azure region is in a sovereign cloud, and the output is for the public one.")
	ForeignIssuer = define("foreign-issuer",
		"The OIDC issuer or provider seems to be another cluster's, so the controller would get no credentials.")
	OIDCProviderExists = define("oidc-provider-exists",
		"`cluster.createOidcProvider` is set beside the ARN of a provider, which probably exists already.")
	InvalidTag = define("invalid-tag", "A tag holds a placeholder such as `${HOME}`, "+
		"which IAM and SQS refuse unless a later step fills it in.")
	NoInstanceProfile = define("no-instance-profile",
		"Neither genhcl nor Karpenter makes an instance profile for the node role, so you must.")
	DoubleNodeAccess = define("double-node-access", "Nodes get both an access entry and a row in `aws-auth`.")
	OpenQueue        = define("open-queue", "`queue.statements` lets others send to the interruption queue, "+
		"and a sender can make Karpenter drain a node.")
	NoAMI = define("no-ami",
		"A node class names no AMI, and Terraform does not install it, so nothing looks up the default AMI.")
)

// Warnings about what Karpenter for Alibaba Cloud does with a setting.
var (
	IgnoredOnAlibaba = define("ignored-on-alibaba",
		"Karpenter for Alibaba Cloud accepts a field, a label or a feature gate, and then ignores it.")
	OnlyFirstUsed = define("only-first-used",
		"Several security groups or images are selected, and Karpenter for Alibaba Cloud uses only the first.")
	ReplacesJoinScript = define("replaces-join-script",
		"On Alibaba Cloud a class's `userData` replaces ACK's script, so it must join the node to the cluster itself.")
)
