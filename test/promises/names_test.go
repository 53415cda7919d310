package promises

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/cli"
)

// identifying lists the arguments that name a resource, or whose change replaces it.
var identifying = strings.Fields(`name path role rule target_id policy_arn queue_url url aws_service_name
	fargate_profile_name pod_execution_role_arn subnet_ids selector cluster_name principal_arn type namespace
	service_account for_each triggers_replace location resource_group_name user_assigned_identity_id scope
	role_definition_name role_name policy_name user_name`)

// fixedDescription lists the resource types whose description must not change either. A new description replaces a
// policy, and the description of a Helm release lists its Kubernetes objects.
var fixedDescription = []string{"aws_iam_policy", "alicloud_ram_policy", "helm_release"}

// storedIn reads a .tf.json file, and returns a line for each address and name that would end up in a user's state, and
// for each variable and output that the user's own Terraform may refer to.
func storedIn(t *testing.T, content []byte) (lines []string) {
	type named = map[string]json.RawMessage
	var file struct {
		Resource         map[string]map[string]named
		Variable, Output map[string]named
		Locals           named
		Terraform        struct{ Backend named }
	}
	require.NoError(t, json.Unmarshal(content, &file))
	valued := func(name string, value json.RawMessage) {
		var compact bytes.Buffer
		require.NoError(t, json.Compact(&compact, value))
		lines = append(lines, name+" = "+compact.String())
	}
	for kind, labelled := range file.Resource {
		for label, arguments := range labelled {
			lines = append(lines, kind+"."+label)
			for name, value := range arguments {
				if slices.Contains(identifying, name) ||
					(name == "description" && slices.Contains(fixedDescription, kind)) {
					valued(kind+"."+label+"."+name, value)
				}
			}
		}
	}
	for name, value := range file.Locals { // A module builds its names from these.
		if !strings.HasSuffix(name, "_values") { // the values of a Helm release name no resource
			valued("local."+name, value)
		}
	}
	for kind, settings := range file.Terraform.Backend {
		valued("backend."+kind, settings)
	}
	for name, variable := range file.Variable {
		valued("var."+name+".type", variable["type"])
		if variable["default"] != nil {
			valued("var."+name+".default", variable["default"])
		}
	}
	for name, output := range file.Output {
		valued("output."+name, output["value"])
	}
	return lines
}

func stored(t *testing.T, config string) (lines []string) {
	out := t.TempDir()
	genhcl(t, "--config", config, "--out", out)
	require.NoError(t, fs.WalkDir(os.DirFS(out), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		lines = append(lines, file)
		if !strings.HasSuffix(file, ".tf.json") {
			return nil
		}
		content, err := os.ReadFile(filepath.Join(out, file))
		for _, line := range storedIn(t, content) {
			lines = append(lines, strings.TrimPrefix(path.Dir(file)+": "+line, ".: "))
		}
		return err
	}))
	return lines
}

// The frozen configs stand for those that users have stored. Add one for a new feature, and never edit one.
func TestFrozenConfigsKeepTheirAddressesAndNames(t *testing.T) {
	files, err := filepath.Glob("testdata/frozen/*.*")
	require.NoError(t, err)
	stems := map[string]bool{} // The records count too, so that deleting a config fails the test.
	for _, file := range files {
		stem, _, _ := strings.Cut(file, ".")
		stems[stem] = true
	}
	require.NotEmpty(t, stems)
	for stem := range stems {
		t.Run(filepath.Base(stem), func(t *testing.T) { requireKept(t, stem+".txt", stored(t, stem+".yaml")) })
	}
}

// The files have the first lines of the first release's output, for Karpenter 1.13 on the cluster "old".
func TestStoredOutputIsStillRecognised(t *testing.T) {
	for _, name := range []string{"karpenter.tf", "karpenter.tf.json"} {
		out := t.TempDir()
		content, err := os.ReadFile("testdata/output/" + name)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(out, name), content, 0o644))
		var said bytes.Buffer
		args := []string{"--config", "testdata/frozen/minimal.yaml", "--out", out}
		require.Zero(t, cli.Run(args, nil, &said, &said), said.String())
		written, err := filepath.Glob(filepath.Join(out, "*"))
		require.NoError(t, err)
		assert.Equal(t, []string{filepath.Join(out, "karpenter.tf.json")}, written, "the stored file is replaced")
	}
}

func TestANewNameOrAddressCountsAsALoss(t *testing.T) {
	content, err := os.ReadFile("testdata/frozen/minimal.yaml")
	require.NoError(t, err)
	promised := strings.Join(stored(t, "testdata/frozen/minimal.yaml"), "\n")
	for change, loses := range map[string]string{
		"queue: {name: other}": `aws_sqs_queue.karpenter_interruption.name = ` +
			`"karpenter-interruption-prod-b0a2ff8a"`,
		"terraform: {prefix: other}": "aws_iam_role.karpenter_node",
	} {
		config := filepath.Join(t.TempDir(), "genhcl.yaml")
		require.NoError(t, os.WriteFile(config, append(content, change...), 0o644))
		assert.Contains(t, lost(promised, stored(t, config)), loses)
	}
}
