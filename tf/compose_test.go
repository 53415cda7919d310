package tf_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

func anyString() *rapid.Generator[tf.String] {
	expression := rapid.Map(rapid.SampledFrom([]string{
		"x", "a.b[0].c", "a[ * ].b", "1+2", "- 1", "!a", "{a=1}", "{a=1}.a",
		"[for k,v in a:v if k!=1]", `"${ x }"`, "f(a...)", "a ?\n b : c", "x # why",
	}), tf.Expr)
	piece := rapid.OneOf(
		rapid.Map(testkit.AwkwardText(), tf.Text), rapid.Map(rapid.StringMatching(`[a-z-]{1,40}`), tf.Text), expression)
	return rapid.Map(rapid.SliceOfN(piece, 1, 2), func(pieces []tf.String) tf.String { return tf.Concat(pieces...) })
}

func anyValue(t *rapid.T, depth int) tf.Value {
	several := func() (values tf.Tuple) {
		for range rapid.IntRange(0, 4).Draw(t, "count") {
			values = append(values, anyValue(t, depth-1))
		}
		return values
	}
	switch rapid.IntRange(0, min(8, 2+6*depth)).Draw(t, "kind") {
	case 0:
		return tf.Number(rapid.Float64Range(-9, 9).Draw(t, "number"))
	case 1:
		return tf.ListOf(rapid.SliceOfN(anyString(), 0, 3).Draw(t, "items")...)
	case 2:
		return anyString().Draw(t, "string")
	case 3:
		return several()
	case 4:
		return tf.JSON(anyValue(t, depth-1))
	case 5:
		return tf.Call("f", several()...)
	case 6:
		return tf.If(tf.Equal(anyValue(t, depth-1), nil), anyValue(t, depth-1), tf.Bool(true))
	}
	var object tf.Object
	for i, value := range several() {
		key := tf.Concat(anyString().Draw(t, "key"), tf.Text(fmt.Sprint("_", i)))
		object = append(object, tf.Field{Key: key, Value: value})
	}
	return object
}

func TestHCLIsFormattedLikeTerraformFmt(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		stack := tf.NewStack()
		stack.Add(&tf.Generic{Meta: tf.Meta{Label: "b"}, Type: "a", Attributes: tf.Object{}.
			With("first", anyValue(t, 2)).With("second_one", anyValue(t, 1)).With("z", anyValue(t, 0))})
		var out bytes.Buffer
		require.NoError(t, stack.WriteHCL(&out))
		require.Equal(t, string(hclwrite.Format(out.Bytes())), out.String())
	})
}

func TestAnOperandKeepsItsMeaning(t *testing.T) {
	no := tf.Expr("true && false")
	assertEvaluates(t, tf.Equal(tf.Bool(false), no), cty.True)
	assertEvaluates(t, tf.NotEqual(tf.Expr("true ? 1 : 2"), tf.Number(1)), cty.False)
	nested := tf.If(no, no, tf.Equal(tf.Expr("x"), nil))
	assertEvaluates(t, tf.If(nested, tf.Text("a"), tf.Text("b")), cty.StringVal("b"))
	assert.ErrorContains(t, tf.Equal(tf.Expr("a b"), nil).Err(), "not a Terraform expression")
}

func TestReferences(t *testing.T) {
	for source, want := range map[string][]string{
		"var.a.b": {"var.a"}, "aws_vpc.a[0].id": {"aws_vpc.a"}, "data.t.n.id": {"data.t.n"},
		"module.m[*].x":                        {"module.m"},
		`"${local.a}${local.a}${path.module}"`: {"local.a"}, "[for s in var.b : s.id]": {"var.b"},
		"f(data.t.n[0])": {"data.t.n"},
		"self.arn":       {"self.arn"}, "true": nil, "null": nil,
	} {
		assert.Equal(t, want, tf.Expr(source).References(), source)
	}
	assert.Equal(t, []string{"var.a"}, tf.Local("b", tf.Expr("var.a")).References())
}

