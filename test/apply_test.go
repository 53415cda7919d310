//go:build e2e

package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

func TestTheSampleAppliesAndIsDestroyed(t *testing.T) {
	t.Parallel()
	cloud := newFakeAWS(t)
	cloud.createCluster("eu-west-1", "demo")
	sample := string(readFile(t, testkit.Sample(t)))
	r := newRoot(t, "terraform", cloud)
	r.generate(sample, "json")
	r.init()
	r.apply()
	r.requireNoChanges()

	for kind, listing := range cloud.inventory("eu-west-1", "demo") {
		assert.Contains(t, listing, "karpenter-", kind)
	}
	outputs := r.outputs()
	assert.Equal(t, []string{
		"aws_auth_roles", "controller_role_arn", "fargate_role_arn", "instance_profile_name",
		"node_role_arn", "node_role_name", "queue_arn", "queue_name", "queue_url",
	}, slices.Sorted(maps.Keys(outputs)))

	// The ARNs that genhcl wrote into the policies are the ARNs of the real resources, and the policies are attached.
	r.generate(sample, "hcl")
	plan := r.plan()
	assert.Len(t, addresses(plan, tfjson.Actions.NoOp), len(plan.ResourceChanges), "a change of format changes nothing")
	resources := planned(plan, "")
	testkit.AssertMatchesReference(t, "1.14",
		testkit.Cluster{Partition: "aws", Region: "eu-west-1", Account: account, Name: "demo"}, resources)
	controller := strings.Join(resources.Texts("aws_iam_policy.", "policy"), "")
	assert.Contains(t, controller, outputs["node_role_arn"])
	assert.Contains(t, controller, outputs["queue_arn"])
	assert.Contains(t, outputs["aws_auth_roles"], outputs["node_role_arn"])
	assert.Contains(t, outputs["aws_auth_roles"], outputs["fargate_role_arn"])
	senders := resources.Policy(t,
		"aws_sqs_queue_policy.karpenter_interruption").Statement[0].Condition["ArnEquals"]["aws:SourceArn"]
	assert.ElementsMatch(t, resources.Texts("aws_cloudwatch_event_rule.", "arn"), senders)
	for role, want := range map[string][]string{
		"controller": resources.Texts("aws_iam_policy.", "arn"),
		"node":       resources.Texts("aws_iam_role_policy_attachment.karpenter_node_", "policy_arn"),
		"fargate":    {"arn:aws:iam::aws:policy/AmazonEKSFargatePodExecutionRolePolicy"},
	} {
		attached := cloud.iam("ListAttachedRolePolicies", "RoleName",
			resources["aws_iam_role.karpenter_"+role].Text("name"))
		assert.ElementsMatch(t, want, xmlValues("PolicyArn", attached), role)
	}

	for _, rule := range resources.Texts("aws_cloudwatch_event_rule.", "name") {
		assert.Contains(t, cloud.action("events", "eu-west-1", "AWSEvents.ListTargetsByRule", `{"Rule": "`+rule+`"}`),
			outputs["queue_arn"])
	}

	assert.ElementsMatch(t,
		[]string{"aws_cloudwatch_event_rule.karpenter_spot", "aws_cloudwatch_event_target.karpenter_spot"},
		addresses(r.plan(tfexec.Replace("aws_cloudwatch_event_rule.karpenter_spot")), tfjson.Actions.Replace))

	require.NoError(t, r.Destroy(t.Context()))
	for kind, listing := range cloud.inventory("eu-west-1", "demo") {
		assert.NotContains(t, listing, "karpenter-", kind)
	}
}

func TestAnotherAccountIsRefused(t *testing.T) {
	t.Parallel()
	r := newRoot(t, "terraform", newFakeAWS(t))
	r.generate(strings.ReplaceAll(string(readFile(t, testkit.Sample(t))), account, "111122223333"), "json")
	r.init()
	r.requirePlanFails("account ID not allowed")
}

