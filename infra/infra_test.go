package infra_test

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/fargate"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const issuer = "oidc.example.com/id/ABC123"

var prod = testkit.Cluster{Partition: "aws", Region: "eu-west-1", Account: "111122223333", Name: "prod"}

// everyPart returns a config that creates all five parts, and needs no data source.
func everyPart(cluster testkit.Cluster, version string) infra.Config {
	return infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text(cluster.ARN()), OIDCIssuer: tf.Text(issuer)},
		Karpenter: infra.Karpenter{Version: version},
		Fargate:   &fargate.Config{SubnetIDs: tf.TextList("subnet-0a")},
	}
}

func render(t require.TestingT, config infra.Config) []byte {
	parts, err := infra.New(config)
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, parts.Root().WriteJSON(&out))
	return out.Bytes()
}

func resourcesOf(t require.TestingT, config infra.Config) testkit.Resources {
	return testkit.ParseResources(t, render(t, config))
}

func outputsOf(t *testing.T, config infra.Config) map[string]string {
	var file struct {
		Output map[string]struct{ Value json.RawMessage }
	}
	require.NoError(t, json.Unmarshal(render(t, config), &file))
	outputs := map[string]string{}
	for name, output := range file.Output {
		outputs[name] = string(output.Value)
	}
	return outputs
}

func TestEveryMinorMatchesUpstreamInEveryPartition(t *testing.T) {
	require.ElementsMatch(t, testkit.ReferenceMinors(t), release.Minors())
	for _, minor := range release.Minors() {
		for _, cluster := range testkit.Partitions {
			testkit.AssertMatchesReference(t, minor, cluster, resourcesOf(t, everyPart(cluster, minor)))
		}
	}
}

func TestTheVersionAlonePicksPermissions(t *testing.T) {
	const action = "iam:ListInstanceProfiles"
	assert.Empty(t, resourcesOf(t, everyPart(prod, "1.6.8")).GrantsOf(t, action))
	assert.Len(t, resourcesOf(t, everyPart(prod, "1.7.0")).GrantsOf(t, action), 1)

	withoutGuard := func(version string) testkit.Resources {
		resources := resourcesOf(t, everyPart(prod, version))
		delete(resources, "terraform_data.karpenter_release") // this guard records the patch, so it differs
		return resources
	}
	for _, spelling := range []string{"1.14.1", "v1.14.1", "1.14.99"} {
		assert.Equal(t, withoutGuard("1.14"), withoutGuard(spelling), spelling)
	}
}

func TestEveryARNIsInTheClustersPartition(t *testing.T) {
	for _, cluster := range testkit.Partitions {
		output := string(render(t, everyPart(cluster, "1.14")))
		inPartition := strings.Count(output, "arn:"+cluster.Partition+":")
		assert.Equal(t, strings.Count(output, "arn:"), inPartition, cluster.Region)
	}
}

func TestPrincipalsInChina(t *testing.T) {
	for partition, ec2 := range map[int]string{0: "ec2.amazonaws.com", 1: "ec2.amazonaws.com.cn"} {
		resources := resourcesOf(t, everyPart(testkit.Partitions[partition], "1.14"))
		for address, service := range map[string]string{
			"aws_iam_role.karpenter_node":                 ec2,
			"aws_iam_role.karpenter_fargate":              "eks-fargate-pods.amazonaws.com",
			"aws_sqs_queue_policy.karpenter_interruption": "events.amazonaws.com",
		} {
			assert.JSONEq(t, `{"Service":"`+service+`"}`, string(resources.Policy(t, address).Statement[0].Principal))
		}
		assert.Equal(t, testkit.Strings{"ec2.amazonaws.com", "ec2.amazonaws.com.cn"},
			resources.GrantsOf(t, "iam:PassRole")[0].Conditions["StringEquals"]["iam:PassedToService"])
	}
}

func TestEverySpellingOfTheIssuerGivesTheSameTrustPolicy(t *testing.T) {
	const provider = "arn:aws:iam::111122223333:oidc-provider/" + issuer
	for _, cluster := range []infra.Cluster{
		{OIDCIssuer: tf.Text("https://" + issuer)},
		{OIDCIssuer: tf.Text("https://" + issuer + "/")},
		{OIDCIssuer: tf.Text(issuer)},
		{OIDCIssuer: tf.Text(provider)},
		{OIDCProviderARN: tf.Text(provider)},
		{OIDCProviderARN: tf.Text(provider), OIDCIssuer: tf.Text("https://" + issuer)},
	} {
		cluster.ARN = tf.Text(prod.ARN())
		config := infra.Config{
			Cluster:   cluster,
			Karpenter: infra.Karpenter{Version: "1.14", Namespace: "ns", ServiceAccount: "sa"},
		}
		trust := resourcesOf(t, config).Policy(t, "aws_iam_role.karpenter_controller").Statement
		require.Len(t, trust, 1)
		assert.JSONEq(t, `{"Federated":"`+provider+`"}`, string(trust[0].Principal))
		assert.Equal(t, testkit.Strings{"sts:AssumeRoleWithWebIdentity"}, trust[0].Action)
		assert.Equal(t, testkit.Conditions{"StringEquals": {
			issuer + ":sub": {"system:serviceaccount:ns:sa"},
			issuer + ":aud": {"sts.amazonaws.com"},
		}}, trust[0].Condition)
	}
}

