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
)

// The first release's output created this state against moto. Never regenerate it.
const (
	storedConfig = "promises/testdata/frozen/everything.yaml"
	storedState  = "promises/testdata/frozen/everything.state.json"
)

// In this test the real provider decides which changes replace a resource.
func TestAStoredStatePlansWithNothingDestroyed(t *testing.T) {
	t.Parallel()
	r, config := newRoot(t, "terraform", newFakeAWS(t)), string(readFile(t, storedConfig))
	writeFile(t, filepath.Join(r.dir, "terraform.tfstate"), readFile(t, storedState))
	destroys := func(actions tfjson.Actions) bool { return actions.Delete() || actions.Replace() }

	r.generate(config, "json")
	r.init()
	plan := r.plan(tfexec.Refresh(false))
	assert.Empty(t, addresses(plan, destroys))
	assert.Subset(t, addresses(plan, func(actions tfjson.Actions) bool { return !actions.Create() }),
		[]string{
			"aws_iam_role.karpenter_node", "aws_sqs_queue.karpenter_interruption",
			"aws_eks_access_entry.karpenter_windows",
		})

	r.generate(config+"name: renamed\n", "hcl")
	assert.Contains(t, addresses(r.plan(tfexec.Refresh(false)), destroys), "aws_iam_role.karpenter_node",
		"a new name must replace the role")
}

func TestAnInstallOfTheFirstReleaseKeepsItsNodes(t *testing.T) {
	t.Parallel()
	c := newTestCluster(t, "terraform", "root", "hcl", "1.14.1")
	server := c.server
	stored, err := txtar.ParseFile("promises/testdata/output/installed.txtar")
	require.NoError(t, err)
	for _, file := range stored.Files {
		writeFile(t, filepath.Join(c.dir, file.Name), file.Data)
	}
	require.NoError(t, os.CopyFS(filepath.Join(c.dir, "charts"), stubCharts(t, "1.14.1")))
	server.writeContext(filepath.Join(c.dir, "kubeconfig"), adminToken)
	c.init()
	c.apply()
	require.Equal(t, "al2023@latest", server.alias("default"))
	identities := func() []any {
		return []any{
			c.cloud.roles(), server.identity(defaultPool), server.identity("/apis/karpenter.sh/v1/nodepools/small"),
			server.identity(defaultClass), server.identity(classes + "small"),
		}
	}
	want := identities()

	runGenhcl(t, "-c", filepath.Join(c.dir, "genhcl.yaml"), "-o", c.dir, "--format", "hcl")
	assert.Empty(t,
		addresses(c.plan(), func(actions tfjson.Actions) bool { return actions.Delete() || actions.Replace() }))
	c.apply()
	c.requireNoChanges()

	// The only change is that @latest becomes the name of the same AMI. Karpenter compares image IDs, so no node
	// drifts.
	want[3].([]any)[2].(object)["amiSelectorTerms"] = []any{object{"alias": "al2023@v" + firstAMIs}}
	assert.Equal(t, want, identities())
}
