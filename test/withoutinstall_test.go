package test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Something else installs Karpenter here, so Terraform knows no pool and reaches no API server.
func TestTheRolesAreGuardedWithoutAnInstall(t *testing.T) {
	t.Parallel()
	cloud := newFakeAWS(t)
	r := newRoot(t, "terraform", cloud)
	generate := func(karpenter, account string) {
		r.generate(fmt.Sprintf(`{cluster: {arn: "arn:aws:eks:%s:%s:cluster/prod", oidcIssuer: oidc.example.com/id/A}, karpenter: {%s},
			queue: {enabled: false}, nodes: {access: none}, terraform: {provider: {assumeRole: {roleArn: "arn:aws:iam::%[2]s:role/deployer"}}}}`,
			runningRegion, account, karpenter), "hcl")
		r.initOnce()
	}
	generate("version: 0.37.8", account)
	r.apply()
	roles := cloud.roles()

	generate("version: 1.14.1", account)
	r.requirePlanFails("Karpenter 0.37.8 was applied last", "Set karpenter.upgradeFrom to 0.37.8")
	generate("version: 1.14.1, upgradeFrom: 1.13.1", account) // which is not the release that runs
	r.requirePlanFails("Karpenter 0.37.8 was applied last")
	generate("version: 1.0.14, upgradeFrom: 0.37.8", account)
	r.apply()
	generate("version: 1.14.1", account) // which has every grant of 1.0, but is past a stop
	r.requirePlanFails("Karpenter 1.0.14 was applied last")
	generate("version: 1.14.1, upgradeFrom: 1.0.14", account)
	r.apply()
	assert.Equal(t, roles, cloud.roles())

	// moto puts whoever assumes a role in that role's account.
	generate("version: 1.14.1", "210987654321")
	r.requirePlanFails("The account was " + account + ", and is now 210987654321")

	// Before 0.32 Karpenter marks an instance with its Provisioner's name.
	generate("version: 1.14.1", account)
	instance := cloud.launch(runningRegion, "prod", cloud.createGroup(runningRegion, "nodes"), "karpenter.sh/provisioner-name", "default")
	requireSays(t, r.Destroy(t.Context()), "Karpenter still has instances", instance)
	cloud.terminate(runningRegion, instance)

	// A CLI that is signed in to another account would find no instance there.
	home := r.env["HOME"]
	sound := readFile(t, filepath.Join(home, "aws"))
	writeFile(t, filepath.Join(home, "aws"), fmt.Appendf(nil, "#!/bin/bash\nexec %q \"${@/%s:role/210987654321:role}\"\n", tool(t, "aws"), account))
	requireSays(t, r.Destroy(t.Context()), "The AWS CLI must be signed in to the account of the cluster", "210987654321")
	assert.Equal(t, roles, cloud.roles())
	writeFile(t, filepath.Join(home, "aws"), sound)

	require.NoError(t, r.Destroy(t.Context()))
	assert.Empty(t, cloud.roles())
}
