package infra_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// AWS's limits are repeated here, so that the tests catch an error in genhcl's own constants.
var (
	validNames = []struct {
		kind, attribute string
		pattern         *regexp.Regexp
	}{
		{"aws_iam_role", "name", regexp.MustCompile(`^[\w+=,.@-]{1,64}$`)},
		{"aws_iam_policy", "name", regexp.MustCompile(`^[\w+=,.@-]{1,128}$`)},
		{"aws_iam_instance_profile", "name", regexp.MustCompile(`^[\w+=,.@-]{1,128}$`)},
		{"aws_sqs_queue", "name", regexp.MustCompile(`^[\w-]{1,80}$`)},
		{"aws_cloudwatch_event_rule", "name", regexp.MustCompile(`^[\w.-]{1,64}$`)},
		{"aws_eks_fargate_profile", "fargate_profile_name", regexp.MustCompile(`^karpenter-[\w-]{1,90}$`)},
	}
	maxPolicySize = map[string]int{
		"aws_iam_role": 2048, "aws_iam_policy": 6144, "aws_iam_role_policy": 10240,
		"aws_sqs_queue_policy": 8192,
	}
)

// checkLimits checks every name and policy in the output against AWS's limits. It returns each resource's type and
// lower-case name.
func checkLimits(t require.TestingT, config infra.Config) []string {
	resources := resourcesOf(t, config)
	var names []string
	for _, valid := range validNames {
		found := resources.Texts(valid.kind+".", valid.attribute)
		require.NotEmpty(t, found, valid.kind)
		for _, name := range found {
			require.Regexp(t, valid.pattern, name)
			name = valid.kind + " " + strings.ToLower(name)
			require.NotContains(t, names, name)
			names = append(names, name)
		}
	}
	for kind, attribute := range testkit.PolicyAttributes {
		for _, policy := range resources.Texts(kind+".", attribute) {
			testkit.ParsePolicy(t, policy)
			require.LessOrEqual(t, len(policy), maxPolicySize[kind], policy)
		}
	}
	return names
}

func requireNoSharedName(t require.TestingT, a, b testkit.Cluster, version string) {
	taken := checkLimits(t, everyPart(a, version))
	for _, name := range checkLimits(t, everyPart(b, version)) {
		require.NotContains(t, taken, name)
	}
}

func anyCluster(t *rapid.T) testkit.Cluster {
	cluster := rapid.SampledFrom(testkit.Partitions).Draw(t, "partition")
	prefix := regexp.MustCompile(`[a-z]+-\d+$`).ReplaceAllString(cluster.Region, "")
	cluster.Region = prefix + rapid.StringMatching(`(east|west|central|northeast|southeast)-[1-9]`).Draw(t, "region")
	length := rapid.IntRange(1, 100).Draw(t, "length")
	cluster.Name = rapid.StringMatching(fmt.Sprintf(`[0-9A-Za-z][A-Za-z0-9_-]{%d}`, length-1)).Draw(t, "name")
	return cluster
}

func TestAnyClusterFitsAndSharesNoName(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		a, other := anyCluster(t), anyCluster(t)
		b := a
		switch rapid.IntRange(0, 3).Draw(t, "difference") {
		case 0:
			b = other
		case 1:
			b.Partition, b.Region = other.Partition, other.Region
		case 2:
			b.Name = strings.ToUpper(a.Name)
		case 3:
			b.Name = a.Name[:len(a.Name)-1] + other.Name[:1]
		}
		if a == b {
			t.Skip("one cluster twice")
		}
		requireNoSharedName(t, a, b, rapid.SampledFrom(release.Minors()).Draw(t, "version"))
	})
}

func TestClusterNamesOfManyLengthsFit(t *testing.T) {
	for _, length := range []int{1, 10, 24, 33, 36, 71, 100} {
		cluster := testkit.Partitions[0]
		cluster.Name = strings.Repeat("n", length)
		checkLimits(t, everyPart(cluster, "1.14"))
	}
}

func TestClustersInOneAccountShareNoName(t *testing.T) {
	alpha, beta, elsewhere := prod, prod, prod
	alpha.Name, beta.Name, elsewhere.Region = "alpha", "beta", "eu-west-2"
	requireNoSharedName(t, alpha, beta, "1.14")
	requireNoSharedName(t, prod, elsewhere, "1.14")
}

func TestEveryInputAtItsLongestStillFits(t *testing.T) {
	cluster := testkit.Cluster{
		Partition: "aws-us-gov", Region: "us-gov-northeast-10", Account: prod.Account,
		Name: strings.Repeat("n", 100),
	}
	for _, minor := range release.Minors() {
		config := everyPart(cluster, minor)
		config.Cluster.OIDCIssuer = tf.Text("https://a.b/" + strings.Repeat("i", 243))
		config.Karpenter.Namespace = strings.Repeat("s", 63)
		config.Karpenter.ServiceAccount = strings.Repeat("a", 253)
		config.Nodes.Role.Path = "/" + strings.Repeat("p", 510) + "/"
		checkLimits(t, config)
	}
}

// Derived names are in users' state, so the way in which they are derived must never change.
func TestDerivedNames(t *testing.T) {
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:8] }
	cluster := prod
	cluster.Name = strings.Repeat("Ab", 50)
	config := everyPart(cluster, "1.14")
	assert.Equal(t, "karpenter-node-"+cluster.Name[:40]+"-"+hash("eu-west-1/"+cluster.Name),
		resourcesOf(t, config)["aws_iam_role.karpenter_node"].Text("name"))

	config.Name = tf.Text("short")
	assert.Equal(t, "karpenter-node-short-"+hash("eu-west-1/short"),
		resourcesOf(t, config)["aws_iam_role.karpenter_node"].Text("name"))
}
