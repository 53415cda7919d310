//go:build e2e

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWSAuthKeepsOtherRowsThroughApplyRoleChangeAndDestroy(t *testing.T) {
	t.Parallel()
	cloud, server := newFakeAWS(t), newAPIServer(t)
	// The row for the Windows role exists before apply, so genhcl must not remove it.
	windowsRow := nodeRow("windows", "eks:kube-proxy-windows")
	seeded := server.seed(adminRows + fmt.Sprintf("- {rolearn: %q, username: %q, groups: [%s]}\n",
		windowsRow.RoleARN, windowsRow.Username, strings.Join(windowsRow.Groups, ", ")))

	// This folder's name breaks any command that passes it through a shell unquoted.
	dir := filepath.Join(t.TempDir(), `it's "$HOME" ${x} %{y}; `+"`id`")
	binary, kubeconfig := installGenhcl(t, dir), server.kubeconfig(dir, "other")
	r := newRoot(t, "terraform", cloud)
	name, endpoint := "prod", strconv.Quote(server.url)
	generate := func(role, option string) {
		r.generate(fmt.Sprintf(`{name: %s,
			cluster: {name: prod, region: us-west-2, oidcIssuer: oidc.example.com/id/A, endpoint: %s},
			karpenter: {version: 1.14}, queue: {enabled: false},
			nodes: {role: {name: %s, path: /org/}, windows: {role: {name: windows}}, access: aws-auth, %s}}`, name,
			endpoint, role, option), "json")
	}
	confirm := tfexec.Replace("terraform_data.karpenter_applied")
	apply := func(role, option string, options ...tfexec.ApplyOption) {
		t.Helper()
		generate(role, option)
		r.initOnce()
		require.NoError(t, r.Apply(t.Context(), options...))
	}
	on := fmt.Sprintf("applyAwsAuth: true, awsAuth: {binary: %q, kubeconfig: %q}", binary, kubeconfig)

	apply("first", on)
	assert.Equal(t, []row{adminRow, windowsRow, nodeRow("first")}, server.rows())
	r.requireNoChanges()

	// No row is removed when the name changes, or the endpoint is written differently, or is not known yet.
	writeFile(t, filepath.Join(r.dir, "pending.tf"),
		fmt.Appendf(nil, `resource "terraform_data" "pending" { input = "%s/" }`, server.url))
	name = "renamed" // this renames the controller's role, so it needs -replace
	for _, endpoint = range []string{strconv.Quote(server.url + "/"), "{expr: terraform_data.pending.output}"} {
		generate("first", on)
		assert.NotContains(t, strings.Join(addresses(r.plan(confirm), tfjson.Actions.Replace), " "), "aws_auth")
	}

	apply("second", on, confirm)
	assert.Equal(t, []row{adminRow, windowsRow, nodeRow("second")}, server.rows())

	generate("second", "") // the option and its settings are gone from the config
	r.requirePlanFails("nodes.applyAwsAuth is no longer true")
	apply("second", "", confirm)
	server.requireAWSAuth(seeded)

	apply("second", on)
	assert.Len(t, server.rows(), 3)
	require.NoError(t, r.Destroy(t.Context()))
	server.requireAWSAuth(seeded)
}

func TestMovingFromAWSAuthToAccessEntries(t *testing.T) {
	t.Parallel()
	const editor = `terraform_data.karpenter_aws_auth["linux"]`
	cloud, server := newFakeAWS(t), newAPIServer(t)
	seeded := server.seed(adminRows)
	cloud.createCluster("us-west-2", "prod")
	cluster := func(mode, endpoint string) {
		cloud.overrideCluster("prod", fmt.Sprintf(`{"accessConfig": {"authenticationMode": %q}, "endpoint": %q,
			"certificateAuthority": {"data": %q}}`,
			mode, endpoint, server.caCertificate))
	}

	// The endpoint is looked up, and the only kubeconfig is for another cluster.
	bin := t.TempDir()
	installGenhcl(t, bin)
	kubeconfig := server.kubeconfig(bin, "other")
	writeFile(t, kubeconfig,
		[]byte(strings.ReplaceAll(string(readFile(t, kubeconfig)), "cluster: ours", "cluster: other")))
	r := newRoot(t, "terraform", cloud)
	r.setEnv(map[string]string{"PATH": bin + string(os.PathListSeparator) + r.env["PATH"], "KUBECONFIG": kubeconfig})
	generate := func(nodes string) {
		r.generate(`{cluster: {name: prod, region: us-west-2}, karpenter: {version: 1.14}, queue: {enabled: false},
			nodes: {role: {name: nodes}, `+nodes+`}}`, "hcl")
	}

	cluster("CONFIG_MAP", server.url)
	generate("access: aws-auth, applyAwsAuth: true")
	r.init()
	r.apply()
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, server.rows())
	assert.Equal(t, "eks get-token --output=json --cluster-name=prod --region=us-west-2\n", r.tokenRequest())
	assert.NotContains(t, string(readFile(t, filepath.Join(r.dir, "terraform.tfstate"))), adminToken)

	// A deferred lookup removes no row. A cluster that was created again, with a new endpoint, stops the plan.
	undo := r.deferClusterLookup()
	plan := r.plan()
	require.NotEmpty(t, addresses(plan, tfjson.Actions.Read))
	assert.Empty(t, addresses(plan, tfjson.Actions.Replace))
	undo()
	cluster("CONFIG_MAP", server.url+"0")
	r.requirePlanFails("terraform state rm terraform_data.karpenter_aws_auth")

	// Switching to an access entry in one step must keep the row, because the entry may be created later, or fail.
	cluster("API_AND_CONFIG_MAP", server.url)
	generate("access: access-entry, applyAwsAuth: false")
	r.apply()
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, server.rows())
	assert.Contains(t, server.awsAuth().Metadata.Annotations["genhcl/owned-rows"], `"owners":["manual"]`)

	server.seed(adminRows)
	generate("access: aws-auth, applyAwsAuth: true")
	require.NoError(t, r.Apply(t.Context(), tfexec.Replace("terraform_data.karpenter_applied")))
	generate("access: access-entry, applyAwsAuth: true")
	r.apply()
	_, entries := cloud.entries.snapshot()
	assert.Equal(t, []string{rolePrefix + "nodes"}, entries)
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, server.rows())

	generate("access: access-entry, applyAwsAuth: false")
	assert.Equal(t, []string{editor}, addresses(r.plan(), func(a tfjson.Actions) bool { return !a.NoOp() }))
	r.apply()
	server.requireAWSAuth(seeded)
}
