//go:build e2e

package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// The first release's output created this state against moto. Never regenerate it.
const (
	storedConfig = "promises/testdata/frozen/everything.yaml"
	storedState  = "promises/testdata/frozen/everything.state.json"
)

// In this test the real provider decides which changes replace a resource.
func TestAStoredStatePlansWithNothingDestroyed(t *testing.T) {
	t.Parallel()
	r, config := rig.NewRoot(t, "terraform", rig.NewAWS(t)), string(rig.ReadFile(t, storedConfig))
	rig.WriteFile(t, filepath.Join(r.Dir, "terraform.tfstate"), rig.ReadFile(t, storedState))
	destroys := func(actions tfjson.Actions) bool { return actions.Delete() || actions.Replace() }

	r.Generate(config, "json")
	r.Initialize()
	plan := r.MustPlan(tfexec.Refresh(false))
	assert.Empty(t, rig.Addresses(plan, destroys))
	assert.Subset(t, rig.Addresses(plan, func(actions tfjson.Actions) bool { return !actions.Create() }),
		[]string{
			"aws_iam_role.karpenter_node", "aws_sqs_queue.karpenter_interruption",
			"aws_eks_access_entry.karpenter_windows",
		})

	r.Generate(config+"name: renamed\n", "hcl")
	assert.Contains(t, rig.Addresses(r.MustPlan(tfexec.Refresh(false)), destroys), "aws_iam_role.karpenter_node",
		"a new name must replace the role")
}

func TestAnInstallOfTheFirstReleaseKeepsItsNodes(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, "terraform", "root", "hcl", "1.14.1")
	server := c.server
	stored, err := txtar.ParseFile("promises/testdata/output/installed.txtar")
	require.NoError(t, err)
	for _, file := range stored.Files {
		rig.WriteFile(t, filepath.Join(c.Dir, file.Name), file.Data)
	}
	require.NoError(t, os.CopyFS(filepath.Join(c.Dir, "charts"), stubCharts(t, "1.14.1")))
	server.WriteContext(filepath.Join(c.Dir, "kubeconfig"), rig.AdminToken)
	c.Initialize()
	c.MustApply()
	require.Equal(t, "al2023@latest", amiAlias(server, "default"))
	identities := func() []any {
		return []any{
			roleIDs(c.cloud), objectIdentity(server, defaultPool),
			objectIdentity(server, "/apis/karpenter.sh/v1/nodepools/small"),
			objectIdentity(server, defaultClass), objectIdentity(server, classes+"small"),
		}
	}
	want := identities()

	runGenhcl(t, "-c", filepath.Join(c.Dir, "genhcl.yaml"), "-o", c.Dir, "--format", "hcl")
	assert.Empty(t,
		rig.Addresses(c.MustPlan(), func(actions tfjson.Actions) bool { return actions.Delete() || actions.Replace() }))
	c.MustApply()
	c.RequireNoChanges()

	// The only change is that @latest becomes the name of the same AMI. Karpenter compares image IDs, so no node
	// drifts.
	want[3].([]any)[2].(object)["amiSelectorTerms"] = []any{object{"alias": "al2023@v" + rig.FirstAMIs}}
	assert.Equal(t, want, identities())
}
