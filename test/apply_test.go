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

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestTheSampleAppliesAndIsDestroyed(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	cloud.CreateCluster("eu-west-1", "demo")
	sample := string(rig.ReadFile(t, testkit.Sample(t)))
	r := rig.NewRoot(t, "terraform", cloud)
	r.Generate(sample, "json")
	r.Initialize()
	r.MustApply()
	r.RequireNoChanges()

	for kind, listing := range cloud.Inventory("eu-west-1", "demo") {
		assert.Contains(t, listing, "karpenter-", kind)
	}
	outputs := r.Outputs()
	assert.Equal(t, []string{
		"aws_auth_roles", "controller_role_arn", "fargate_role_arn", "instance_profile_name",
		"node_role_arn", "node_role_name", "queue_arn", "queue_name", "queue_url",
	}, slices.Sorted(maps.Keys(outputs)))

	// The ARNs that genhcl wrote into the policies are the ARNs of the real resources, and the policies are attached.
	r.Generate(sample, "hcl")
	plan := r.MustPlan()
	assert.Len(t, rig.Addresses(plan, tfjson.Actions.NoOp), len(plan.ResourceChanges),
		"a change of format changes nothing")
	resources := planned(plan, "")
	testkit.AssertMatchesReference(t, "1.14",
		testkit.Cluster{Partition: "aws", Region: "eu-west-1", Account: rig.Account, Name: "demo"}, resources)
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
		attached := cloud.IAM("ListAttachedRolePolicies", "RoleName",
			resources["aws_iam_role.karpenter_"+role].Text("name"))
		assert.ElementsMatch(t, want, rig.XMLValues("PolicyArn", attached), role)
	}

	for _, rule := range resources.Texts("aws_cloudwatch_event_rule.", "name") {
		assert.Contains(t, cloud.Action("events", "eu-west-1", "AWSEvents.ListTargetsByRule", `{"Rule": "`+rule+`"}`),
			outputs["queue_arn"])
	}

	assert.ElementsMatch(t,
		[]string{"aws_cloudwatch_event_rule.karpenter_spot", "aws_cloudwatch_event_target.karpenter_spot"},
		rig.Addresses(r.MustPlan(tfexec.Replace("aws_cloudwatch_event_rule.karpenter_spot")), tfjson.Actions.Replace))

	require.NoError(t, r.Destroy(t.Context()))
	for kind, listing := range cloud.Inventory("eu-west-1", "demo") {
		assert.NotContains(t, listing, "karpenter-", kind)
	}
}

func TestAnotherAccountIsRefused(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", rig.NewAWS(t))
	r.Generate(strings.ReplaceAll(string(rig.ReadFile(t, testkit.Sample(t))), rig.Account, "111122223333"), "json")
	r.Initialize()
	r.RequirePlanFails("account ID not allowed")
}

func TestTheAccessEntryFollowsItsRole(t *testing.T) {
	t.Parallel()
	const entry, role = "aws_eks_access_entry.karpenter_node", "aws_iam_role.karpenter_node"
	const roleARN = "arn:aws:iam::" + rig.Account + ":role/org/nodes"
	config := func(tag string) string {
		return fmt.Sprintf(`{cluster: {name: prod, region: us-west-2}, karpenter: {version: 1.14},
			queue: {enabled: false},
			nodes: {role: {name: nodes, path: /org/}, instanceProfile: {enabled: false}}, tags: {Home: %q}}`, tag)
	}
	cloud := rig.NewAWS(t)
	cloud.CreateCluster("us-west-2", "prod")
	r := rig.NewRoot(t, "terraform", cloud)
	r.Generate(config("${HOME} %{x}"), "json")
	r.Initialize()
	r.MustApply()
	r.RequireNoChanges()

	requested, _ := cloud.Entries.Snapshot()
	require.Equal(t, []rig.AccessEntry{
		{
			ClusterName: "prod", PrincipalARN: roleARN, Type: "EC2_LINUX",
			Tags: map[string]string{"Home": "${HOME} %{x}"},
		},
	}, requested)
	assert.Equal(t, []string{"${HOME} %{x}"}, rig.XMLValues("Value", cloud.IAM("ListRoleTags", "RoleName", "nodes")))
	var rows []struct{ RoleARN string }
	require.NoError(t, json.Unmarshal([]byte(r.Outputs()["aws_auth_roles"]), &rows))
	assert.Equal(t, []struct{ RoleARN string }{{"arn:aws:iam::" + rig.Account + ":role/nodes"}}, rows)

	// A tag edit updates the role and the entry in place.
	r.Generate(config("edited"), "json")
	plan := r.MustPlan()
	assert.Subset(t, rig.Addresses(plan, tfjson.Actions.Update), []string{role, entry})
	assert.Empty(t, rig.Addresses(plan, tfjson.Actions.Replace))
	r.MustApply()

	// Someone deletes the role and creates it again, so that only its unique ID differs.
	for _, policy := range rig.XMLValues("PolicyArn", cloud.IAM("ListAttachedRolePolicies", "RoleName", "nodes")) {
		cloud.IAM("DetachRolePolicy", "RoleName", "nodes", "PolicyArn", policy)
	}
	cloud.IAM("DeleteRole", "RoleName", "nodes")
	cloud.IAM("CreateRole", "RoleName", "nodes", "Path", "/org/",
		"AssumeRolePolicyDocument", planned(plan, "")[role].Text("assume_role_policy"))
	r.MustApply()
	requested, live := cloud.Entries.Snapshot()
	assert.Len(t, requested, 2)
	assert.Equal(t, []string{roleARN}, live)

	require.NoError(t, r.Destroy(t.Context()))
	_, live = cloud.Entries.Snapshot()
	assert.Empty(t, live)
}