func TestMaps(t *testing.T) {
	base := tf.TextMap(map[string]string{"b": "1", "a": "1"})
	merged := tf.Merge(tf.Map{}, base, tf.MapOf(map[string]tf.String{"b": tf.Expr("x")})).With("${c}", tf.Text(""))
	assertEvaluates(t, merged, cty.ObjectVal(map[string]cty.Value{
		"a": cty.StringVal("1"), "b": cty.StringVal(`"X"`), "${c}": cty.StringVal(""),
	}))
	assert.Equal(t, map[string]tf.String{"a": tf.Text("1"), "b": tf.Text("1")}, maps.Collect(base.Known()))

	open := tf.Merge(base, tf.MapExpr("var.tags"))
	assert.Equal(t, `${merge({ a = "1", b = "1" }, var.tags)}`, open.Expression().String())
	assert.Equal(t, maps.Collect(base.Known()), maps.Collect(open.Known()))
	assert.True(t, tf.Merge(tf.TextMap(nil)).IsZero())
	assert.ErrorContains(t, tf.Text("a").AsMap().Expression().Err(), "is a string, not a map")
}

func TestOnlyAnOptionalVariableFallsBack(t *testing.T) {
	optional := tf.Variable{Name: "a", Default: tf.Null()}.Ref()
	assert.Equal(t, `${coalesce(var.a, "b")}`, optional.Or(tf.Text("b")).String())
	assert.Equal(t, `${var.a}`, tf.Variable{Name: "a", Default: tf.Text("")}.Ref().Or(tf.Text("b")).String())
	assert.Equal(t, `${var.a}`, optional.Or(tf.String{}).String())
}

func TestAFragmentMayReferToOtherFiles(t *testing.T) {
	stack := &tf.Stack{Fragment: true}
	stack.RequireTerraform(">= 1.5.7")
	stack.Add(&bucket{Meta: tf.Meta{Label: "a", Provider: "aws.west"}, Name: tf.Expr("module.names.bucket")})
	var out bytes.Buffer
	require.NoError(t, stack.WriteHCL(&out))
	assert.NotContains(t, out.String(), "terraform")
}

func TestTextCannotBreakTheReadmesTable(t *testing.T) {
	stack := tf.NewStack()
	stack.Variable(tf.Variable{Name: "a", Description: "One|two\nthree", Default: tf.Text("`x`")})
	files, err := stack.ModuleHCL()
	require.NoError(t, err)
	assert.Equal(t, "## Inputs\n\n| Name | Type | Default | Description |\n| --- | --- | --- | --- |\n"+
		"| `a` | `any` | `` \"`x`\" `` | One\\|two three |\n", string(files[len(files)-1].Content))
}

func TestConcurrentUseOfOneStack(t *testing.T) {
	stack, shared := tf.NewStack(), &account{tf.Meta{Label: "me"}}
	var all sync.WaitGroup
	for i := range 50 {
		all.Go(func() {
			name := fmt.Sprint("n", i)
			stack.RequireProvider(tf.Requirement{Name: "aws", Source: "hashicorp/aws"})
			variable := stack.Variable(tf.Variable{Name: name})
			own := &bucket{Meta: tf.Meta{Label: name}, Name: tf.Concat(variable, tf.Ref(shared, "id"))}
			stack.Add(shared, own)
			stack.Output(name, tf.JSON(tf.Ref(own, "arn")))
			assert.NoError(t, stack.WriteJSON(io.Discard))
			assert.NoError(t, stack.WriteHCL(io.Discard))
		})
	}
	all.Wait()
	var out bytes.Buffer
	require.NoError(t, stack.WriteJSON(&out))
	assert.Len(t, testkit.ParseResources(t, out.Bytes()), 51)
}

type pair [2]tf.Resource

func (p pair) AddTo(stack *tf.Stack) { stack.Add(p[0], p[1]) }

