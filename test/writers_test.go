//go:build e2e

package test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"

	"github.com/genhcl/genhcl/test/internal/rig"
)

func TestAnyTextReachesTerraformAsTheSameText(t *testing.T) {
	t.Parallel()
	stack, want := tf.NewStack(), map[string]any{}
	dash := stack.Variable(tf.Variable{Name: "dash", Default: tf.Text("-")})
	for seed := range 500 {
		text, name := testkit.AwkwardText().Example(seed), fmt.Sprintf("t%d", seed)
		stack.Output(name, tf.Tuple{
			tf.Text(text),
			stack.Variable(tf.Variable{Name: name, Default: tf.Text(text)}),
			tf.Concat(tf.Text(text), dash, tf.Text(text)),
			tf.Object{}.With(text, tf.Text(text)),
		})
		text = norm.NFC.String(text)
		want[name] = []any{text, text, text + "-" + text, map[string]any{text: text}}
	}

	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			r := rig.NewRoot(t, program, nil)
			for format := range rig.FileNames {
				putStack(r, ".", format, stack)
				changes := r.MustPlan().OutputChanges
				require.Len(t, changes, len(want))
				for name, change := range changes {
					assert.Equal(t, want[name], change.After, format)
				}
			}
		})
	}
}

// The two files contain every kind of block that package tf can write.
func TestEveryKindOfBlockMeansTheSameInBothFormats(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", rig.NewAWS(t))
	rig.WriteFile(t, r.Dir+"/child/main.tf", []byte(`terraform {
		required_providers { aws = { source = "hashicorp/aws" } }
	}
	variable "zones" {}
	output "name" { value = length(var.zones[0]) }`))
	var plans []testkit.Resources
	for format, file := range map[string]string{"json": "blocks.tf.json", "hcl": "blocks.tf"} {
		r.Put(".", format, rig.ReadFile(t, "../tf/testdata/"+file))
		r.Initialize() // the second init fails if the two formats give different backends
		plan := r.MustPlan()
		assert.Equal(t, "${dev}", plan.OutputChanges["env"].After, format)
		assert.Equal(t, "As in ${this}.", plan.Config.RootModule.Outputs["env"].Description, format)
		assert.Equal(t, "As in ${this}.", plan.Config.RootModule.Variables["env"].Description, format)
		assert.Contains(t, string(rig.ReadFile(t, r.Dir+"/.terraform/terraform.tfstate")), `"${kept}.tfstate"`, format)
		assert.Equal(t, []any{"${dev}", 1.0, "${${DEV}"}, plan.OutputChanges["one_of_each"].After, format)
		plans = append(plans, planned(plan, ""))
	}
	assert.Equal(t, "us-west-2", plans[0]["aws_s3_bucket.logs"].Text("region"))
	assert.Equal(t, map[string]any{"a": "b", "c": "${d}"}, plans[0]["aws_security_group.any"]["tags"])
	assert.Equal(t, "8", plans[0]["aws_security_group.any"].Text("name"))
	assert.Equal(t, plans[0], plans[1])
}
