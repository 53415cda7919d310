package audit_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/sqs"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

var home = testkit.Cluster{Partition: "aws", Region: "eu-west-1", Account: "111122223333", Name: "prod"}

func grantsOf(t *testing.T, cluster testkit.Cluster, minor string) []testkit.Grant {
	return cluster.Facts(t, minor, "/nodes", "events").Grants
}

func targetOf(t require.TestingT, cluster testkit.Cluster, minor, nodeRole, queue string) audit.Target {
	config := infra.Config{Cluster: infra.Cluster{ARN: tf.Text(cluster.ARN())}, Karpenter: infra.Karpenter{Version: minor}}
	if nodeRole != "" {
		config.Queue, config.Nodes.Role = sqs.Config{Name: tf.Text(queue)}, iam.RoleConfig{Name: tf.Text(nodeRole)}
	}
	parts, err := infra.New(config)
	require.NoError(t, err)
	target, err := audit.NewTarget(config, parts, "")
	require.NoError(t, err)
	return target
}

func run(target audit.Target, contents ...string) (*audit.Report, error) {
	var files []audit.File
	for _, content := range contents {
		files = append(files, audit.File{Name: "file", Content: []byte(content)})
	}
	subject, err := audit.Read(files, target)
	if err != nil {
		return nil, err
	}
	return audit.Hold(subject, target)
}

func hold(t *testing.T, cluster testkit.Cluster, minor string, policies ...string) *audit.Report {
	report, err := run(targetOf(t, cluster, minor, "nodes", "events"), policies...)
	require.NoError(t, err)
	return report
}

func keysOf(t *testing.T, findings ...[]audit.Finding) []string {
	encoded, err := json.Marshal(slices.Concat(findings...))
	require.NoError(t, err)
	var grants []testkit.Grant
	require.NoError(t, json.Unmarshal(encoded, &grants))
	return testkit.Keys(grants)
}

const clean = "0 missing, 0 undecided, 0 broader than needed, 0 unneeded"

func TestEachMinorsOwnPolicyIsClean(t *testing.T) {
	for _, minor := range testkit.ReferenceMinors(t) {
		for _, cluster := range testkit.Partitions {
			report := hold(t, cluster, minor, testkit.PolicyOf(t, grantsOf(t, cluster, minor)))
			assert.Equal(t, clean, report.Tally(), "%s in %s", minor, cluster.Partition)
		}
	}
}

func TestEveryPairOfMinorsAgreesWithTheReference(t *testing.T) {
	t.Parallel()
	grants, gaps := map[string][]testkit.Grant{}, 0
	for _, minor := range testkit.ReferenceMinors(t) {
		grants[minor] = grantsOf(t, home, minor)
	}
	seen := map[string]bool{}
	for from, held := range grants {
		document := testkit.PolicyOf(t, held)
		if seen[document] { // many minors share a policy
			continue
		}
		seen[document] = true
		for to, needed := range grants {
			report := hold(t, home, to, document)
			require.Equal(t, testkit.Keys(testkit.Uncovered(needed, held)), keysOf(t, report.Missing), "the policy of %s for %s", from, to)
			require.Equal(t, testkit.Keys(testkit.Uncovered(held, needed)), keysOf(t, report.Broader, report.Unneeded), "the policy of %s for %s", from, to)
			require.Empty(t, report.Undecided)
			if report.Passed {
				continue
			}
			gaps++
			fix, err := json.Marshal(report.Fix)
			require.NoError(t, err)
			require.Equal(t, keysOf(t, report.Missing), testkit.Keys(testkit.ParsePolicy(t, string(fix)).Grants(t)))
		}
	}
	assert.Greater(t, gaps, len(seen)*len(grants)/2)
}

func TestDroppingAnyGrantThatNoOtherCoversIsCaught(t *testing.T) {
	t.Parallel()
	seen, caught := map[string]bool{}, 0
	for _, minor := range testkit.ReferenceMinors(t) {
		grants := grantsOf(t, home, minor)
		whole := testkit.PolicyOf(t, grants)
		for i := 0; i < len(grants) && !seen[whole]; i++ {
			rest := slices.Delete(slices.Clone(grants), i, i+1)
			want := testkit.Uncovered(grants[i:i+1], rest)
			caught += len(want)
			require.Equal(t, testkit.Keys(want), keysOf(t, hold(t, home, minor, testkit.PolicyOf(t, rest)).Missing), "%s without %v", minor, grants[i])
		}
		seen[whole] = true
	}
	assert.Greater(t, caught, 500)
}
