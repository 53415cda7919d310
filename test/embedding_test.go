//go:build e2e

package test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// requireMatchesCluster checks the resources applied for one cluster: they match the reference data, the controller's
// role trusts that cluster's OIDC provider, and the Fargate profile exists.
func requireMatchesCluster(t *testing.T, cloud *rig.AWS, resources testkit.Resources, region, name string) {
	t.Helper()
	testkit.AssertMatchesReference(t, "1.14",
		testkit.Cluster{Partition: "aws", Region: region, Account: rig.Account, Name: name}, resources)
	var principal struct{ Federated string }
	require.NoError(t,
		json.Unmarshal(resources.Policy(t, "aws_iam_role.karpenter_controller").Statement[0].Principal, &principal))
	assert.Contains(t, rig.XMLValues("Arn", cloud.IAM("ListOpenIDConnectProviders")), principal.Federated)
	assert.Contains(t, cloud.Call("eks", region, "/clusters/"+name, "", nil),
		strings.SplitN(principal.Federated, "/", 2)[1])
	assert.Contains(t, cloud.Inventory(region, name)["Fargate profiles"],
		resources["aws_eks_fargate_profile.karpenter_fargate"].Text("fargate_profile_name"))
}

// withDefaultPrefix returns the resources whose labels start with prefix, renamed to the default prefix karpenter. It
// leaves out the attachments of the user's own policies.
func withDefaultPrefix(prefix string, all testkit.Resources) testkit.Resources {
	resources := testkit.Resources{}
	for address, attributes := range all {
		if kind, purpose, ok := strings.Cut(address, "."+prefix+"_"); ok && !strings.Contains(purpose, "_extra_") {
			resources[kind+".karpenter_"+purpose] = attributes
		}
	}
	return resources
}

func requireNothingPlanned(t *testing.T, plan *tfjson.Plan) {
	t.Helper()
	require.NotEmpty(t, plan.ResourceChanges)
	for _, change := range plan.ResourceChanges {
		require.Equal(t, change.Change.Before, change.Change.After, change.Address)
		require.True(t, change.Change.Actions.NoOp(), change.Address)
	}
}

func TestAProgramInAnotherModuleMakesTwoClustersInOneStack(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	program := t.TempDir()
	require.NoError(t, os.CopyFS(program, os.DirFS("../examples/library")))
	rig.WriteFile(t, filepath.Join(program, "go.sum"), rig.ReadFile(t, "../go.sum"))
	const module = "github.com/genhcl/genhcl"
	// The program requires the same modules as genhcl, so nothing is downloaded.
	requirements := strings.Replace(string(rig.ReadFile(t, "../go.mod")), module, "example.com/platform", 1)
	rig.WriteFile(t, filepath.Join(program, "go.mod"),
		fmt.Appendf([]byte(requirements), "require %s v0.0.0\nreplace %[1]s => %q\n", module, testkit.Root(t)))
	goCommand := func(args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Stderr, cmd.Env = program, t.Output(), append(os.Environ(), "GOWORK=off")
		printed, err := cmd.Output()
		require.NoError(t, err)
		return printed
	}

	r := rig.NewRoot(t, "terraform", cloud)
	goCommand("run", ".", "-out", r.Dir)
	assert.NotRegexp(t, "k8s.io|cobra|aws-sdk", string(goCommand("list", "-deps", ".")))
	r.Initialize()
	r.MustApply()

	goCommand("run", ".", "-out", r.Dir, "-format", "hcl")
	r.RequireFormatted()
	plan := r.MustPlan()
	requireNothingPlanned(t, plan)
	for site, region := range map[string]string{"east": "us-east-1", "west": "us-west-2"} {
		resources := withDefaultPrefix("karpenter_"+site, planned(plan, ""))
		requireMatchesCluster(t, cloud, resources, region, "shop")
		queue := resources["aws_sqs_queue.karpenter_interruption"]
		assert.Contains(t, cloud.Inventory(region, "shop")["queues"], queue.Text("name"))
		assert.InDelta(t, 600, queue["message_retention_seconds"], 0)
	}
}

// copyExample copies the root module of an example, and returns its config.
func copyExample(r *rig.Root, name string) string {
	rig.WriteFile(r.T, filepath.Join(r.Dir, "main.tf"),
		rig.ReadFile(r.T, filepath.Join("../examples", name, "main.tf")))
	return string(rig.ReadFile(r.T, filepath.Join("../examples", name, "genhcl.yaml")))
}

