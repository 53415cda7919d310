//go:build e2e

package test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestFurtherNodeRolesAreAddedFreelyAndRemovedOnlyWithConsent(t *testing.T) {
	t.Parallel()
	consent := tfexec.Replace("terraform_data.karpenter_applied")
	for program, format := range map[string]string{"terraform": "json", rig.Oldest: "hcl", "tofu": "hcl"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			cloud := rig.NewAWS(t)
			cloud.CreateCluster(prodRegion, "prod")
			r := rig.NewRoot(t, program, cloud)
			generate := func(defaultRole, roles string) {
				r.Generate(fmt.Sprintf(`{karpenter: {version: 1.14}, queue: {enabled: false},
					cluster: {arn: "arn:aws:eks:%s:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A},
					nodes: {role: {name: %s}, roles: {%s}}}`, prodRegion, rig.Account, defaultRole, roles), format)
				r.InitOnce()
			}
			refused := func(roles string, messages ...string) {
				t.Helper()
				generate("nodes", roles)
				r.RequirePlanFails(messages...)
			}
			const gpu, both = "gpu: {name: gpu}", "gpu: {name: gpu}, batch: {name: batch}"
			generate("nodes", "")
			r.MustApply()

			generate("renamed", gpu) // the first role must not make the other guards forget
			r.RequirePlanFails("The node role was /nodes, and is now /renamed")
			generate("nodes", gpu)
			r.MustApply()
			refused("", "The config no longer has nodes.roles")
			generate("nodes", both)
			r.MustApply()
			r.RequireNoChanges()
			_, entries := cloud.Entries.Snapshot()
			assert.ElementsMatch(t, []string{rolePrefix + "nodes", rolePrefix + "gpu", rolePrefix + "batch"}, entries)
			assert.Equal(t, `"`+rolePrefix+`gpu"`, r.Outputs()["node_role_gpu_arn"])

			refused(gpu, "nodes.roles no longer has batch,")
			refused(gpu+", jobs: {}, more: {}", "nodes.roles no longer has batch,")
			refused("gpu: {name: other, instanceProfile: {enabled: false}}, batch: {name: batch, access: none}",
				"nodes.roles.gpu no longer has its instance profile", "nodes.roles.batch no longer has its access entry")
			refused("gpu: {name: gpu, path: /org/}, batch: {name: batch, os: windows}",
				"nodes.roles.gpu was /gpu, and is now /org/gpu", "nodes.roles.batch was linux, and is now windows")

			for _, roles := range []string{gpu, ""} {
				generate("nodes", roles)
				require.NoError(t, r.Apply(t.Context(), consent))
				r.RequireNoChanges()
			}
			_, entries = cloud.Entries.Snapshot()
			assert.Equal(t, []string{rolePrefix + "nodes"}, entries)
			assert.Len(t, roleIDs(cloud), 2)
		})
	}
}

func TestFurtherNodeRolesGetTheirOwnRowsInAWSAuth(t *testing.T) {
	t.Parallel()
	cloud, server, dir := rig.NewAWS(t), rig.NewAPIServer(t), t.TempDir()
	seeded := seedAWSAuth(server, adminRows)
	binary, kubeconfig := rig.InstallGenhcl(t, dir), server.Kubeconfig(dir, "other")
	r := rig.NewRoot(t, "terraform", cloud)
	apply := func(nodes string, options ...tfexec.ApplyOption) {
		t.Helper()
		r.Generate(fmt.Sprintf(`{karpenter: {version: 1.14}, queue: {enabled: false},
			cluster: {name: prod, region: us-west-2, oidcIssuer: oidc.example.com/id/A, endpoint: %q},
			nodes: {role: {name: nodes}, access: aws-auth, %s}}`, server.URL, nodes), "hcl")
		r.InitOnce()
		require.NoError(t, r.Apply(t.Context(), options...))
	}
	on := fmt.Sprintf("applyAwsAuth: true, awsAuth: {binary: %q, kubeconfig: %q}", binary, kubeconfig)
	existing := func(key string) string {
		return fmt.Sprintf(`%s, roles: {win: {name: win, os: windows}, admitted: {name: admitted, access: none},
			%s: {arn: %q, instanceProfile: {enabled: false}}}`, on, key, rolePrefix+"existing")
	}
	consent := tfexec.Replace("terraform_data.karpenter_applied")
	all := []row{adminRow, nodeRow("nodes"), nodeRow("win", "eks:kube-proxy-windows"), nodeRow("existing")}

	apply(on)
	apply(existing("old"))
	assert.ElementsMatch(t, all, mapRoles(server))
	r.RequireNoChanges()

	apply(existing("new"), consent) // the same role under another key
	assert.ElementsMatch(t, all, mapRoles(server))

	apply(on, consent) // a config without nodes.roles still removes their rows
	assert.Equal(t, []row{adminRow, nodeRow("nodes")}, mapRoles(server))

	apply(existing("new"))
	require.NoError(t, r.Destroy(t.Context()))
	requireAWSAuth(server, seeded)
}
