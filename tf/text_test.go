package tf_test

import (
	"bytes"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

var scope = &hcl.EvalContext{
	Variables: map[string]cty.Value{"x": cty.StringVal(`"X"`)},
	Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc, "coalesce": stdlib.CoalesceFunc},
}

// readBack writes a stack of one block in both formats, and evaluates one attribute with HCL's own parsers.
// It returns the value for each file, by the file's content.
func readBack(
	t require.TestingT, stack *tf.Stack, kind, attribute string, ctx *hcl.EvalContext,
) map[string]cty.Value {
	var asJSON, asHCL bytes.Buffer
	require.NoError(t, stack.WriteJSON(&asJSON))
	require.NoError(t, stack.WriteHCL(&asHCL))
	jsonFile, diags := hcljson.Parse(asJSON.Bytes(), "main.tf.json")
	require.Empty(t, diags, asJSON.String())
	hclFile, diags := hclsyntax.ParseConfig(asHCL.Bytes(), "main.tf", hcl.InitialPos)
	require.Empty(t, diags, asHCL.String())

	values := map[string]cty.Value{}
	for _, file := range []*hcl.File{jsonFile, hclFile} {
		schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: []string{"name"}}}}
		content, diags := file.Body.Content(schema)
		require.Empty(t, diags)
		attrs, diags := content.Blocks[0].Body.JustAttributes()
		require.Empty(t, diags)
		values[string(file.Bytes)], diags = attrs[attribute].Expr.Value(ctx)
		require.Empty(t, diags, string(file.Bytes))
	}
	return values
}

func assertEvaluates(t require.TestingT, value tf.Value, want cty.Value) {
	stack := tf.NewStack()
	stack.Output("o", value)
	for source, got := range readBack(t, stack, "output", "value", scope) {
		require.True(t, want.RawEquals(got), "want %#v\ngot  %#v\nfrom %s", want, got, source)
	}
}

func TestAnyTextSurvivesBothWriters(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		a, b := testkit.AwkwardText().Draw(t, "a"), testkit.AwkwardText().Draw(t, "b")
		mixed, mixedWant := tf.Concat(tf.Text(a), tf.Expr("x"), tf.Text(b), tf.Expr("x")), a+`"X"`+b+`"X"`

		assertEvaluates(t, tf.Text(a), cty.StringVal(a))
		assertEvaluates(t, tf.Concat(tf.Text(a), tf.Text(b)), cty.StringVal(a+b))
		assertEvaluates(t, mixed, cty.StringVal(mixedWant))
		assertEvaluates(t, tf.Call("coalesce", mixed), cty.StringVal(mixedWant))

		for key, keyWant := range map[*tf.String]string{new(tf.Text(a)): a, &mixed: mixedWant} {
			object := tf.Object{{Key: *key, Value: tf.TextList(b)}}
			want := cty.ObjectVal(map[string]cty.Value{keyWant: cty.TupleVal([]cty.Value{cty.StringVal(b)})})
			assertEvaluates(t, object, want)

			encoded, err := stdlib.JSONEncode(want)
			require.NoError(t, err)
			assertEvaluates(t, tf.JSON(object), encoded)
		}
	})
}

// Terraform does not evaluate a variable's default, so in JSON the default is not a template.
func TestAnyTextSurvivesAsADefault(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text := testkit.AwkwardText().Draw(t, "text")
		stack := tf.NewStack()
		stack.Variable(tf.Variable{Name: "v", Default: tf.Object{}.With(text, tf.Text(text))})
		want := cty.ObjectVal(map[string]cty.Value{text: cty.StringVal(text)})
		for source, got := range readBack(t, stack, "variable", "default", nil) {
			require.True(t, want.RawEquals(got), "want %#v\ngot  %#v\nfrom %s", want, got, source)
		}
	})
}

func TestAnExpressionFitsAnywhere(t *testing.T) {
	for _, source := range []string{
		"x", " x\n", "x # why", "x // why", "/* why */ x", "true ?\n x :\n null", `{ a = x }["a"]`, `"${x}"`,
		"coalesce(x, <<EOT\nother\nEOT\n)",
	} {
		expr := tf.Expr(source)
		require.NoError(t, expr.Err())
		assertEvaluates(t, expr, cty.StringVal(`"X"`))
		assertEvaluates(t, tf.Format("<%s>", expr), cty.StringVal(`<"X">`))
		assertEvaluates(t, tf.JSON(tf.Object{{Key: expr, Value: expr}}), cty.StringVal(`{"\"X\"":"\"X\""}`))
	}
}

func TestEncodedJSONHasSortedKeysAndEveryType(t *testing.T) {
	value := tf.Object{}.With("b", tf.Tuple{tf.Number(1.5), tf.Bool(false), nil}).With("a", tf.ListOf()).
		With("d", tf.JSON(tf.Object{})).With("c", tf.TextMap(map[string]string{"k": "v"}))
	assertEvaluates(t, tf.JSON(value), cty.StringVal(`{"a":[],"b":[1.5,false,null],"c":{"k":"v"},"d":"{}"}`))
}

func TestMalformedStrings(t *testing.T) {
	for _, source := range []string{"", "a b", "a}${b", "${a}", "a\nb = c", `"open`, "a) + (b"} {
		require.ErrorContains(t, tf.Expr(source).Err(), "not a Terraform expression", "%q", source)
		require.ErrorContains(t, tf.ListExpr(source).Err(), "not a Terraform expression", "%q", source)
	}
	require.ErrorContains(t, tf.Text("\xff").Err(), "not UTF-8")
	require.ErrorContains(t, tf.Format("%s %s", tf.Text("a")).Err(), "takes 2 arguments, not 1")
	assert.ErrorContains(t, tf.Call("a b").Err(), "function name")
}

func TestUnsetIsNotEmpty(t *testing.T) {
	_, literal := tf.String{}.Literal()
	assert.False(t, literal)
	assert.True(t, tf.String{}.IsZero())
	assert.False(t, tf.Text("").IsZero())
	assert.True(t, tf.List{}.IsZero())
	assert.False(t, tf.ListOf().IsZero())
}
