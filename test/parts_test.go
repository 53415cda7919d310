//go:build e2e

package test

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func putStack(r *rig.Root, folder, format string, stack *tf.Stack) {
	r.T.Helper()
	var content bytes.Buffer
	write := map[string]func(io.Writer) error{"json": stack.WriteJSON, "hcl": stack.WriteHCL}[format]
	require.NoError(r.T, write(&content))
	r.Put(folder, format, content.Bytes())
}

// putModule writes parts as a child module, so that many cases share one plan. It returns the module's address.
func putModule(r *rig.Root, name, format string, parts *infra.Parts) string {
	r.T.Helper()
	stack := tf.NewStack()
	stack.Include(parts)
	stack.Output("rows", parts.Access.Rows.TerraformValue())
	stack.Output("queue", tf.ListOf(parts.Interruption.Name, parts.Interruption.URL))
	putStack(r, name, format, stack)

	rig.WriteFile(r.T, filepath.Join(r.Dir, "provider.tf"), []byte(`provider "aws" { region = "ap-northeast-1" }`))
	rig.WriteFile(r.T, filepath.Join(r.Dir, name+".tf"),
		fmt.Appendf(nil, "module %q { source = \"./%[1]s\" }\noutput %[1]q { value = module.%[1]s }\n", name))
	return "module." + name
}

func newParts(t *testing.T, input infra.Config) *infra.Parts {
	t.Helper()
	parts, err := infra.New(input)
	require.NoError(t, err)
	return parts
}

func loadParts(t *testing.T, source string) *infra.Parts {
	t.Helper()
	doc, err := config.Parse("genhcl.yaml", []byte(source))
	require.NoError(t, err, source)
	parts, _, err := config.Load(doc, config.Options{}, func(c *config.Cluster) (*infra.Parts, error) {
		_, parts, _ := c.OnAWS()
		return parts, nil
	})
	require.NoError(t, err, source)
	return parts[0]
}

// planned returns the known values that one module's resources will have after the plan. It leaves out two things that
// differ between equivalent plans: the guard whose label contains a hash of the config, and the time of the plan.
func planned(plan *tfjson.Plan, module string) testkit.Resources {
	resources := testkit.Resources{}
	for _, change := range plan.ResourceChanges {
		after, ok := change.Change.After.(map[string]any)
		if input, isMap := after["input"].(object); isMap {
			delete(input, "first plan")
		}
		if ok && change.ModuleAddress == module && !strings.HasPrefix(change.Name, "genhcl_prefix") {
			resources[strings.TrimPrefix(change.Address, module+".")] = after
		}
	}
	return resources
}

// asHelmSeesThem shortens each chart's path to its name, and merges each release's values. The folder, and which values
// are in a file, differ between kinds of output.
func asHelmSeesThem(t *testing.T, resources testkit.Resources) testkit.Resources {
	for _, attributes := range resources {
		if chart := attributes.Text("chart"); chart != "" {
			attributes["chart"], attributes["values"] = filepath.Base(chart), mergedValues(t, attributes)
		}
	}
	return resources
}

// mergedValues returns the values of a planned Helm release. It leaves out a document that is known only at apply.
func mergedValues(t *testing.T, release object) object {
	merged := object{}
	documents, _ := release["values"].([]any)
	for _, document := range documents {
		if text, known := document.(string); known {
			rig.Merge(merged, rig.ParseObjects(t, []byte(text))[0])
		}
	}
	return merged
}