func TestTheAccessEntryFollowsItsRole(t *testing.T) {
	t.Parallel()
	const entry, role = "aws_eks_access_entry.karpenter_node", "aws_iam_role.karpenter_node"
	const roleARN = "arn:aws:iam::" + account + ":role/org/nodes"
	config := func(tag string) string {
		return fmt.Sprintf(`{cluster: {name: prod, region: us-west-2}, karpenter: {version: 1.14},
			queue: {enabled: false},
			nodes: {role: {name: nodes, path: /org/}, instanceProfile: {enabled: false}}, tags: {Home: %q}}`, tag)
	}
	cloud := newFakeAWS(t)
	cloud.createCluster("us-west-2", "prod")
	r := newRoot(t, "terraform", cloud)
	r.generate(config("${HOME} %{x}"), "json")
	r.init()
	r.apply()
	r.requireNoChanges()

	requested, _ := cloud.entries.snapshot()
	require.Equal(t, []accessEntry{
		{
			ClusterName: "prod", PrincipalARN: roleARN, Type: "EC2_LINUX",
			Tags: map[string]string{"Home": "${HOME} %{x}"},
		},
	}, requested)
	assert.Equal(t, []string{"${HOME} %{x}"}, xmlValues("Value", cloud.iam("ListRoleTags", "RoleName", "nodes")))
	var rows []struct{ RoleARN string }
	require.NoError(t, json.Unmarshal([]byte(r.outputs()["aws_auth_roles"]), &rows))
	assert.Equal(t, []struct{ RoleARN string }{{"arn:aws:iam::" + account + ":role/nodes"}}, rows)

	// A tag edit updates the role and the entry in place.
	r.generate(config("edited"), "json")
	plan := r.plan()
	assert.Subset(t, addresses(plan, tfjson.Actions.Update), []string{role, entry})
	assert.Empty(t, addresses(plan, tfjson.Actions.Replace))
	r.apply()

	// Someone deletes the role and creates it again, so that only its unique ID differs.
	for _, policy := range xmlValues("PolicyArn", cloud.iam("ListAttachedRolePolicies", "RoleName", "nodes")) {
		cloud.iam("DetachRolePolicy", "RoleName", "nodes", "PolicyArn", policy)
	}
	cloud.iam("DeleteRole", "RoleName", "nodes")
	cloud.iam("CreateRole", "RoleName", "nodes", "Path", "/org/",
		"AssumeRolePolicyDocument", planned(plan, "")[role].Text("assume_role_policy"))
	r.apply()
	requested, live := cloud.entries.snapshot()
	assert.Len(t, requested, 2)
	assert.Equal(t, []string{roleARN}, live)

	require.NoError(t, r.Destroy(t.Context()))
	_, live = cloud.entries.snapshot()
	assert.Empty(t, live)
}

// A replaced role keeps its name, so Terraform does not by itself replace the resources that refer to the name.
func TestReplacingARoleKeepsItsPoliciesAndAccessEntry(t *testing.T) {
	t.Parallel()
	cloud := newFakeAWS(t)
	cloud.createCluster("us-west-2", "prod")
	r := newRoot(t, "terraform", cloud)
	const config = `{cluster: {name: prod, region: us-west-2, ipFamily: ipv6}, karpenter: {version: 1.14},
		queue: {enabled: false},
		controller: {policy: inline, role: &role {path: %s, policyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}},
		nodes: {role: *role},
		 fargate: {role: *role, subnetIds: [subnet-0a]}}`
	r.generate(fmt.Sprintf(config, "/"), "json")
	r.init()
	r.apply()

	r.generate(fmt.Sprintf(config, "/moved/"), "json")
	require.NoError(t, r.Apply(t.Context(), tfexec.Replace("terraform_data.karpenter_applied")))
	r.requireNoChanges()

	require.NoError(t, r.Apply(t.Context(), tfexec.Replace("aws_iam_role.karpenter_node")))
	r.requireNoChanges()
	requested, _ := cloud.entries.snapshot()
	assert.Len(t, requested, 3, "the access entry is created again each time")
}

func TestTheOIDCProviderIsNeverReplacedByALookup(t *testing.T) {
	t.Parallel()
	const provider = "aws_iam_openid_connect_provider.karpenter_cluster"
	config := func(issuer string) string {
		return fmt.Sprintf(`{cluster: {name: prod, region: us-west-2, createOidcProvider: true, oidcIssuer: %s},
			karpenter: {version: 1.14}, queue: {enabled: false}, nodes: {access: none}}`, issuer)
	}
	cloud := newFakeAWS(t)
	issuer := strings.TrimPrefix(cloud.createCluster("us-west-2", "prod"), "https://")
	r := newRoot(t, "terraform", cloud)

	// The OIDC provider in the state belongs to an earlier cluster with the same name.
	r.generate(config("oidc.example.com/id/EARLIER"), "json")
	r.init()
	r.apply()
	r.generate(config("null"), "json")
	r.requirePlanFails("-replace=" + provider)

	require.NoError(t, r.Apply(t.Context(), tfexec.Replace(provider)))
	arns := xmlValues("Arn", cloud.iam("ListOpenIDConnectProviders"))
	require.Equal(t, []string{"arn:aws:iam::" + account + ":oidc-provider/" + issuer}, arns)
	plan := r.plan()
	assert.Len(t, addresses(plan, tfjson.Actions.NoOp), len(plan.ResourceChanges))
	trust := planned(plan, "").Policy(t, "aws_iam_role.karpenter_controller").Statement[0]
	assert.JSONEq(t, `{"Federated": "`+arns[0]+`"}`, string(trust.Principal))
	assert.Equal(t, testkit.Strings{"system:serviceaccount:kube-system:karpenter"},
		trust.Condition["StringEquals"][issuer+":sub"])

	// A pending change in a dependency defers the lookups until apply.
	r.deferClusterLookup()
	plan = r.plan()
	require.NotEmpty(t, addresses(plan, tfjson.Actions.Read))
	assert.Empty(t, addresses(plan, tfjson.Actions.Replace))
}
