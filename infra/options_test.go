package infra_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

func policyARNs(count int) []tf.String {
	arns := make([]tf.String, count)
	for i := range arns {
		arns[i] = tf.Text(fmt.Sprintf("arn:aws:iam::%s:policy/P%d", prod.Account, i))
	}
	return arns
}

func TestAnAttachmentsAddressDependsOnlyOnItsPolicy(t *testing.T) {
	attachments := func(cni bool, arns ...tf.String) map[string]string {
		config := everyPart(prod, "1.14")
		config.Nodes.Role.PolicyARNs, config.Nodes.CNIPolicy = arns, &cni
		resources, found := resourcesOf(t, config), map[string]string{}
		for _, address := range resources.Addresses("aws_iam_role_policy_attachment.karpenter_node") {
			found[address] = resources[address].Text("policy_arn")
		}
		return found
	}
	arns := append(policyARNs(3), tf.Expr("aws_iam_policy.new.arn"))
	all := attachments(true, arns...)
	assert.Len(t, all, 8)
	slices.Reverse(arns)
	assert.Equal(t, all, attachments(true, arns...))
	assert.Subset(t, all, attachments(true, arns[2:]...))

	// A policy must be attached only once, because destroying either of two attachments would detach it.
	cni := tf.Text("arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy")
	assert.Equal(t, attachments(true), attachments(true, cni))
	assert.Equal(t, attachments(true), attachments(false, cni))
}

func TestTheQuotaOfAttachedPoliciesIsExact(t *testing.T) {
	for _, tc := range []struct {
		room int
		set  func(*infra.Config, []tf.String)
	}{
		{6, func(c *infra.Config, arns []tf.String) { c.Nodes.Role.PolicyARNs = arns }},
		{7, func(c *infra.Config, arns []tf.String) {
			c.Nodes.Role.PolicyARNs, c.Nodes.SSMPolicy = arns, new(false)
		}},
		{16, func(c *infra.Config, arns []tf.String) {
			c.Nodes.Role.PolicyARNs, c.IAM.MaxAttachedPolicies = arns, 20
		}},
		{9, func(c *infra.Config, arns []tf.String) { c.Fargate.Role.PolicyARNs = arns }},
		{7, func(c *infra.Config, arns []tf.String) { c.Controller.Role.PolicyARNs = arns }},
		{6, func(c *infra.Config, arns []tf.String) {
			c.Controller.Role.PolicyARNs, c.Controller.Statements = arns, padding(1)
		}},
		{10, func(c *infra.Config, arns []tf.String) {
			c.Controller.Role.PolicyARNs, c.Controller.Policy = arns, iam.Inline
		}},
	} {
		config := everyPart(prod, "1.14")
		tc.set(&config, policyARNs(tc.room))
		render(t, config)
		tc.set(&config, policyARNs(tc.room+1))
		_, err := infra.New(config)
		assert.ErrorContains(t, err, "iam.maxAttachedPolicies")
	}
}

// padding returns one statement whose size is a constant plus length.
func padding(length int) []iam.Statement {
	bucket := "arn:aws:s3:::" + strings.Repeat("a", length)
	return []iam.Statement{{Action: []string{"s3:GetObject"}, Resource: tf.TextList(bucket)}}
}

func TestTheSizeLimitForExtraStatementsIsExact(t *testing.T) {
	for form, tc := range map[iam.PolicyForm]struct {
		counted string
		limit   int
	}{iam.Managed: {"aws_iam_policy.karpenter_controller_extra", 6144}, iam.Inline: {"aws_iam_role_policy.", 10240}} {
		config := everyPart(prod, "1.14")
		config.Controller.Policy, config.Controller.Statements = form, padding(1)
		size := len(strings.Join(resourcesOf(t, config).Texts(tc.counted, "policy"), ""))

		config.Controller.Statements = padding(1 + tc.limit - size)
		render(t, config)
		config.Controller.Statements = padding(2 + tc.limit - size)
		_, err := infra.New(config)
		assert.ErrorContains(t, err, fmt.Sprint(tc.limit+1, " characters"), form)
	}
}

func TestOptionsWorkInEveryPartitionAndRelease(t *testing.T) {
	for _, cluster := range testkit.Partitions {
		for _, minor := range release.Minors() {
			key := tf.Text(fmt.Sprintf("arn:%s:kms:%s:%s:key/a", cluster.Partition, cluster.Region, cluster.Account))
			config := everyPart(cluster, minor)
			config.Cluster.IPFamily = "ipv6"
			config.Controller.Policy, config.Controller.ManageInstanceProfiles = iam.Inline, new(false)
			config.Queue.KMSKeyARN, config.Nodes.EBSKMSKeyARNs, config.Nodes.CreateSpotRole = key, tf.ListOf(key), true

			output := string(render(t, config))
			inPartition := strings.Count(output, "arn:"+cluster.Partition+":")
			require.Equal(t, strings.Count(output, "arn:"), inPartition, cluster.Region)
			require.NotRegexp(t, `iam:(Create|Delete|Tag|AddRoleTo|RemoveRoleFrom)InstanceProfile`, output, minor)
			// In a KMS condition, a service's name ends in amazonaws.com even in China.
			require.Contains(t, output, `\"ec2.`+cluster.Region+`.amazonaws.com\"`)
			require.Contains(t, output, `\"sqs.`+cluster.Region+`.amazonaws.com\"`)
		}
	}
}