func TestOnlyWhatIsLeftOutIsLookedUp(t *testing.T) {
	const account, cluster = "data.aws_caller_identity.karpenter_account", "data.aws_eks_cluster.karpenter_cluster"
	name, arn := tf.Text("prod"), tf.Text(prod.ARN())
	provider := tf.Text("arn:aws:iam::111122223333:oidc-provider/" + issuer)
	for _, tc := range []struct {
		config infra.Cluster
		want   []string
	}{
		{infra.Cluster{Name: name, Region: tf.Text("eu-west-1")}, []string{account, cluster}},
		{infra.Cluster{Name: name, Region: tf.Text("eu-west-1"), OIDCIssuer: tf.Text(issuer)}, []string{account}},
		{infra.Cluster{ARN: arn}, []string{cluster}},
		{infra.Cluster{ARN: arn, OIDCProviderARN: provider}, nil},
		{infra.Cluster{Name: name, Region: tf.Text("eu-west-1"), OIDCProviderARN: provider}, nil},
	} {
		resources := resourcesOf(t, infra.Config{Cluster: tc.config, Karpenter: infra.Karpenter{Version: "1.14"}})
		assert.ElementsMatch(t, tc.want, resources.Addresses("data."))
	}
}

func TestFargateRunsOnlyThisClustersKarpenterPods(t *testing.T) {
	config := everyPart(prod, "1.14")
	config.Karpenter.Namespace = "autoscaling"
	resources := resourcesOf(t, config)
	assert.Equal(t,
		map[string]any{"namespace": "autoscaling", "labels": map[string]any{"app.kubernetes.io/name": "karpenter"}},
		resources["aws_eks_fargate_profile.karpenter_fargate"]["selector"])
	assert.Equal(t,
		testkit.Conditions{"ArnLike": {"aws:SourceArn": {"arn:aws:eks:eu-west-1:111122223333:fargateprofile/prod/*"}}},
		resources.Policy(t, "aws_iam_role.karpenter_fargate").Statement[0].Condition)

	config.Fargate = nil
	assert.NotContains(t, strings.ToLower(string(render(t, config))), "fargate")
}

func TestAPathIsStrippedForAWSAuthAndKeptForPassRole(t *testing.T) {
	config := everyPart(prod, "1.14")
	config.Nodes.Role = iam.RoleConfig{Name: tf.Text("Nodes"), Path: "/org/team/"}
	config.Fargate.Role = iam.RoleConfig{Name: tf.Text("Pods"), Path: "/org/"}
	assert.JSONEq(t, `[
		{"rolearn": "arn:aws:iam::111122223333:role/Nodes", "username": "system:node:{{EC2PrivateDNSName}}",
		 "groups": ["system:bootstrappers", "system:nodes"]},
		{"rolearn": "arn:aws:iam::111122223333:role/Pods", "username": "system:node:{{SessionName}}",
		 "groups": ["system:bootstrappers", "system:nodes", "system:node-proxier"]}
	]`, outputsOf(t, config)["aws_auth_roles"])

	passable := resourcesOf(t, config).GrantsOf(t, "iam:PassRole")
	require.Len(t, passable, 1)
	assert.Equal(t, "arn:aws:iam::111122223333:role/org/team/Nodes", passable[0].Resource)
}

func TestOnlyTheNodeRoleGetsAnAccessEntryAndOnlyInThatMode(t *testing.T) {
	for mode, want := range map[awsauth.Mode][]string{
		"": {"EC2_LINUX"}, awsauth.AccessEntry: {"EC2_LINUX"}, awsauth.ConfigMap: nil, awsauth.None: nil,
	} {
		config := everyPart(prod, "1.14")
		config.Nodes.Access = mode
		assert.Equal(t, want, resourcesOf(t, config).Texts("aws_eks_access_entry.", "type"), mode)
	}
}

func TestTheInstanceProfileCanBeLeftToKarpenter(t *testing.T) {
	config := everyPart(prod, "1.14")
	config.Nodes.InstanceProfile.Enabled = new(false)
	assert.Empty(t, resourcesOf(t, config).Addresses("aws_iam_instance_profile."))
	assert.NotContains(t, outputsOf(t, config), "instance_profile_name")
}