// editFile replaces text in the root's main.tf.
func editFile(r *rig.Root, old, replacement string) {
	path := filepath.Join(r.Dir, "main.tf")
	content := string(rig.ReadFile(r.T, path))
	require.Contains(r.T, content, old)
	rig.WriteFile(r.T, path, []byte(strings.Replace(content, old, replacement, 1)))
}

func TestTheModuleExampleAppliesWithItsClusters(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	r := rig.NewRoot(t, "terraform", cloud)
	config := copyExample(r, "module")
	r.Genhcl(config, "-o", filepath.Join(r.Dir, "karpenter"))
	r.RequireFormatted()
	r.Initialize()
	r.MustApply()

	r.Genhcl(config, "-o", filepath.Join(r.Dir, "karpenter"), "--format", "json")
	plan := r.MustPlan()
	requireNothingPlanned(t, plan)
	for _, name := range []string{"blue", "green"} {
		resources := planned(plan, `module.karpenter["`+name+`"]`)
		requireMatchesCluster(t, cloud, withDefaultPrefix("karpenter", resources), "eu-west-1", name)
		assert.Equal(t, map[string]any{"Cluster": name}, resources["aws_iam_role.karpenter_node"]["tags"])
		assert.Contains(t, resources.Texts("aws_iam_role_policy_attachment.karpenter_node_", "policy_arn"),
			planned(plan, "")["aws_iam_policy.nodes"].Text("arn"))
	}

	// The module depends on a resource with a pending change, so its lookups wait until apply. The two ARN inputs are
	// removed, so every value that comes from a lookup is unknown.
	editFile(r, "  count             = 2\n", "  count = 2\n  tags = { Pending = true }\n")
	editFile(r, "  cluster_arn        = each.value.arn\n", "")
	editFile(r, "  oidc_provider_arn  = aws_iam_openid_connect_provider.this[each.key].arn\n", "")
	plan = r.MustPlan()
	assert.Len(t, rig.Addresses(plan, tfjson.Actions.Read), 4)
	assert.Contains(t, rig.Addresses(plan, tfjson.Actions.Update),
		`module.karpenter["blue"].aws_iam_role.karpenter_controller`)
	assert.Empty(t, rig.Addresses(plan,
		func(actions tfjson.Actions) bool { return actions.Replace() || actions.Delete() || actions.Create() }))
}

func TestTheFragmentExampleAppliesWithItsCluster(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	r := rig.NewRoot(t, "terraform", cloud)
	config := copyExample(r, "fragment")
	r.Genhcl(config, "-o", r.Dir)
	r.RequireFormatted()
	r.Initialize()
	r.MustApply()

	// Generate the same config in the other format, with the policies in reverse order.
	const made = "      - {expr: aws_iam_policy.nodes.arn}\n"
	require.Contains(t, config, made)
	config = strings.Replace(strings.Replace(config, made, "", 1), "tags:", made+"tags:", 1)
	r.Genhcl(config, "-o", r.Dir, "--format", "json")
	// Add a second fragment for a cluster in another region. It uses the user's provider alias.
	rig.WriteFile(t, filepath.Join(r.Dir, "west.tf"),
		[]byte("provider \"aws\" {\n  alias  = \"west\"\n  region = \"us-west-2\"\n}\n"))
	cloud.CreateCluster("us-west-2", "shop")
	r.Genhcl(`{cluster: {name: shop, region: us-west-2}, karpenter: {version: 1.14},
		terraform: {kind: fragment, prefix: second, provider: {alias: west}}}`, "-o", r.Dir)

	plan := r.MustPlan()
	for _, change := range plan.ResourceChanges {
		isSecondPrefixGuard := at(change.Change.After, "input") == "second"
		isSecond := strings.HasPrefix(change.Name, "second_") || isSecondPrefixGuard
		assert.Equal(t, !isSecond, change.Change.Actions.NoOp(), change.Address)
	}
	resources := planned(plan, "")
	requireMatchesCluster(t, cloud, withDefaultPrefix("karpenter", resources), "eu-west-1", "shop")
	assert.Equal(t, map[string]any{"Team": "platform"}, resources["aws_sqs_queue.karpenter_interruption"]["tags"])
	assert.Equal(t, "us-west-2", resources["aws_cloudwatch_event_target.second_spot"].Text("region"))
	assert.Equal(t, resources["aws_sqs_queue.karpenter_interruption"].Text("name"),
		plan.OutputChanges["karpenter_queue_name"].After)
	assert.Contains(t, plan.OutputChanges, "second_queue_name")

	// The plan fails if the config's region differs from the provider's.
	r.Genhcl(strings.Replace(config, "{expr: var.region}", "eu-west-2", 1), "-o", r.Dir)
	r.RequirePlanFails("does not agree with its name and region")
}