func TestTheSizeLimitsOfTrustAndQueuePoliciesAreExact(t *testing.T) {
	statements := func(action string, length int) []iam.Statement {
		principal := iam.Principal{AWS: tf.TextList(prod.Account)}
		return []iam.Statement{{Sid: strings.Repeat("a", length), Principal: principal, Action: []string{action}}}
	}
	for address, tc := range map[string]struct {
		limit int
		pad   func(*infra.Config, int)
	}{
		"aws_iam_role.karpenter_node": {2048, func(c *infra.Config, n int) {
			c.Nodes.Role.TrustStatements = statements("sts:AssumeRole", n)
		}},
		"aws_iam_role.karpenter_fargate": {2048, func(c *infra.Config, n int) {
			c.Fargate.Role.TrustStatements = statements("sts:AssumeRole", n)
		}},
		"aws_sqs_queue_policy.karpenter_interruption": {8192, func(c *infra.Config, n int) {
			c.Queue.Statements = statements("sqs:GetQueueUrl", n)
		}},
	} {
		config := everyPart(prod, "1.14")
		tc.pad(&config, 1)
		kind, _, _ := strings.Cut(address, ".")
		room := tc.limit - len(resourcesOf(t, config)[address].Text(testkit.PolicyAttributes[kind]))

		tc.pad(&config, 1+room)
		render(t, config)
		tc.pad(&config, 2+room)
		_, err := infra.New(config)
		require.ErrorContains(t, err, fmt.Sprint(tc.limit+1, " characters"), address)
	}

	config := everyPart(prod, "1.14")
	config.Queue.Statements = slices.Repeat(statements("sqs:GetQueueUrl", 0), 17)
	render(t, config)
	config.Queue.Statements = slices.Repeat(statements("sqs:GetQueueUrl", 0), 18)
	_, err := infra.New(config)
	assert.ErrorContains(t, err, "21 statements")
}

// This is a separate test because testkit.ParsePolicy cannot require a Sid: a user's statement may have none.
func TestEveryGeneratedStatementHasASid(t *testing.T) {
	for _, minor := range release.Minors() {
		config := everyPart(prod, minor)
		config.Cluster.IPFamily = "ipv6"
		resources := resourcesOf(t, config)
		for kind := range testkit.PolicyAttributes {
			require.NotEmpty(t, resources.Addresses(kind+"."))
			for _, address := range resources.Addresses(kind + ".") {
				assert.NotContains(t, resources.Policy(t, address).Sids(), "", address)
			}
		}
	}
}

func TestOnlyANewClusterReplacesTheOIDCProvider(t *testing.T) {
	for source, guarded := range map[string]bool{
		"data.aws_eks_cluster.a.identity[0].oidc[0].issuer": true,
		"var.issuer": true, "local.issuer": true, "module.eks.issuer": true,
		"aws_eks_cluster.a.identity[0].oidc[0].issuer": false,
	} {
		config := everyPart(prod, "1.14")
		config.Cluster.OIDCIssuer, config.Cluster.CreateOIDCProvider = tf.Expr(source), true
		parts, err := infra.New(config)
		require.NoError(t, err)
		require.Equal(t, guarded, len(parts.Controller.OIDCProvider.Lifecycle.IgnoreChanges) > 0, source)
	}
}

func TestTheQueueAndTheInstanceProfileCanHaveTheirOwnSettings(t *testing.T) {
	tags := func(key string) tf.Map { return tf.TextMap(map[string]string{key: "x"}) }
	config := everyPart(prod, "1.14")
	config.Tags, config.Queue.Tags = tags("all"), tags("queue")
	config.Nodes.Role.Tags, config.Nodes.Role.Path = tags("role"), "/roles/"
	const queue, profile = "aws_sqs_queue.karpenter_interruption", "aws_iam_instance_profile.karpenter_node"
	resources := resourcesOf(t, config)
	assert.Equal(t, map[string]any{"all": "x", "queue": "x"}, resources[queue]["tags"])
	assert.Equal(t, map[string]any{"all": "x", "role": "x"}, resources[profile]["tags"])
	assert.Equal(t, "/roles/", resources[profile]["path"])

	config.Nodes.InstanceProfile.Path, config.Nodes.InstanceProfile.Tags = "/", tags("profile")
	resources = resourcesOf(t, config)
	assert.Equal(t, map[string]any{"all": "x", "profile": "x"}, resources[profile]["tags"])
	assert.Equal(t, "/", resources[profile]["path"])
}

func TestAnIsolatedClusterIsWarnedOfTheReleasesThatCallIAM(t *testing.T) {
	for version, warned := range map[string]bool{
		"1.6.8": false, "1.7.0": true, "1.7": true,
		"1.8.2": true, "1.8.3": false, "1.8": false,
	} {
		for _, isolated := range []bool{true, false} {
			config := everyPart(prod, version)
			config.Cluster.Isolated = isolated
			parts, err := infra.New(config)
			require.NoError(t, err)
			assert.Equal(t, warned && isolated, strings.Contains(fmt.Sprint(parts.Warnings()), "calls IAM"), version)
		}
	}
}
