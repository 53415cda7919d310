package test

import (
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
)

// A state that the first release's output made against moto. It is never written again.
const (
	storedConfig = "promises/testdata/frozen/everything.yaml"
	storedState  = "promises/testdata/frozen/everything.state.json"
)

// The provider, not a list of ours, decides here what a change would replace.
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
		[]string{"aws_iam_role.karpenter_node", "aws_sqs_queue.karpenter_interruption", "aws_eks_access_entry.karpenter_windows"})

	r.generate(config+"name: renamed\n", "hcl")
	assert.Contains(t, addresses(r.plan(tfexec.Refresh(false)), destroys), "aws_iam_role.karpenter_node", "the guard must see a new name")
}
