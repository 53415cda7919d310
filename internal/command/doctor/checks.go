package doctor

type check struct {
	// name is in the report, where users' scripts read it, so it must not change.
	name string
	run  func(*exam) []Result
	// failsIf is the check's line in the manual.
	failsIf string
}

// checks lists every check, in the order of the report. make golden lists them in the manual.
var checks = []check{
	{
		"cluster", once((*exam).checkCluster),
		"The cluster does not exist in this account, or differs from the config.",
	},
	{
		"kubernetes-api", once((*exam).checkKubernetesAPI),
		"The kubeconfig is for another cluster.",
	},
	{
		"terraform-programs", once((*exam).checkPrograms),
		"Before the first apply, PATH lacks a program that Terraform runs: the AWS CLI or genhcl.",
	},
	{
		"terraform-access", once((*exam).checkAdministrator),
		"Never. Before the first apply, it is unknown unless you are an administrator of the cluster.",
	},

	{
		"oidc-provider", once((*exam).checkOIDCProvider),
		"IAM has no OIDC provider for STS, or already has the provider that apply would create.",
	},
	{
		"pod-identity-agent", once((*exam).checkPodIdentityAgent),
		"The config uses Pod Identity, and the cluster lacks its agent.",
	},
	{
		"controller-role", once((*exam).checkControllerRole),
		"The role is missing, or another role has its name.",
	},
	{
		"controller-trust", once((*exam).checkTrust),
		"The role does not trust the controller's service account.",
	},
	{
		"controller-permissions", once((*exam).checkPermissions),
		"The role lacks a permission, as genhcl audit would report.",
	},
	{
		"service-account", once((*exam).checkServiceAccount),
		"The pods use another service account or role, or started before they had the role.",
	},

	{
		"authentication-mode", once((*exam).checkAuthenticationMode),
		"The cluster's authentication mode ignores nodes.access.",
	},
	{
		"node-role", forEach((*exam).nodeRoles, (*exam).checkNodeRole),
		"The role is missing, another role has its name, or EC2 may not assume it.",
	},
	{
		"node-access", forEach((*exam).nodeRoles, (*exam).checkNodeAccess),
		"The role has neither an access entry of the right type nor a correct row in aws-auth.",
	},
	{
		"node-policies", forEach((*exam).nodeRoles, (*exam).checkNodePolicies),
		"A policy is detached, or the role cannot join, pull images or assign pod addresses.",
	},
	{
		"instance-profile", forEach((*exam).instanceProfiles, (*exam).checkInstanceProfile),
		"The instance profile is missing, or does not have the node role.",
	},
	{
		"spot-role", once((*exam).checkSpotRole),
		"A pool may launch spot instances, and the account lacks their service-linked role.",
	},

	{
		"subnets", forEach((*exam).classes, (*exam).checkSubnets),
		"Subnets are missing, in another VPC or in too few zones, or a zone has under 16 free addresses.",
	},
	{
		"routes", forEach((*exam).classes, (*exam).checkRoutes),
		"A subnet has no working route to the API server.",
	},
	{
		"security-groups", forEach((*exam).classes, (*exam).checkSecurityGroups),
		"Groups are missing or in another VPC, or nodes cannot reach DNS or the API server.",
	},
	{
		"ami", forEach((*exam).classes, (*exam).checkAMI),
		"The AMI does not exist for the cluster's Kubernetes version, or for a pool's architecture.",
	},
	{
		"ami-age", forEach((*exam).classes, (*exam).checkAMIAge),
		"The AMI is deprecated or over 180 days old, and is not an alias for AWS's newest.",
	},

	{
		"queue", once((*exam).checkQueue),
		"The queue is missing.",
	},
	{
		"queue-policy", once((*exam).checkQueuePolicy),
		"The queue's policy does not let EventBridge send.",
	},
	{
		"queue-key", once((*exam).checkQueueKey),
		"The policy of the queue's KMS key does not let EventBridge use the key.",
	},
	{
		"event-rules", once((*exam).checkEventRules),
		"No enabled rule sends one of the release's events to the queue.",
	},

	{
		"kubernetes-version", once((*exam).checkKubernetesVersion),
		"Karpenter does not support the cluster's version, or cluster.kubernetesVersion is old.",
	},
	{
		"controller", once((*exam).checkController),
		"The Deployment is missing or not ready, or the config has install and another tool owns it.",
	},
	{
		"controller-version", once((*exam).checkControllerVersion),
		"The controller runs another version than the config's.",
	},
	{
		"controller-settings", once((*exam).checkControllerSettings),
		"The controller has another cluster's name or queue.",
	},
	{
		"controller-room", once((*exam).checkRoom),
		"No Fargate profile selects the controller's pods, and too few nodes can run them.",
	},
	{
		"controller-dns", once((*exam).checkDNS),
		"The controller needs CoreDNS, which has no ready pod.",
	},
	{
		"crds", once((*exam).checkCRDs),
		"A CRD is missing, belongs to another tool, or lacks an API or a field of the release.",
	},
	{
		"node-classes", forEach((*exam).classObjects, (*exam).checkObject),
		"A class is missing, not ready or being deleted, or belongs to another tool.",
	},
	{
		"node-pools", forEach((*exam).poolObjects, (*exam).checkPool),
		"There is no pool, or a pool is missing, not ready, at its limit or another tool's.",
	},
	{
		"node-overlays", forEach((*exam).overlayObjects, (*exam).checkObject),
		"An overlay is missing, not ready or being deleted, or belongs to another tool.",
	},
	{
		"node-claims", (*exam).checkNodeClaims,
		"A launch failed, or a node has not joined in 5 minutes, become ready in 15, or drained in 60.",
	},
	{
		"cluster-autoscaler", once((*exam).checkClusterAutoscaler),
		"Cluster Autoscaler still runs.",
	},
	{
		"instances", once((*exam).checkInstances),
		"An instance has Karpenter's tags, but no NodeClaim.",
	},
}

// Names returns the name of every check.
func Names() (names []string) {
	for _, c := range checks {
		names = append(names, c.name)
	}
	return names
}
