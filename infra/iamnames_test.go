package infra_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/tf"
)

// neighbours returns the configs of two clusters in one account. They have the prefixes a and b, and create every kind
// of IAM resource.
func neighbours() (a, b infra.Config) {
	config := func(prefix, region string) infra.Config {
		return infra.Config{
			Prefix:    prefix,
			Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:" + region + ":111122223333:cluster/prod")},
			Karpenter: infra.Karpenter{Version: "1.14.1"},
			Fargate:   &fargate.Config{SubnetIDs: tf.TextList("subnet-0a")},
			Nodes:     infra.Nodes{Access: awsauth.AccessEntry, Windows: &instanceprofile.WindowsConfig{}},
		}
	}
	return config("a", "eu-west-1"), config("b", "us-east-1")
}

func mustBuild(t *testing.T, config infra.Config) *infra.Parts {
	t.Helper()
	parts, err := infra.New(config)
	require.NoError(t, err)
	return parts
}

func writeTogether(components ...tf.Component) error {
	stack := tf.NewStack()
	stack.Include(components...)
	return stack.WriteHCL(io.Discard)
}

func TestTwoClustersInOneStackCannotShareAnIAMName(t *testing.T) {
	const fix = "; set a different value for each cluster, or remove this key to get the default"
	for _, tc := range []struct {
		want string
		set  func(c *infra.Config, name tf.String)
	}{
		{
			"aws_iam_role.b_controller: controller.role.name: would share the IAM role SHARED " +
				"with aws_iam_role.a_controller" + fix,
			func(c *infra.Config, name tf.String) { c.Controller.Role.Name = name },
		},
		{
			"aws_iam_role.b_node: nodes.role.name: would share the IAM role SHARED with aws_iam_role.a_node" + fix,
			func(c *infra.Config, name tf.String) { c.Nodes.Role.Name, c.Nodes.Role.Path = name, "/"+c.Prefix+"/" },
		},
		{
			"aws_iam_role.b_windows: nodes.windows.role.name: would share the IAM role SHARED with",
			func(c *infra.Config, name tf.String) { c.Nodes.Windows.Role.Name = name },
		},
		{
			"aws_iam_role.b_fargate: fargate.role.name: would share the IAM role SHARED with",
			func(c *infra.Config, name tf.String) { c.Fargate.Role.Name = name },
		},
		{
			"nodes.instanceProfile.name: would share the IAM instance profile SHARED " +
				"with aws_iam_instance_profile.a_node",
			func(c *infra.Config, name tf.String) { c.Nodes.InstanceProfile.Name = name },
		},
		{
			"nodes.windows.instanceProfile.name: would share the IAM instance profile SHARED with",
			func(c *infra.Config, name tf.String) { c.Nodes.Windows.InstanceProfile.Name = name },
		},
		{
			"controller.policyNamePrefix: would share the IAM policy SHARED",
			func(c *infra.Config, name tf.String) { c.Controller.PolicyNamePrefix = name },
		},
		{
			"controller.policyNamePrefix: would share the IAM inline policy SHARED",
			func(c *infra.Config, name tf.String) {
				c.Controller.Policy, c.Controller.PolicyNamePrefix = iam.Inline, name
				c.Controller.Role.ARN = tf.Text("arn:aws:iam::111122223333:role/existing")
			},
		},
	} {
		write := func(first, second tf.String) error {
			a, b := neighbours()
			tc.set(&a, first)
			tc.set(&b, second)
			return writeTogether(mustBuild(t, a), mustBuild(t, b))
		}
		require.ErrorContains(t, write(tf.Text("shared"), tf.Text("SHARED")), tc.want)
		require.ErrorContains(t, write(tf.Expr("var.name"), tf.Expr("var.name")), "${var.name}", tc.want)
		require.NoError(t, write(tf.Text("one"), tf.Text("other")), tc.want)
		require.NoError(t, write(tf.Expr("var.name"), tf.Expr("var.NAME")), tc.want)
	}
}

