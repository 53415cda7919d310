package tf_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/tf"
)

func TestAddressesListsEverythingThatIsDeclared(t *testing.T) {
	stack := tf.NewStack()
	stack.Variable(tf.Variable{Name: "region"})
	stack.Add(&tf.Trigger{Meta: tf.Meta{Label: "a"}, Input: tf.Local("name", tf.Text("prod"))})
	stack.Add(&tf.Module{Meta: tf.Meta{Label: "vpc"}, Source: "./vpc"})
	stack.Output("id", tf.Text("1"))

	addresses, err := stack.Addresses()
	require.NoError(t, err)
	assert.Equal(t, []string{"var.region", "local.name", "terraform_data.a", "module.vpc", "output.id"}, addresses)

	stack.Output("id", tf.Text("2"))
	_, err = stack.Addresses()
	assert.ErrorContains(t, err, "output.id is declared twice")
}
