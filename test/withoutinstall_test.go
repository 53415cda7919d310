//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Another tool installs Karpenter here, so Terraform knows no pools and connects to no API server.
func TestTheRolesAreGuardedWithoutAnInstall(t *testing.T) {
	t.Parallel()
	cloud := newFakeAWS(t)
	r := newRoot(t, "terraform", cloud)
	generate := func(karpenter, account string) {
		r.generate(fmt.Sprintf(`{cluster: {arn: "arn:aws:eks:%s:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A},
			karpenter: {%s},
			queue: {enabled: false}, nodes: {access: none},
			terraform: {provider: {assumeRole: {roleArn: "arn:aws:iam::%[2]s:role/deployer"}}}}`,
			prodRegion, account, karpenter), "hcl")
		r.initOnce()
	}
	generate("version: 0.37.8", account)
	r.apply()
	roles := cloud.roles()

	generate("version: 1.14.1", account)
	r.requirePlanFails("Karpenter 0.37.8 was applied last", "Set karpenter.upgradeFrom to 0.37.8")
	generate("version: 1.14.1, upgradeFrom: 1.13.1", account) // 1.13.1 is not the running release
	r.requirePlanFails("Karpenter 0.37.8 was applied last")
	generate("version: 1.0.14, upgradeFrom: 0.37.8", account)
	r.apply()
	generate("version: 1.14.1", account) // 1.14 has every grant of 1.0, but skips a required step
	r.requirePlanFails("Karpenter 1.0.14 was applied last")
	generate("version: 1.14.1, upgradeFrom: 1.0.14", account)
	r.apply()
	assert.Equal(t, roles, cloud.roles())

	// In moto, a caller who assumes a role is then in the role's account.
	generate("version: 1.14.1", "210987654321")
	r.requirePlanFails("The account was " + account + ", and is now 210987654321")

	// Before 0.32 Karpenter marks an instance with its Provisioner's name.
	generate("version: 1.14.1", account)
	instance := cloud.launch(prodRegion, "prod", cloud.createGroup(prodRegion, "nodes"),
		"karpenter.sh/provisioner-name", "default")
	requireErrorHas(t, r.Destroy(t.Context()), "Karpenter still has instances", instance)
	cloud.terminate(prodRegion, instance)

	// A CLI that is signed in to another account would find no instance there.
	home := r.env["HOME"]
	original := readFile(t, filepath.Join(home, "aws"))
	writeFile(t, filepath.Join(home, "aws"),
		fmt.Appendf(nil, "#!/bin/bash\nexec %q \"${@/%s:role/210987654321:role}\"\n", tool(t, "aws"), account))
	requireErrorHas(t, r.Destroy(t.Context()), "The AWS CLI must be signed in to the account of the cluster",
		"210987654321")
	assert.Equal(t, roles, cloud.roles())
	writeFile(t, filepath.Join(home, "aws"), original)

	require.NoError(t, r.Destroy(t.Context()))
	assert.Empty(t, cloud.roles())
}

func TestAnUnknownNameOrANewDefaultAMIFamilyStopsThePlan(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", oldest, "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			r := newRoot(t, program, newFakeAWS(t))
			generate := func(version, upstream string) {
				r.generate(fmt.Sprintf(`{name: {expr: terraform_data.upstream.output.name}, karpenter: {version: %s},
					queue: {enabled: false},
					cluster: {arn: "arn:aws:eks:%s:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A},
					nodePools: {default: {}}}`,
					version, prodRegion, account), "hcl")
				writeFile(t, filepath.Join(r.dir, "own.tf"),
					fmt.Appendf(nil, `resource "terraform_data" "upstream" { input = { name = "prod", other = %q } }`,
						upstream))
			}
			generate("0.34.13", "a")
			r.init()
			r.apply() // the name is unknown in this first plan too, which is allowed

			// A change to another attribute leaves the name unknown.
			generate("0.34.13", "b")
			r.requirePlanFails("Invalid count argument", "karpenter_names_must_be_known_at_plan")
			require.NoError(t, r.Apply(t.Context(), tfexec.Target("terraform_data.upstream")))
			r.requireNoChanges()

			// 0.35 takes no grant away, but its default AMI family is AL2023.
			generate("0.35.11", "b")
			r.requirePlanFails("Karpenter 0.34.13 was applied last")
		})
	}
}