func TestAfterDependsOnTheComponentsResourcesInTheStack(t *testing.T) {
	generic := func(kind, label string) *tf.Generic { return &tf.Generic{Meta: tf.Meta{Label: label}, Type: kind} }
	made, read, last := generic("a", "made"), generic("data.a", "read"), generic("a", "last")
	last.DependsOn = []tf.Resource{made}
	last.After = []tf.Component{
		pair{made, read}, pair{generic("a", "elsewhere"), last}, pair{generic("a", "added"), made}, nil,
	}
	stack := tf.NewStack()
	stack.Include(last.After[0], last.After[2])
	stack.Add(last)
	var out strings.Builder
	require.NoError(t, stack.WriteHCL(&out))
	assert.Contains(t, out.String(), "depends_on = [a.made, a.added]")
}

func TestForLoopsInGoOrInTerraform(t *testing.T) {
	wrap := func(item tf.String) tf.Value { return tf.Object{}.With("id", item) }
	assert.Equal(t, tf.Tuple{wrap(tf.Text("a"))}, tf.For(tf.TextList("a"), wrap))
	loop, _ := tf.For(tf.ListExpr("var.ids"), wrap).(tf.String)
	assert.Equal(t, "${[for item in var.ids : { id = item }]}", loop.String())
	assert.Equal(t, []string{"var.ids"}, loop.References())
}

func TestAnImportNeedsItsResourceAndAPlainID(t *testing.T) {
	write := func(address, id string) (string, error) {
		stack := &tf.Stack{Complete: true}
		stack.Add(&tf.Trigger{Meta: tf.Meta{Label: "a"}})
		stack.Import(address, id)
		var out strings.Builder
		err := stack.WriteHCL(&out)
		return out.String(), err
	}
	written, err := write("terraform_data.a", `x"y`)
	require.NoError(t, err)
	assert.Contains(t, written, "import {\n  to = terraform_data.a\n  id = \"x\\\"y\"\n}")
	_, err = write("terraform_data.b", "x")
	require.ErrorContains(t, err, "not in the stack")
	_, err = write("terraform_data.a", "${x}")
	require.ErrorContains(t, err, "as a literal value")
	_, err = write("a b", "x")
	assert.ErrorContains(t, err, "not a Terraform expression")
}

func TestWithSetsAKeyAndLeavesTheOriginal(t *testing.T) {
	first := tf.Object{}.With("a", tf.Number(1)).With("b", tf.Number(2))
	encoded, err := json.Marshal([]tf.Object{first.With("a", tf.Number(3)), first})
	require.NoError(t, err)
	assert.Equal(t, `[{"a":3,"b":2},{"a":1,"b":2}]`, string(encoded))
}

func TestEveryValueMarshalsAsPlainJSON(t *testing.T) {
	encoded, err := json.Marshal([]tf.Value{
		tf.Text("a"), tf.Expr("var.b"),
		tf.String{},
		tf.TextList("c"), tf.TextMap(map[string]string{"d": "e"}),
		tf.Tuple{tf.Text("f"), tf.Bool(true), tf.Number(1)},
		tf.JSON(tf.TextList("g")),
	})
	require.NoError(t, err)
	assert.JSONEq(t, `["a", "${var.b}", null, ["c"], {"d": "e"}, ["f", true, 1], "[\"g\"]"]`, string(encoded))
}

func TestAKeyOfSeveralLinesIsSetApartFromItsNeighbours(t *testing.T) {
	stack := tf.NewStack()
	stack.Output("o", tf.Object{
		{Key: tf.Text("a"), Value: tf.Number(1)},
		{Key: tf.Format("%s:sub", tf.Expr("x # why")), Value: tf.Number(2)},
		{Key: tf.Text("long_name"), Value: tf.Number(3)},
	})
	var out strings.Builder
	require.NoError(t, stack.WriteHCL(&out))
	assert.Contains(t, out.String(), "    a = 1\n\n    \"${(\n      x # why\n    )}:sub\" = 2\n\n    long_name = 3\n")
}

func TestNamesAreValidatedAsHCLDoes(t *testing.T) {
	for _, name := range []string{"", "a", "_", "a-1", "1a", "-a", "a b", "a.b", "é", "e\u0301", "\u0301", "名前", "a😀"} {
		assert.Equal(t, hclsyntax.ValidIdentifier(name), tf.Call(name).Err() == nil, "%q", name)
	}
}
