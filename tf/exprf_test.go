package tf_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/tf"
)

func TestExprfKeepsTextAndReferences(t *testing.T) {
	got := tf.Exprf("[for n in %s: n*%s if n != %s]", tf.Expr("var.a"), tf.Expr("var.b + 1"), tf.Text("${HOME}"))
	assert.Equal(t, `${[for n in var.a : n * (var.b + 1) if n != "$${HOME}"]}`, got.String())
	assert.Equal(t, []string{"var.a", "var.b"}, got.References())
	assert.Equal(t, "${var.a[0]}", tf.Exprf("%s[0]", tf.Expr("var.a")).String())
	require.Error(t, tf.Exprf("%s + %s", tf.Number(1)).Err())
	require.Error(t, tf.Exprf("%s +", tf.Number(1)).Err())
}

func TestExprfTakesANamedValue(t *testing.T) {
	stack := tf.NewStack()
	stack.Output("o", tf.Exprf("upper(%s)", tf.Format("a-%s", tf.Expr("var.a")).Named("name", "")))
	assert.Contains(t, hclOf(t, stack), "value = upper(local.name)")
}
