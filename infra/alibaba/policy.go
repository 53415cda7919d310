package alibaba

import "github.com/genhcl/genhcl/tf"

// controllerActions lists every API action that the controller can call, grouped into the policy's statements.
// Upstream's README omits DescribeKubernetesVersionMetadata and DescribeAvailableResource, and lists
// ecs:DescribeInstanceTypeResource, which the controller never calls.
var controllerActions = [][]string{
	{
		// To read the join script and the network add-on. The controller does not start without the add-on.
		"cs:DescribeClusterAttachScripts", "cs:DescribeClusterDetail", "cs:GetClusterAddonInstance",
		"cs:DescribeKubernetesVersionMetadata", // without it, the join script has the wrong runtime version
	},
	{
		"ecs:RunInstances", "ecs:DeleteInstances", "ecs:DescribeInstances", "ecs:TagResources",
		"ecs:CreateLaunchTemplate", "ecs:DeleteLaunchTemplate", "ecs:DescribeLaunchTemplates",
		// To find the resources that a class selects, and the instance types that can be launched.
		"ecs:DescribeImages", "ecs:DescribeSecurityGroups", "ecs:DescribeCapacityReservations",
		"ecs:DescribeInstanceTypes", "ecs:DescribeZones", "ecs:DescribePrice",
		"ecs:DescribeAvailableResource", // without it, every instance type is assumed to be in stock
	},
	{"vpc:DescribeVSwitches"},
	{"ram:GetRole"}, // to check that a class's role exists
}

func document(statements ...tf.Value) tf.Object {
	return tf.Object{}.With("Version", tf.Text("1")).With("Statement", tf.Tuple(statements))
}

func allow(actions tf.Value) tf.Object {
	return tf.Object{}.With("Effect", tf.Text("Allow")).With("Action", actions)
}

// Permissions returns the controller's RAM policy, which is the same for every cluster.
func (*Controller) Permissions() tf.Object { return permissions() }

func permissions() tf.Object {
	statements := make([]tf.Value, len(controllerActions))
	for i, actions := range controllerActions {
		statements[i] = allow(tf.TextList(actions...)).With("Resource", tf.Text("*"))
	}
	return document(statements...)
}

// trustPolicy returns the role's trust policy, which lets one service account of one cluster assume the role.
func trustPolicy(cluster Cluster, subject string) tf.Object {
	claims := tf.Object{}.With("oidc:aud", tf.Text("sts.aliyuncs.com")).With("oidc:iss", cluster.OIDCIssuer).
		With("oidc:sub", tf.Text(subject))
	return document(allow(tf.Text("sts:AssumeRole")).
		With("Principal", tf.Object{}.With("Federated", tf.ListOf(cluster.OIDCProviderARN))).
		With("Condition", tf.Object{}.With("StringEquals", claims)))
}
