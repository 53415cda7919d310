package doctor

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/aws/account"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/testkit"
)

func parse[T any](t *testing.T, text string) (parsed T) {
	require.NoError(t, yaml.Unmarshal([]byte(text), &parsed))
	return parsed
}

func TestTheManualListsEveryCheck(t *testing.T) {
	var table strings.Builder
	table.WriteString("\n| Check | Fails if |\n| --- | --- |\n")
	for _, c := range checks {
		fmt.Fprintf(&table, "| `%s` | %s |\n", c.name, c.failsIf)
	}
	testkit.GoldenPage(t, "docs/reference/doctor-checks.md", "golden", "Doctor's checks", table.String())
}

func TestTextPrintsEachFindingOnce(t *testing.T) {
	report := Report{[]Result{
		{Cluster: "dev", Name: "a", Status: Unknown, Message: "denied", Fix: "Allow it."},
		{Cluster: "dev", Name: "b", Subject: "x", Status: Unknown, Message: "denied", Fix: "Allow it."},
		{Cluster: "dev", Name: "b", Subject: "y", Status: Unknown, Message: "denied", Fix: "Allow it."},
		{Cluster: "dev", Name: "c", Status: OK, Message: "Fine."},
		{Cluster: "prod", Name: "a", Status: Fail, Message: "Broken.", Fix: "Run:\n  " + strings.Repeat("long ", 30)},
	}}
	assert.Equal(t, "FAIL prod: a\n  Broken.\n  Fix: Run:\n    "+strings.Repeat("long ", 30)+"\n\n"+
		"UNKNOWN dev: a, b\n  denied\n  Fix: Allow it.\n\n", report.Text())
	assert.Equal(t, "1 failed, 3 unknown, 1 ok", report.Summary())
	assert.False(t, Report{report.Checks[:4]}.Passed())
}

func TestWhenANodeClaimIsStuck(t *testing.T) {
	e := examFor(t, "1.14.1")
	e.now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	_, err := remember(e, fmt.Sprintf("instances %q", e.name), func() ([]account.Instance, error) {
		return []account.Instance{{ID: "i-1"}}, nil
	})
	require.NoError(t, err)
	const launched, joined = `{type: Launched, status: "True"}`, `{type: Registered, status: "True"}`
	for _, c := range []struct{ created, deleted, instance, conditions, want string }{
		{"11:59", "", "", `{type: Launched, status: Unknown, reason: AwaitingReconciliation}`, ""},
		{"11:57", "", "", ``, "Karpenter has not tried"},
		{"12:00", "", "", `{type: Launched, status: Unknown, reason: LaunchFailed, message: "no\nspot"}`, "no spot."},
		{"11:56", "", "i-1", launched, ""},
		{"11:54", "", "i-1", launched, "has not joined"},
		{"11:54", "", "i-1", `{type: MachineLaunched, status: "True"}`, "has not joined"},
		{"11:58", "", "i-2", launched, "was terminated"},
		{"11:46", "", "i-1", launched + "," + joined, ""},
		{"11:44", "", "i-1", launched + "," + joined + ", {type: Initialized, message: taint}", "15 minutes: taint."},
		{"01:00", "", "i-1", launched + "," + joined + `, {type: Initialized, status: "True"}`, ""},
		{"01:00", "11:01", "i-2", launched, ""},
		{"01:00", "10:59", "i-2", launched, "not drained"},
	} {
		claim := parse[liveObject](t, fmt.Sprintf(`{status: {providerID: "aws:///a/%s", conditions: [%s]}}`,
			c.instance, c.conditions))
		claim.Metadata.CreationTimestamp, _ = time.Parse("2006 15:04", "2026 "+c.created)
		claim.Metadata.DeletionTimestamp, _ = time.Parse("2006 15:04", "2026 "+c.deleted)
		message := e.stuck(claim).message
		assert.Contains(t, message, c.want, c)
		assert.Equal(t, c.want == "", message == "", "%v: %s", c, message)
	}
}

func TestTheSelectorOfAnAWSNodeTemplate(t *testing.T) {
	assert.Equal(t, "sg-1, or sg-2", describe(termsOf(map[string]string{"aws-ids": "sg-1, sg-2"})))
	assert.Equal(t, "the tag Name=a and the tag team=*, or the tag Name=b and the tag team=*",
		describe(termsOf(map[string]string{"Name": "a,b", "team": "*"})))
	terms := termsOf(map[string]string{"aws::name": "x-*", "aws::owners": "self", "team": "*"})
	assert.Equal(t, "self", terms[0].Owner)
	assert.Equal(t,
		account.Filters{{Name: "name", Values: []string{"x-*"}}, {Name: "tag-key", Values: []string{"team"}}},
		terms[0].filters("image-id", "name"))
}

