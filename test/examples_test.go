package test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// requirePoliciesAreKnown fails on a policy that is "known after apply".
func requirePoliciesAreKnown(t *testing.T, resources testkit.Resources) {
	t.Helper()
	require.NotEmpty(t, resources.Addresses("aws_iam_policy."))
	for kind := range testkit.PolicyAttributes {
		for _, address := range resources.Addresses(kind + ".") {
			resources.Policy(t, address)
		}
	}
}

// checkExample plans an example in both formats with both programs.
func checkExample(t *testing.T, cloud *fakeAWS, write func(r *root, format string)) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			r := newRoot(t, program, cloud)
			plans := map[string]*tfjson.Plan{}
			for _, format := range []string{"json", "hcl"} {
				write(r, format)
				if len(plans) == 0 {
					r.init()
				}
				if program == "terraform" {
					r.validate()
				}
				plans[format] = r.plan()
				requirePoliciesAreKnown(t, planned(plans[format], ""))
			}
			assert.Equal(t, plans["json"].ResourceChanges, plans["hcl"].ResourceChanges)
			assert.Equal(t, plans["json"].OutputChanges, plans["hcl"].OutputChanges)

			clean, files, err := r.FormatCheck(t.Context())
			require.NoError(t, err)
			assert.True(t, clean, "fmt would change %v", files)
		})
	}
}

func TestExamples(t *testing.T) {
	t.Parallel()
	cloud := newFakeAWS(t)
	cloud.createCluster("us-west-2", "minimal") // the only one that an example looks up

	configs, err := filepath.Glob("../examples/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, configs)
	for _, path := range append(configs, "../genhcl.yaml") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			config := string(readFile(t, path))
			checkExample(t, cloud, func(r *root, format string) { r.generate(config, format) })
		})
	}

	t.Run("library", func(t *testing.T) {
		t.Parallel()
		checkExample(t, cloud, func(r *root, format string) {
			asHCL := "-hcl=" + strconv.FormatBool(format == "hcl")
			printed, err := exec.CommandContext(r.t.Context(), "go", "run", "../examples/library", asHCL).Output()
			require.NoError(r.t, err)
			r.put(".", format, printed)
		})
	})
}