// A replaced role keeps its name, so Terraform does not by itself replace the resources that refer to the name.
func TestReplacingARoleKeepsItsPoliciesAndAccessEntry(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	cloud.CreateCluster("us-west-2", "prod")
	r := rig.NewRoot(t, "terraform", cloud)
	const config = `{cluster: {name: prod, region: us-west-2, ipFamily: ipv6}, karpenter: {version: 1.14},
		queue: {enabled: false},
		controller: {policy: inline, role: &role {path: %s, policyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}},
		nodes: {role: *role},
		 fargate: {role: *role, subnetIds: [subnet-0a]}}`
	r.Generate(fmt.Sprintf(config, "/"), "json")
	r.Initialize()
	r.MustApply()

	r.Generate(fmt.Sprintf(config, "/moved/"), "json")
	require.NoError(t, r.Apply(t.Context(), tfexec.Replace("terraform_data.karpenter_applied")))
	r.RequireNoChanges()

	require.NoError(t, r.Apply(t.Context(), tfexec.Replace("aws_iam_role.karpenter_node")))
	r.RequireNoChanges()
	requested, _ := cloud.Entries.Snapshot()
	assert.Len(t, requested, 3, "the access entry is created again each time")
}

func TestTheOIDCProviderIsNeverReplacedByALookup(t *testing.T) {
	t.Parallel()
	const provider = "aws_iam_openid_connect_provider.karpenter_cluster"
	config := func(issuer string) string {
		return fmt.Sprintf(`{cluster: {name: prod, region: us-west-2, createOidcProvider: true, oidcIssuer: %s},
			karpenter: {version: 1.14}, queue: {enabled: false}, nodes: {access: none}}`, issuer)
	}
	cloud := rig.NewAWS(t)
	issuer := strings.TrimPrefix(cloud.CreateCluster("us-west-2", "prod"), "https://")
	r := rig.NewRoot(t, "terraform", cloud)

	// The OIDC provider in the state belongs to an earlier cluster with the same name.
	r.Generate(config("oidc.example.com/id/EARLIER"), "json")
	r.Initialize()
	r.MustApply()
	r.Generate(config("null"), "json")
	r.RequirePlanFails("-replace=" + provider)

	require.NoError(t, r.Apply(t.Context(), tfexec.Replace(provider)))
	arns := rig.XMLValues("Arn", cloud.IAM("ListOpenIDConnectProviders"))
	require.Equal(t, []string{"arn:aws:iam::" + rig.Account + ":oidc-provider/" + issuer}, arns)
	plan := r.MustPlan()
	assert.Len(t, rig.Addresses(plan, tfjson.Actions.NoOp), len(plan.ResourceChanges))
	trust := planned(plan, "").Policy(t, "aws_iam_role.karpenter_controller").Statement[0]
	assert.JSONEq(t, `{"Federated": "`+arns[0]+`"}`, string(trust.Principal))
	assert.Equal(t, testkit.Strings{"system:serviceaccount:kube-system:karpenter"},
		trust.Condition["StringEquals"][issuer+":sub"])

	// A pending change in a dependency defers the lookups until apply.
	deferClusterLookup(r)
	plan = r.MustPlan()
	require.NotEmpty(t, rig.Addresses(plan, tfjson.Actions.Read))
	assert.Empty(t, rig.Addresses(plan, tfjson.Actions.Replace))
}
