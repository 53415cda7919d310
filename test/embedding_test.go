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
)

// requireMatchesCluster checks the resources applied for one cluster: they match the reference data, the controller's
// role trusts that cluster's OIDC provider, and the Fargate profile exists.
func requireMatchesCluster(t *testing.T, cloud *fakeAWS, resources testkit.Resources, region, name string) {
	t.Helper()
	testkit.AssertMatchesReference(t, "1.14",
		testkit.Cluster{Partition: "aws", Region: region, Account: account, Name: name}, resources)
	var principal struct{ Federated string }
	require.NoError(t,
		json.Unmarshal(resources.Policy(t, "aws_iam_role.karpenter_controller").Statement[0].Principal, &principal))
	assert.Contains(t, xmlValues("Arn", cloud.iam("ListOpenIDConnectProviders")), principal.Federated)
	assert.Contains(t, cloud.call("eks", region, "/clusters/"+name, "", nil),
		strings.SplitN(principal.Federated, "/", 2)[1])
	assert.Contains(t, cloud.inventory(region, name)["Fargate profiles"],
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
	cloud := newFakeAWS(t)
	program := t.TempDir()
	require.NoError(t, os.CopyFS(program, os.DirFS("../examples/library")))
	writeFile(t, filepath.Join(program, "go.sum"), readFile(t, "../go.sum"))
	const module = "github.com/genhcl/genhcl"
	// The program requires the same modules as genhcl, so nothing is downloaded.
	requirements := strings.Replace(string(readFile(t, "../go.mod")), module, "example.com/platform", 1)
	writeFile(t, filepath.Join(program, "go.mod"),
		fmt.Appendf([]byte(requirements), "require %s v0.0.0\nreplace %[1]s => %q\n", module, testkit.Root(t)))
	goCommand := func(args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Stderr, cmd.Env = program, t.Output(), append(os.Environ(), "GOWORK=off")
		printed, err := cmd.Output()
		require.NoError(t, err)
		return printed
	}

	r := newRoot(t, "terraform", cloud)
	r.put(".", "json", goCommand("run", "."))
	assert.NotRegexp(t, "k8s.io|cobra|aws-sdk", string(goCommand("list", "-deps", ".")))
	r.init()
	r.apply()

	r.put(".", "hcl", goCommand("run", ".", "-hcl"))
	r.requireFormatted()
	plan := r.plan()
	requireNothingPlanned(t, plan)
	for site, region := range map[string]string{"east": "us-east-1", "west": "us-west-2"} {
		resources := withDefaultPrefix("karpenter_"+site, planned(plan, ""))
		requireMatchesCluster(t, cloud, resources, region, "shop")
		queue := resources["aws_sqs_queue.karpenter_interruption"]
		assert.Contains(t, cloud.inventory(region, "shop")["queues"], queue.Text("name"))
		assert.InDelta(t, 600, queue["message_retention_seconds"], 0)
	}
}

// copyExample copies the root module of an example, and returns its config.
func (r *root) copyExample(name string) string {
	writeFile(r.t, filepath.Join(r.dir, "main.tf"), readFile(r.t, filepath.Join("../examples", name, "main.tf")))
	return string(readFile(r.t, filepath.Join("../examples", name, "genhcl.yaml")))
}

// edit replaces text in the root's main.tf.
func (r *root) edit(old, replacement string) {
	path := filepath.Join(r.dir, "main.tf")
	content := string(readFile(r.t, path))
	require.Contains(r.t, content, old)
	writeFile(r.t, path, []byte(strings.Replace(content, old, replacement, 1)))
}

func TestTheModuleExampleAppliesWithItsClusters(t *testing.T) {
	t.Parallel()
	cloud := newFakeAWS(t)
	r := newRoot(t, "terraform", cloud)
	config := r.copyExample("module")
	r.genhcl(config, "-o", filepath.Join(r.dir, "karpenter"))
	r.requireFormatted()
	r.init()
	r.apply()

	r.genhcl(config, "-o", filepath.Join(r.dir, "karpenter"), "--format", "json")
	plan := r.plan()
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
	r.edit("  count             = 2\n", "  count = 2\n  tags = { Pending = true }\n")
	r.edit("  cluster_arn        = each.value.arn\n", "")
	r.edit("  oidc_provider_arn  = aws_iam_openid_connect_provider.this[each.key].arn\n", "")
	plan = r.plan()
	assert.Len(t, addresses(plan, tfjson.Actions.Read), 4)
	assert.Contains(t, addresses(plan, tfjson.Actions.Update),
		`module.karpenter["blue"].aws_iam_role.karpenter_controller`)
	assert.Empty(t, addresses(plan,
		func(actions tfjson.Actions) bool { return actions.Replace() || actions.Delete() || actions.Create() }))
}

func TestTheFragmentExampleAppliesWithItsCluster(t *testing.T) {
	t.Parallel()
	cloud := newFakeAWS(t)
	r := newRoot(t, "terraform", cloud)
	config := r.copyExample("fragment")
	r.genhcl(config, "-o", r.dir)
	r.requireFormatted()
	r.init()
	r.apply()

	// Generate the same config in the other format, with the policies in reverse order.
	const made = "      - {expr: aws_iam_policy.nodes.arn}\n"
	require.Contains(t, config, made)
	config = strings.Replace(strings.Replace(config, made, "", 1), "tags:", made+"tags:", 1)
	r.genhcl(config, "-o", r.dir, "--format", "json")
	// Add a second fragment for a cluster in another region. It uses the user's provider alias.
	writeFile(t, filepath.Join(r.dir, "west.tf"),
		[]byte("provider \"aws\" {\n  alias  = \"west\"\n  region = \"us-west-2\"\n}\n"))
	cloud.createCluster("us-west-2", "shop")
	r.genhcl(`{cluster: {name: shop, region: us-west-2}, karpenter: {version: 1.14},
		terraform: {kind: fragment, prefix: second, provider: {alias: west}}}`, "-o", r.dir)

	plan := r.plan()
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
	r.genhcl(strings.Replace(config, "{expr: var.region}", "eu-west-2", 1), "-o", r.dir)
	r.requirePlanFails("does not agree with its name and region")
}
