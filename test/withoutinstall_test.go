//go:build e2e

package test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// Another tool installs Karpenter here, so Terraform knows no pools and connects to no API server.
func TestTheRolesAreGuardedWithoutAnInstall(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	r := rig.NewRoot(t, "terraform", cloud)
	generate := func(karpenter, account string) {
		r.Generate(fmt.Sprintf(`{cluster: {arn: "arn:aws:eks:%s:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A},
			karpenter: {%s},
			queue: {enabled: false}, nodes: {access: none},
			terraform: {provider: {assumeRole: {roleArn: "arn:aws:iam::%[2]s:role/deployer"}}}}`,
			prodRegion, account, karpenter), "hcl")
		r.InitOnce()
	}
	generate("version: 0.37.8", rig.Account)
	r.MustApply()
	roles := roleIDs(cloud)

	generate("version: 1.14.1", rig.Account)
	r.RequirePlanFails("Karpenter 0.37.8 was applied last", "Set karpenter.upgradeFrom to 0.37.8")
	generate("version: 1.14.1, upgradeFrom: 1.13.1", rig.Account) // 1.13.1 is not the running release
	r.RequirePlanFails("Karpenter 0.37.8 was applied last")
	generate("version: 1.0.14, upgradeFrom: 0.37.8", rig.Account)
	r.MustApply()
	generate("version: 1.14.1", rig.Account) // 1.14 has every grant of 1.0, but skips a required step
	r.RequirePlanFails("Karpenter 1.0.14 was applied last")
	generate("version: 1.14.1, upgradeFrom: 1.0.14", rig.Account)
	r.MustApply()
	assert.Equal(t, roles, roleIDs(cloud))

	// In moto, a caller who assumes a role is then in the role's account.
	generate("version: 1.14.1", "210987654321")
	r.RequirePlanFails("The account was " + rig.Account + ", and is now 210987654321")

	// Before 0.32 Karpenter marks an instance with its Provisioner's name.
	generate("version: 1.14.1", rig.Account)
	instance := cloud.Launch(prodRegion, "prod", cloud.CreateGroup(prodRegion, "nodes"),
		"karpenter.sh/provisioner-name", "default")
	rig.RequireErrorHas(t, r.Destroy(t.Context()), "Karpenter still has instances", instance)
	cloud.Terminate(prodRegion, instance)

	// A CLI that is signed in to another account would find no instance there.
	home := r.Env["HOME"]
	original := rig.ReadFile(t, filepath.Join(home, "aws"))
	rig.WriteFile(t, filepath.Join(home, "aws"),
		fmt.Appendf(nil, "#!/bin/bash\nexec %q \"${@/%s:role/210987654321:role}\"\n", rig.Tool(t, "aws"), rig.Account))
	rig.RequireErrorHas(t, r.Destroy(t.Context()), "The AWS CLI must be signed in to the account of the cluster",
		"210987654321")
	assert.Equal(t, roles, roleIDs(cloud))
	rig.WriteFile(t, filepath.Join(home, "aws"), original)

	require.NoError(t, r.Destroy(t.Context()))
	assert.Empty(t, roleIDs(cloud))
}

func TestAnUnknownNameOrANewDefaultAMIFamilyStopsThePlan(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"terraform", rig.Oldest, "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			r := rig.NewRoot(t, program, rig.NewAWS(t))
			generate := func(version, upstream string) {
				r.Generate(fmt.Sprintf(`{name: {expr: terraform_data.upstream.output.name}, karpenter: {version: %s},
					queue: {enabled: false},
					cluster: {arn: "arn:aws:eks:%s:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A},
					nodePools: {default: {}}}`,
					version, prodRegion, rig.Account), "hcl")
				rig.WriteFile(t, filepath.Join(r.Dir, "own.tf"),
					fmt.Appendf(nil, `resource "terraform_data" "upstream" { input = { name = "prod", other = %q } }`,
						upstream))
			}
			generate("0.34.13", "a")
			r.Initialize()
			r.MustApply() // the name is unknown in this first plan too, which is allowed

			// A change to another attribute leaves the name unknown.
			generate("0.34.13", "b")
			r.RequirePlanFails("Invalid count argument", "karpenter_names_must_be_known_at_plan")
			require.NoError(t, r.Apply(t.Context(), tfexec.Target("terraform_data.upstream")))
			r.RequireNoChanges()

			// 0.35 takes no grant away, but its default AMI family is AL2023.
			generate("0.35.11", "b")
			r.RequirePlanFails("Karpenter 0.34.13 was applied last")
		})
	}
}
