//go:build e2e

package test

import (
	"path/filepath"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// requirePoliciesAreKnown fails on a policy that is "known after apply".
func requirePoliciesAreKnown(t *testing.T, resources testkit.Resources) {
	t.Helper()
	require.NotEmpty(t,
		slices.Concat(resources.Addresses("aws_iam_policy."), resources.Addresses("aws_iam_role_policy.")))
	for kind, attribute := range testkit.PolicyAttributes {
		for _, address := range resources.Addresses(kind + ".") {
			require.NotEmpty(t, resources[address].Text(attribute), address)
		}
	}
}

// checkExample plans an example in both formats with Terraform, and compares the two plans. OpenTofu and the oldest
// Terraform plan one format each, and swap formats according to the example's index.
func checkExample(t *testing.T, cloud *rig.AWS, config string, index int) {
	both := []string{"json", "hcl"}
	for program, formats := range map[string][]string{
		"terraform": both, "tofu": {both[index%2]},
		rig.Oldest: {both[1-index%2]},
	} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			r := rig.NewRoot(t, program, cloud)
			rig.WriteFile(t, filepath.Join(r.Dir, "backend_override.tf"),
				[]byte("terraform {\n  backend \"local\" {}\n}\n"))
			var plans []*tfjson.Plan
			for _, format := range formats {
				r.Generate(config, format)
				r.InitOnce()
				if program == "terraform" {
					plans = append(plans, r.MustPlan())
				} else {
					_, err := r.Plan(t.Context())
					require.NoError(t, err)
				}
			}
			if program == "terraform" {
				r.MustValidate() // a plan succeeds in spite of warnings
				requirePoliciesAreKnown(t, planned(plans[0], ""))
				assert.Equal(t, plans[0].ResourceChanges, plans[1].ResourceChanges)
				assert.Equal(t, plans[0].OutputChanges, plans[1].OutputChanges)
			}
			r.RequireFormatted()
		})
	}
}

func exampleConfigs(t *testing.T) []string {
	configs, err := filepath.Glob("../examples/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, configs)
	return append(configs, testkit.Sample(t))
}

func TestExamples(t *testing.T) {
	t.Parallel()
	cloud := rig.NewAWS(t)
	cloud.CreateCluster("us-west-2", "minimal") // the only cluster that an example looks up

	for i, path := range exampleConfigs(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			checkExample(t, cloud, string(rig.ReadFile(t, path)), i)
		})
	}
}
