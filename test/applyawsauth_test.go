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

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestAWSAuthKeepsOtherRowsThroughApplyRoleChangeAndDestroy(t *testing.T) {
	t.Parallel()
	cloud, server := rig.NewAWS(t), rig.NewAPIServer(t)
	// The row for the Windows role exists before apply, so genhcl must not remove it.
	windowsRow := nodeRow("windows", "eks:kube-proxy-windows")
	seeded := seedAWSAuth(server, adminRows+fmt.Sprintf("- {rolearn: %q, username: %q, groups: [%s]}\n",
		windowsRow.RoleARN, windowsRow.Username, strings.Join(windowsRow.Groups, ", ")))

	// This folder's name breaks any command that passes it through a shell unquoted.
	dir := filepath.Join(t.TempDir(), `it's "$HOME" ${x} %{y}; `+"`id`")
	binary, kubeconfig := rig.InstallGenhcl(t, dir), server.Kubeconfig(dir, "other")
	r := rig.NewRoot(t, "terraform", cloud)
	name, endpoint := "prod", strconv.Quote(server.URL)
	generate := func(role, option string) {
		r.Generate(fmt.Sprintf(`{name: %s,
			cluster: {name: prod, region: us-west-2, oidcIssuer: oidc.example.com/id/A, endpoint: %s},
			karpenter: {version: 1.14}, queue: {enabled: false},
			nodes: {role: {name: %s, path: /org/}, windows: {role: {name: windows}}, access: aws-auth, %s}}`, name,
			endpoint, role, option), "json")
	}
	confirm := tfexec.Replace("terraform_data.karpenter_applied")
	apply := func(role, option string, options ...tfexec.ApplyOption) {
		t.Helper()
		generate(role, option)
		r.InitOnce()
		require.NoError(t, r.Apply(t.Context(), options...))
	}
	on := fmt.Sprintf("applyAwsAuth: true, awsAuth: {binary: %q, kubeconfig: %q}", binary, kubeconfig)

	apply("first", on)
	assert.Equal(t, []row{adminRow, windowsRow, nodeRow("first")}, mapRoles(server))
	r.RequireNoChanges()

	// No row is removed when the name changes, or the endpoint is written differently, or is not known yet.
	rig.WriteFile(t, filepath.Join(r.Dir, "pending.tf"),
		fmt.Appendf(nil, `resource "terraform_data" "pending" { input = "%s/" }`, server.URL))
	name = "renamed" // this renames the controller's role, so it needs -replace
	for _, endpoint = range []string{strconv.Quote(server.URL + "/"), "{expr: terraform_data.pending.output}"} {
		generate("first", on)
		assert.NotContains(t, strings.Join(rig.Addresses(r.MustPlan(confirm), tfjson.Actions.Replace), " "), "aws_auth")
	}

	apply("second", on, confirm)
	assert.Equal(t, []row{adminRow, windowsRow, nodeRow("second")}, mapRoles(server))

	generate("second", "") // the option and its settings are gone from the config
	r.RequirePlanFails("nodes.applyAwsAuth is no longer true")
	apply("second", "", confirm)
	requireAWSAuth(server, seeded)

	apply("second", on)
	assert.Len(t, mapRoles(server), 3)
	require.NoError(t, r.Destroy(t.Context()))
	requireAWSAuth(server, seeded)
}

func TestMovingFromAWSAuthToAccessEntries(t *testing.T) {
	t.Parallel()
	const editor = `terraform_data.karpenter_aws_auth["linux"]`
	cloud, server := rig.NewAWS(t), rig.NewAPIServer(t)
	seeded := seedAWSAuth(server, adminRows)
	cloud.CreateCluster("us-west-2", "prod")
	cluster := func(mode, endpoint string) {
		cloud.OverrideCluster("prod", fmt.Sprintf(`{"accessConfig": {"authenticationMode": %q}, "endpoint": %q,
			"certificateAuthority": {"data": %q}}`,
			mode, endpoint, server.CACertificate))
	}

	// The endpoint is looked up, and the only kubeconfig is for another cluster.
	bin := t.TempDir()
	rig.InstallGenhcl(t, bin)
	kubeconfig := server.Kubeconfig(bin, "other")
	rig.WriteFile(t, kubeconfig,
		[]byte(strings.ReplaceAll(string(rig.ReadFile(t, kubeconfig)), "cluster: ours", "cluster: other")))
	r := rig.NewRoot(t, "terraform", cloud)
	r.AddEnv(map[string]string{"PATH": bin + string(os.PathListSeparator) + r.Env["PATH"], "KUBECONFIG": kubeconfig})
	generate := func(nodes string) {
		r.Generate(`{cluster: {name: prod, region: us-west-2}, karpenter: {version: 1.14}, queue: {enabled: false},
			nodes: {role: {name: nodes}, `+nodes+`}}`, "hcl")
	}

	cluster("CONFIG_MAP", server.URL)
	generate("access: aws-auth, applyAwsAuth: true")
	r.Initialize()
	r.MustApply()
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, mapRoles(server))
	assert.Equal(t, "eks get-token --output=json --cluster-name=prod --region=us-west-2\n", r.TokenRequest())
	assert.NotContains(t, string(rig.ReadFile(t, filepath.Join(r.Dir, "terraform.tfstate"))), rig.AdminToken)

	// A deferred lookup removes no row. A cluster that was created again, with a new endpoint, stops the plan.
	undo := deferClusterLookup(r)
	plan := r.MustPlan()
	require.NotEmpty(t, rig.Addresses(plan, tfjson.Actions.Read))
	assert.Empty(t, rig.Addresses(plan, tfjson.Actions.Replace))
	undo()
	cluster("CONFIG_MAP", server.URL+"0")
	r.RequirePlanFails("terraform state rm terraform_data.karpenter_aws_auth")

	// Switching to an access entry in one step must keep the row, because the entry may be created later, or fail.
	cluster("API_AND_CONFIG_MAP", server.URL)
	generate("access: access-entry, applyAwsAuth: false")
	r.MustApply()
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, mapRoles(server))
	assert.Contains(t, getAWSAuth(server).Metadata.Annotations["genhcl/owned-rows"], `"owners":["manual"]`)

	seedAWSAuth(server, adminRows)
	generate("access: aws-auth, applyAwsAuth: true")
	require.NoError(t, r.Apply(t.Context(), tfexec.Replace("terraform_data.karpenter_applied")))
	generate("access: access-entry, applyAwsAuth: true")
	r.MustApply()
	_, entries := cloud.Entries.Snapshot()
	assert.Equal(t, []string{rolePrefix + "nodes"}, entries)
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, mapRoles(server))

	generate("access: access-entry, applyAwsAuth: false")
	assert.Equal(t, []string{editor}, rig.Addresses(r.MustPlan(), func(a tfjson.Actions) bool { return !a.NoOp() }))
	r.MustApply()
	requireAWSAuth(server, seeded)
}
