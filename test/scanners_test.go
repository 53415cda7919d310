//go:build e2e

package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// generateExamples generates each example in each format into its own subfolder, and returns the parent folder.
func generateExamples(t *testing.T) string {
	top := t.TempDir()
	for i, path := range append(exampleConfigs(t), "../examples/module/genhcl.yaml",
		"../examples/nodes/general-purpose.yaml") {
		for format := range rig.FileNames {
			r := &rig.Root{T: t, Dir: filepath.Join(top, fmt.Sprint(i, "-", format))}
			r.Generate(string(rig.ReadFile(t, path)), format)
		}
	}
	return top
}

func TestTflintIsClean(t *testing.T) {
	t.Parallel()
	tflint := rig.Tool(t, "tflint")
	folders, err := filepath.Glob(filepath.Join(generateExamples(t), "*"))
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		printed, err := rig.IsolatedCommand(t, tflint, "--chdir", folder).CombinedOutput()
		assert.NoError(t, err, string(printed))
	}
}

func TestTheManualExplainsWhatTrivyFinds(t *testing.T) {
	t.Parallel()
	// With these flags trivy uses the checks built into it, and contacts no one.
	printed,
		err := rig.IsolatedCommand(t, rig.Tool(t, "trivy"), "config", "--skip-check-update", "--skip-version-check",
		"--disable-telemetry",
		"--quiet", "--format", "json", generateExamples(t)).Output()
	require.NoError(t, err)
	var report struct {
		Results []struct{ Misconfigurations []struct{ ID string } }
	}
	require.NoError(t, json.Unmarshal(printed, &report))
	found := map[string]bool{}
	for _, result := range report.Results {
		for _, finding := range result.Misconfigurations {
			found[finding.ID] = true
		}
	}
	explained := regexp.MustCompile(`AWS-\d{4}`).FindAllString(string(rig.ReadFile(t, "../docs/reference/permissions.md")), -1)
	require.NotEmpty(t, explained)
	assert.ElementsMatch(t, explained, slices.Collect(maps.Keys(found)))
}
