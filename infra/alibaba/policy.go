package alibaba

import "github.com/genhcl/genhcl/tf"

// calls holds every call that the controller's clients can make. Upstream's README lacks the two
// that are marked, and lists ecs:DescribeInstanceTypeResource, which nothing calls.
var calls = [][]string{
	{
		// The join script, and the network add-on, without which the controller does not start.
		"cs:DescribeClusterAttachScripts", "cs:DescribeClusterDetail", "cs:GetClusterAddonInstance",
		"cs:DescribeKubernetesVersionMetadata", // or the script keeps a wrong version of the runtime
	},
	{
		"ecs:RunInstances", "ecs:DeleteInstances", "ecs:DescribeInstances", "ecs:TagResources",
		"ecs:CreateLaunchTemplate", "ecs:DeleteLaunchTemplate", "ecs:DescribeLaunchTemplates",
		// What a class selects, and what can be launched.
		"ecs:DescribeImages", "ecs:DescribeSecurityGroups", "ecs:DescribeCapacityReservations",
		"ecs:DescribeInstanceTypes", "ecs:DescribeZones", "ecs:DescribePrice",
		"ecs:DescribeAvailableResource", // or every type is taken to be in stock
	},
	{"vpc:DescribeVSwitches"},
	{"ram:GetRole"}, // to see that a class's role exists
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
	statements := make([]tf.Value, len(calls))
	for i, actions := range calls {
		statements[i] = allow(tf.TextList(actions...)).With("Resource", tf.Text("*"))
	}
	return document(statements...)
}

// trust admits one service account of one cluster.
func trust(cluster Cluster, subject string) tf.Object {
	claims := tf.Object{}.With("oidc:aud", tf.Text("sts.aliyuncs.com")).With("oidc:iss", cluster.OIDCIssuer).With("oidc:sub", tf.Text(subject))
	return document(allow(tf.Text("sts:AssumeRole")).
		With("Principal", tf.Object{}.With("Federated", tf.ListOf(cluster.OIDCProviderARN))).
		With("Condition", tf.Object{}.With("StringEquals", claims)))
}