func TestChangingOneResourceDoesNotChangeOthers(t *testing.T) {
	config := everyPart(prod, "1.14")
	config.Tags = tf.TextMap(map[string]string{"Team": "a"})
	parts, err := infra.New(config)
	require.NoError(t, err)
	stack := parts.Root()
	queue := parts.Interruption.Queue
	queue.Tags = queue.Tags.With("Team", tf.Text("b"))
	queue.Extra = queue.Extra.With("delay_seconds", tf.Number(5))

	var out bytes.Buffer
	require.NoError(t, stack.WriteJSON(&out))
	resources := testkit.ParseResources(t, out.Bytes())
	assert.Equal(t, map[string]any{"Team": "b"}, resources["aws_sqs_queue.karpenter_interruption"]["tags"])
	assert.Equal(t, map[string]any{"Team": "a"}, resources["aws_iam_role.karpenter_node"]["tags"])
	assert.InDelta(t, 5, resources["aws_sqs_queue.karpenter_interruption"]["delay_seconds"], 0)
}

func TestMissingPartsAreLeftOutOrAnError(t *testing.T) {
	parts, err := infra.New(everyPart(prod, "1.14"))
	require.NoError(t, err)
	parts.Controller, parts.Nodes, parts.Access, parts.Fargate = nil, nil, nil, nil
	var out bytes.Buffer
	require.NoError(t, parts.Root().WriteJSON(&out))
	assert.NotContains(t, out.String(), "aws_iam_")
	assert.Empty(t, parts.Warnings())

	var zero infra.Parts
	require.Error(t, zero.Root().WriteJSON(&out))
	require.Error(t, zero.Fragment().WriteJSON(&out))
	require.Error(t, new(infra.Parts).Module().WriteJSON(&out))
	assert.NotEmpty(t, zero.Warnings())
}

func TestGoCallersGetEveryProblemWithItsField(t *testing.T) {
	_, err := infra.New(infra.Config{
		Fargate: &fargate.Config{SubnetIDs: tf.ListOf(tf.Text("subnet-0a"), tf.String{})},
		Nodes:   infra.Nodes{Role: iam.RoleConfig{Name: tf.Text("")}},
	})
	var problems problem.List
	require.ErrorAs(t, err, &problems)
	var fields []string
	for _, problem := range problems {
		fields = append(fields, problem.Field())
	}
	assert.ElementsMatch(t,
		[]string{"cluster", "karpenter.version", "fargate.subnetIds[1]", "nodes.role.name"}, fields)
}

func TestANilReleaseIsLeftOutAndAnEmptyInstallDoesNotPanic(t *testing.T) {
	parts, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{Name: tf.Text("prod"), Region: tf.Text("eu-west-1")},
		Karpenter: infra.Karpenter{Version: "1.14.1"},
		Install:   &chart.Config{}, NodePools: map[string]nodepool.Spec{"default": {}},
	})
	require.NoError(t, err)
	parts.Install.CRDs = nil
	var out bytes.Buffer
	require.NoError(t, parts.Root().WriteJSON(&out))
	resources := testkit.ParseResources(t, out.Bytes())
	require.NotContains(t, resources, "helm_release.karpenter_crds")
	// The controller depends on every AWS resource, and the pools depend on the controller.
	assert.Subset(t, resources["helm_release.karpenter_controller"]["depends_on"], resources.Addresses("aws_"))
	assert.Contains(t, resources["helm_release.karpenter_nodes"]["depends_on"], "helm_release.karpenter_controller")

	parts.Install = &chart.Install{}
	assert.NotPanics(t, func() { parts.Root() })
}

func TestAddingARoleBringsItsPolicies(t *testing.T) {
	parts, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{Name: tf.Text("a"), Region: tf.Text("eu-west-1")},
		Karpenter: infra.Karpenter{Version: "1.14"},
	})
	require.NoError(t, err)
	stack := tf.NewStack()
	stack.Add(parts.Nodes.Role)
	assert.True(t, stack.Has("aws_iam_role_policy_attachment.karpenter_node_worker"))
}

func TestANilRoleOrScopeIsAnErrorAndNotAPanic(t *testing.T) {
	for name, remove := range map[string]func(*infra.Parts){
		"the controller's role": func(p *infra.Parts) { p.Controller.Role = nil },
		"the nodes' role":       func(p *infra.Parts) { p.Nodes.Role = nil },
		"Fargate's role":        func(p *infra.Parts) { p.Fargate.Role = nil },
		"the scope":             func(p *infra.Parts) { p.Scope = nil },
	} {
		parts, err := infra.New(infra.Config{
			Cluster:   infra.Cluster{Name: tf.Text("a"), Region: tf.Text("eu-west-1")},
			Karpenter: infra.Karpenter{Version: "1.14"},
			Fargate:   &fargate.Config{SubnetIDs: tf.ListExpr("local.subnets")},
		})
		require.NoError(t, err)
		remove(parts)
		for _, stack := range []*tf.Stack{parts.Root(), parts.Module(), parts.Fragment()} {
			require.Error(t, stack.WriteJSON(io.Discard), name)
		}
		assert.NotEmpty(t, parts.Controller.Permissions().Statements, name)
		_, err = parts.ChartValues()
		assert.Equal(t, name == "the scope" || name == "the controller's role", err != nil, name)
	}
	assert.NotPanics(t, func() { (*sqs.Interruption)(nil).AddTo(tf.NewStack()) },
		"sqs.New returns nil for a queue that is turned off")
}