func TestWhichAccountsCountAsTheSameInAStack(t *testing.T) {
	type account struct{ id, assumed, profile, region string }
	const one, two = "111122223333", "444455556666"
	const hint = "if they are in different accounts, each cluster must set cluster.arn"
	for name, c := range map[string]struct {
		a, b           account
		clash, certain bool
	}{
		"one ID":                       {account{id: one, profile: "x"}, account{id: one, profile: "y"}, true, true},
		"two IDs":                      {account{id: one, profile: "x"}, account{id: two, profile: "x"}, false, false},
		"an assumed role's ID":         {account{id: one}, account{assumed: two}, false, false},
		"nothing known":                {account{}, account{}, true, false},
		"only one ID":                  {account{id: one}, account{profile: "x"}, true, false},
		"one profile":                  {account{profile: "x"}, account{id: one, profile: "x"}, true, false},
		"two profiles and not two IDs": {account{profile: "x"}, account{id: one, profile: "y"}, false, false},
		"two partitions":               {account{}, account{region: "cn-north-1"}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			build := func(config infra.Config, in account) *infra.Parts {
				config.Cluster = infra.Cluster{Name: tf.Text(config.Prefix), Region: tf.Text("eu-west-1")}
				config.Nodes.Role.Name = tf.Text("shared")
				if in.region != "" {
					config.Cluster.Region = tf.Text(in.region)
				}
				if in.id != "" {
					config.Cluster.ARN = tf.Text("arn:aws:eks:eu-west-1:" + in.id + ":cluster/" + config.Prefix)
				}
				if in.assumed != "" {
					config.Provider.AssumeRole.RoleARN = tf.Text("arn:aws:iam::" + in.assumed + ":role/deploy")
				}
				if in.profile != "" {
					config.Provider.Profile = tf.Text(in.profile)
				}
				return mustBuild(t, config)
			}
			a, b := neighbours()
			err := writeTogether(build(a, c.a), build(b, c.b))
			switch {
			case !c.clash:
				require.NoError(t, err)
			case c.certain:
				require.ErrorContains(t, err, "would share the IAM role shared")
				assert.NotContains(t, err.Error(), hint)
			default:
				require.ErrorContains(t, err, hint)
			}
		})
	}
}

func TestIAMNamesAreComparedWhenTheStackIsWritten(t *testing.T) {
	a, b := neighbours()
	first, second := mustBuild(t, a), mustBuild(t, b)
	require.NoError(t, writeTogether(first, second, first.Nodes),
		"derived names differ by region, and a part may be included twice")

	second.Fargate.Role.Name = first.Nodes.Role.Name
	require.ErrorContains(t, writeTogether(first.Nodes, second.Fargate), "with aws_iam_role.a_node")
	second.Fargate = nil
	require.NoError(t, writeTogether(first.Nodes, second.Nodes, second.Fargate))
}

func TestDerivedIAMNamesAndTheSpotRoleClashToo(t *testing.T) {
	a, b := neighbours()
	b.Cluster.ARN = tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/other")
	a.Name, b.Name = tf.Text("same"), tf.Text("same")
	require.ErrorContains(t, writeTogether(mustBuild(t, a), mustBuild(t, b)),
		"with aws_iam_role.a_node; give each cluster a name of its own")

	a, b = neighbours()
	a.Nodes.CreateSpotRole, b.Nodes.CreateSpotRole = true, true
	assert.ErrorContains(t, writeTogether(mustBuild(t, a), mustBuild(t, b)),
		"nodes.createSpotRole: would share the IAM service-linked role for spot.amazonaws.com "+
			"with aws_iam_service_linked_role.a_spot")
}

func TestTwoClustersMayUseOneExistingRole(t *testing.T) {
	a, b := neighbours()
	existing := tf.Text("arn:aws:iam::111122223333:role/nodes")
	a.Nodes.Role.ARN, b.Nodes.Role.ARN = existing, existing
	assert.NoError(t, writeTogether(mustBuild(t, a), mustBuild(t, b)))
}
