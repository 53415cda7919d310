package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAdministratorsRowOutlivesApplyARoleChangeAndDestroy(t *testing.T) {
	t.Parallel()
	cloud, server := newFakeAWS(t), newAPIServer(t)
	// The row for the Windows role is there before apply, so it is not ours to remove.
	windowsRow := nodeRow("windows", "eks:kube-proxy-windows")
	seeded := server.seed(adminRows + fmt.Sprintf("- {rolearn: %q, username: %q, groups: [%s]}\n",
		windowsRow.RoleARN, windowsRow.Username, strings.Join(windowsRow.Groups, ", ")))

	// A shell would make something else of this folder's name.
	dir := filepath.Join(t.TempDir(), `it's "$HOME" ${x} %{y}; `+"`id`")
	binary, kubeconfig := buildGenhcl(t, dir), server.kubeconfig(dir, "other")
	r := newRoot(t, "terraform", cloud)
	name, endpoint := "prod", strconv.Quote(server.url)
	generate := func(role, option string) {
		r.generate(fmt.Sprintf(`{name: %s, cluster: {name: prod, region: us-west-2, oidcIssuer: oidc.example.com/id/A, endpoint: %s},
			karpenter: {version: 1.14}, queue: {enabled: false},
			nodes: {role: {name: %s, path: /org/}, windows: {role: {name: windows}}, access: aws-auth, %s}}`, name, endpoint, role, option), "json")
	}
	apply := func(role, option string) {
		t.Helper()
		generate(role, option)
		r.initOnce()
		r.apply()
	}
	on := fmt.Sprintf("applyAwsAuth: true, awsAuth: {binary: %q, kubeconfig: %q}", binary, kubeconfig)

	apply("first", on)
	assert.Equal(t, []row{adminRow, windowsRow, nodeRow("first")}, server.rows())
	r.requireNoChanges()

	// Neither another name, another spelling, nor an endpoint that is not known yet takes a row away.
	writeFile(t, filepath.Join(r.dir, "pending.tf"), fmt.Appendf(nil, `resource "terraform_data" "pending" { input = "%s/" }`, server.url))
	name = "renamed"
	for _, endpoint = range []string{strconv.Quote(server.url + "/"), "{expr: terraform_data.pending.output}"} {
		generate("first", on)
		assert.NotContains(t, strings.Join(addresses(r.plan(), tfjson.Actions.Replace), " "), "aws_auth")
	}

	apply("second", on)
	assert.Equal(t, []row{adminRow, windowsRow, nodeRow("second")}, server.rows())

	apply("second", "") // the option and its settings are gone from the config
	server.requireAWSAuth(seeded)

	apply("second", on)
	assert.Len(t, server.rows(), 3)
	require.NoError(t, r.Destroy(t.Context()))
	server.requireAWSAuth(seeded)
}

// fakeAWSCLI notes its arguments, and answers as aws eks get-token does.
const fakeAWSCLI = `#!/bin/sh
echo "$@" > "$0.args"
echo '{"kind": "ExecCredential", "apiVersion": "client.authentication.k8s.io/v1beta1", "status": {"token": "` + adminToken + `"}}'
`

func TestTheRouteFromAWSAuthToAccessEntries(t *testing.T) {
	t.Parallel()
	const editor = `terraform_data.karpenter_aws_auth["linux"]`
	cloud, server := newFakeAWS(t), newAPIServer(t)
	seeded := server.seed(adminRows)
	cloud.createCluster("us-west-2", "prod")
	cluster := func(mode, endpoint string) {
		cloud.describeAs("prod", fmt.Sprintf(`{"accessConfig": {"authenticationMode": %q}, "endpoint": %q, "certificateAuthority": {"data": %q}}`,
			mode, endpoint, server.authority))
	}

	// The endpoint is looked up, and the only kubeconfig is for another cluster.
	bin := t.TempDir()
	buildGenhcl(t, bin)
	require.NoError(t, os.WriteFile(filepath.Join(bin, "aws"), []byte(fakeAWSCLI), 0o755))
	kubeconfig := server.kubeconfig(bin, "other")
	writeFile(t, kubeconfig, []byte(strings.ReplaceAll(string(readFile(t, kubeconfig)), "cluster: ours", "cluster: other")))
	r := newRoot(t, "terraform", cloud)
	r.setEnv(map[string]string{"PATH": bin + string(os.PathListSeparator) + os.Getenv("PATH"), "KUBECONFIG": kubeconfig})
	generate := func(nodes string) {
		r.generate(`{cluster: {name: prod, region: us-west-2}, karpenter: {version: 1.14}, queue: {enabled: false},
			nodes: {role: {name: nodes}, `+nodes+`}}`, "hcl")
	}

	cluster("CONFIG_MAP", server.url)
	generate("access: aws-auth, applyAwsAuth: true")
	r.init()
	r.apply()
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, server.rows())
	assert.Equal(t, "eks get-token --output=json --cluster-name=prod --region=us-west-2\n", string(readFile(t, filepath.Join(bin, "aws.args"))))
	assert.NotContains(t, string(readFile(t, filepath.Join(r.dir, "terraform.tfstate"))), adminToken)

	// A lookup that is put off takes no row away, and a cluster made anew stops the plan.
	undo := r.putOffTheLookup()
	plan := r.plan()
	require.NotEmpty(t, addresses(plan, tfjson.Actions.Read))
	assert.Empty(t, addresses(plan, tfjson.Actions.Replace))
	undo()
	cluster("CONFIG_MAP", server.url+"0")
	r.requirePlanFails("terraform state rm terraform_data.karpenter_aws_auth")

	// Going straight to an access entry must not remove the row, since the entry may come later, or fail.
	cluster("API_AND_CONFIG_MAP", server.url)
	generate("access: access-entry, applyAwsAuth: false")
	r.apply()
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, server.rows())
	assert.Contains(t, server.awsAuth().Metadata.Annotations["genhcl/owned-rows"], `"owners":["manual"]`)

	server.seed(adminRows)
	generate("access: aws-auth, applyAwsAuth: true")
	r.apply()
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
