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

// requireTflintPasses runs one of tflint's presets on a folder. Any finding fails the test, even a notice.
func requireTflintPasses(t *testing.T, folder, preset string, flags ...string) {
	t.Helper()
	settings := filepath.Join(t.TempDir(), "tflint.hcl")
	rig.WriteFile(t, settings, fmt.Appendf(nil, "plugin \"terraform\" {\nenabled = true\npreset = %q\n}\n", preset))
	flags = append(flags, "--chdir", folder, "--config", settings)
	printed, err := rig.IsolatedCommand(t, rig.Tool(t, "tflint"), flags...).CombinedOutput()
	require.NoError(t, err, string(printed))
	require.Empty(t, string(printed))
}

func TestTflintIsClean(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob(filepath.Join(generateExamples(t), "*"))
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		requireTflintPasses(t, folder, "recommended")
	}
}

// A fragment relies on the terraform block of the root that it is in.
const fragmentSettings = `terraform {
  required_version = ">= 1.5.7"
  required_providers {
    %s  = { source = %q, version = ">= 1" }
    helm = { source = "hashicorp/helm", version = ">= 3" }
  }
}
`

func TestEveryKindOfEveryCloudPassesAllOfTflintsRules(t *testing.T) {
	t.Parallel()
	for _, cloud := range []struct{ provider, source, config, module string }{
		{"aws", "hashicorp/aws", "promises/testdata/frozen/install.yaml", "../examples/module/genhcl.yaml"},
		{"azurerm", "hashicorp/azurerm", "../examples/azure/basic.yaml", "promises/testdata/frozen/azure-module.yaml"},
		{
			"alicloud", "aliyun/alicloud", "../examples/alibaba/basic.yaml",
			"promises/testdata/frozen/alibaba-module.yaml",
		},
	} {
		for format := range rig.FileNames {
			t.Run(cloud.provider+"/"+format, func(t *testing.T) {
				t.Parallel()
				generate := func(config, kind string) string {
					folder := t.TempDir()
					runGenhcl(t, "-c", config, "-o", folder, "--format", format, "--kind", kind)
					return folder
				}
				// This rule is for modules: it wants a main.tf, a variables.tf and an outputs.tf.
				const oneFile = "--disable-rule=terraform_standard_module_structure"
				requireTflintPasses(t, generate(cloud.config, "root"), "all", oneFile)

				fragment := generate(cloud.config, "fragment")
				rig.WriteFile(t, filepath.Join(fragment, "versions.tf"),
					fmt.Appendf(nil, fragmentSettings, cloud.provider, cloud.source))
				requireTflintPasses(t, fragment, "all", oneFile)

				requireTflintPasses(t, generate(cloud.module, "module"), "all")
			})
		}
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