func statements(t *testing.T, list string) []policyeval.Statement {
	document, err := yaml.YAMLToJSON([]byte(`{Version: "2012-10-17", Statement: [` + list + `]}`))
	require.NoError(t, err)
	parsed, err := policyeval.Parse("policy", string(document))
	require.NoError(t, err)
	return parsed
}

func TestWhichQueuePoliciesLetEventBridgeSend(t *testing.T) {
	const queue, rule = "arn:aws:sqs:eu-west-1:111122223333:q", "arn:aws:events:eu-west-1:111122223333:rule/r"
	const allow = `{Effect: Allow, Action: "sqs:SendMessage",
		Principal: {Service: [events.amazonaws.com, sqs.amazonaws.com]}`
	const deny = `, {Effect: Deny, Action: "sqs:*", Principal: "*", Resource: "*", Condition: `
	for policy, want := range map[string]Status{
		allow + `, Resource: "` + queue + `"}`:                                             OK,
		allow + `, Resource: "arn:aws:sqs:*:*:*"}`:                                         OK,
		allow + `, Resource: "` + queue + `other"}`:                                        Fail,
		allow + `, Condition: {ArnLike: {"aws:SourceArn": "arn:aws:events:*:*:rule/r*"}}}`: OK,
		allow + `, Condition: {ArnEquals: {"aws:SourceArn": "` + rule + `2"}}}`:            Fail,
		allow + `, Condition: {StringEquals: {"aws:SourceAccount": "111122223333"}}}`:      OK,
		allow + `, Condition: {StringEquals: {"aws:SourceOrgID": "o-1"}}}`:                 Unknown,
		allow + `}` + deny + `{Bool: {"aws:SecureTransport": "false"}}}`:                   OK,
		allow + `}` + deny + `{ArnNotEquals: {"aws:SourceArn": "` + rule + `2"}}}`:         Fail,
		`{Effect: Allow, Action: "sqs:*", Principal: "*"}`:                                 OK,
		`{Effect: Allow, Action: "sqs:*", Principal: {AWS: "111122223333"}}`:               Fail,
	} {
		err := allowedBy(statementsOn(statements(t, policy), queue), fromEventBridge("sqs:SendMessage", rule),
			finding{})
		assert.Equal(t, want, resultsOf("", "", err)[0].Status, policy)
	}
}

func TestANodesPolicyMayBeLimitedToSomeResources(t *testing.T) {
	const some = `{Effect: Allow, Action: "ecr:Batch*", Resource: "arn:aws:ecr:*:*:repository/a"}`
	const other = `{Effect: Allow, Action: "s3:*", Resource: "*"}`
	may := func(policy, boundary string) bool {
		policies := audit.RolePolicies{Statements: statements(t, policy)}
		if boundary != "" {
			policies.Boundary = statements(t, boundary)
		}
		return mayEverDo(policies, "ecr:BatchGetImage")
	}
	assert.True(t, may(some, ""))
	assert.True(t, may(some, some))
	assert.False(t, may(other, ""))
	assert.False(t, may(some, other))
	assert.False(t, may(some+`, {Effect: Deny, Action: "ecr:*", Resource: "*"}`, ""))
}

func TestTheDefaultRouteOfASubnet(t *testing.T) {
	tables := parse[[]account.RouteTable](t, `[
		{associations: [{subnet: a}], routes: [{destination: 0.0.0.0/0, state: blackhole}]},
		{associations: [{main: true}], routes: [{destination: 10.0.0.0/8}, {destination: 0.0.0.0/0, state: active}]},
		{associations: [{subnet: b}]}]`)
	assert.Equal(t, "blackhole", defaultRoute(tables, "a").State)
	assert.Nil(t, defaultRoute(tables, "b"))
	assert.Equal(t, "active", defaultRoute(tables, "c").State)
}

func TestTheKubernetesVersionInAnAMIsName(t *testing.T) {
	for name, want := range map[string]string{
		"amazon-eks-node-1.29-v20240807":                              "1.29",
		"amazon-eks-node-al2023-arm64-nvidia-1.34-v20260714":          "1.34",
		"bottlerocket-aws-k8s-1.33-nvidia-x86_64-v1.55.0-d93bb1b1":    "1.33",
		"Windows_Server-2022-English-Core-EKS_Optimized-1.31-2025.1":  "1.31",
		"ubuntu-eks/k8s_1.29/images/hvm-ssd/ubuntu-focal-20.04-amd64": "1.29",
		"golden-1.25-build": "",
	} {
		assert.Equal(t, want, awsclass.KubernetesOf(name), name)
	}
}
