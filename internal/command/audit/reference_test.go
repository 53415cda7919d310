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
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

var prod = testkit.Cluster{Partition: "aws", Region: "eu-west-1", Account: "111122223333", Name: "prod"}

func grantsOf(t *testing.T, cluster testkit.Cluster, minor string) []testkit.Grant {
	return cluster.Facts(t, minor, "/nodes", "events").Grants
}

func targetOf(t require.TestingT, cluster testkit.Cluster, minor, nodeRole, queue string) audit.Target {
	config := infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text(cluster.ARN())},
		Karpenter: infra.Karpenter{Version: minor},
	}
	if nodeRole != "" {
		config.Queue, config.Nodes.Role = sqs.Config{Name: tf.Text(queue)}, iam.RoleConfig{Name: tf.Text(nodeRole)}
	}
	parts, err := infra.New(config)
	require.NoError(t, err)
	target, err := audit.NewTarget(config, parts)
	require.NoError(t, err)
	return target
}

func auditFiles(target audit.Target, contents ...string) (*audit.Report, error) {
	var files []audit.File
	for _, content := range contents {
		files = append(files, audit.File{Name: "file", Content: []byte(content)})
	}
	role, err := audit.ReadFiles(files, target)
	if err != nil {
		return nil, err
	}
	return audit.Run(role, target)
}

func mustAudit(t *testing.T, cluster testkit.Cluster, minor string, policies ...string) *audit.Report {
	report, err := auditFiles(targetOf(t, cluster, minor, "nodes", "events"), policies...)
	require.NoError(t, err)
	return report
}

func readRole(t *testing.T, policy string) audit.RolePolicies {
	role, err := audit.ReadFiles([]audit.File{{Name: "file", Content: []byte(policy)}}, audit.Target{})
	require.NoError(t, err)
	return role
}

// keysOf returns the findings in the form of [testkit.Keys], so that they can be compared with reference grants.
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
			report := mustAudit(t, cluster, minor, testkit.PolicyOf(t, grantsOf(t, cluster, minor)))
			assert.Equal(t, clean, report.Summary(), "%s in %s", minor, cluster.Partition)
		}
	}
}

func TestEveryPairOfMinorsAgreesWithTheReference(t *testing.T) {
	t.Parallel()
	// Many minors share a policy, so the expected findings are computed once for each pair of policies.
	grantsByPolicy, targetsByPolicy := map[string][]testkit.Grant{}, map[string][]audit.Target{}
	minorByPolicy := map[string]string{}
	minors := testkit.ReferenceMinors(t)
	for _, minor := range minors {
		grants := grantsOf(t, prod, minor)
		policy := testkit.PolicyOf(t, grants)
		grantsByPolicy[policy], minorByPolicy[policy] = grants, minor
		targetsByPolicy[policy] = append(targetsByPolicy[policy], targetOf(t, prod, minor, "nodes", "events"))
	}
	failed := 0
	for rolePolicy, granted := range grantsByPolicy {
		role, roleMinor := readRole(t, rolePolicy), minorByPolicy[rolePolicy]
		for neededPolicy, needed := range grantsByPolicy {
			missing := testkit.Keys(testkit.Uncovered(needed, granted))
			extra := testkit.Keys(testkit.Uncovered(granted, needed))
			for _, target := range targetsByPolicy[neededPolicy] {
				report, err := audit.Run(role, target)
				require.NoError(t, err)
				pair := "the policy of " + roleMinor + " for " + report.Karpenter
				require.Equal(t, missing, keysOf(t, report.Missing), pair)
				require.Equal(t, extra, keysOf(t, report.Broader, report.Unneeded), pair)
				require.Empty(t, report.Undecided, pair)
				if report.Passed {
					continue
				}
				failed++
				fix, err := json.Marshal(report.Fix)
				require.NoError(t, err)
				require.Equal(t, missing, testkit.Keys(testkit.ParsePolicy(t, string(fix)).Grants(t)), pair)
			}
		}
	}
	assert.Greater(t, failed, len(grantsByPolicy)*len(minors)/2)
}

func TestARemovedGrantIsMissingUnlessAnotherCoversIt(t *testing.T) {
	t.Parallel()
	seen, missing := map[string]bool{}, 0
	for _, minor := range testkit.ReferenceMinors(t) {
		grants := grantsOf(t, prod, minor)
		policy := testkit.PolicyOf(t, grants)
		if seen[policy] {
			continue
		}
		seen[policy] = true
		target, complete := targetOf(t, prod, minor, "nodes", "events"), readRole(t, policy)
		require.Len(t, complete.Statements, len(grants))
		for i := range grants {
			want := testkit.Uncovered(grants[i:i+1], slices.Concat(grants[:i], grants[i+1:]))
			missing += len(want)
			role := audit.RolePolicies{Statements: slices.Concat(complete.Statements[:i], complete.Statements[i+1:])}
			report, err := audit.FindMissing(role, target, new(policyeval.Budget))
			require.NoError(t, err)
			require.Equal(t, testkit.Keys(want), keysOf(t, report.Missing), "%s without %v", minor, grants[i])
		}
	}
	assert.Greater(t, missing, 500)
}
