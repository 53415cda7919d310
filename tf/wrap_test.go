package tf_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

// assertMessageKeepsItsValue writes message as an error_message, where every kind of long value is broken. HCL's own
// parser must get the same value as from the one line in JSON, and its formatter must change nothing.
func assertMessageKeepsItsValue(t require.TestingT, message tf.String) (written string) {
	ctx := &hcl.EvalContext{Variables: scope.Variables, Functions: maps.Clone(scope.Functions)}
	ctx.Functions["join"] = stdlib.JoinFunc
	plain := tf.NewStack()
	plain.Output("o", message)
	stack := tf.NewStack()
	stack.Variable(tf.Variable{Name: "v", Validations: []tf.Condition{{Test: tf.Expr("true"), Message: message}}})
	written = hclOf(t, stack)
	require.Equal(t, string(hclwrite.Format([]byte(written))), written)

	file, diags := hclsyntax.ParseConfig([]byte(written), "main.tf", hcl.InitialPos)
	require.Empty(t, diags, written)
	got, diags := file.Body.(*hclsyntax.Body).Blocks[0].Body.Blocks[0].Body.Attributes["error_message"].Expr.Value(ctx)
	require.Empty(t, diags, written)
	for _, want := range readBack(t, plain, "output", "value", ctx) {
		require.True(t, want.RawEquals(got), "want %#v\ngot  %#v\nfrom %s", want, got, written)
	}
	return written
}

func TestALongMessageKeepsItsText(t *testing.T) {
	piece := rapid.OneOf(
		rapid.Map(testkit.AwkwardText(), tf.Text),
		rapid.SampledFrom([]tf.String{
			tf.Text(" "), tf.Text("Several plain words. "), tf.Text(strings.Repeat("long", 15)), tf.Expr("x"),
			tf.Expr(`coalesce("a } b ${x}", " ")`),
		}),
	)
	rapid.Check(t, func(t *rapid.T) {
		assertMessageKeepsItsValue(t, tf.Concat(rapid.SliceOfN(piece, 2, 30).Draw(t, "pieces")...))
	})
}

// randomSource returns the source of an expression whose value is a string.
func randomSource(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{
			`x`, `"a, b ? c : (d"`, `"\" ${x} $${ ]"`, `"` + strings.Repeat("word ", 9) + `"`,
		}).Draw(t, "leaf")
	}
	form := rapid.SampledFrom([]string{
		`coalesce(%s, %s)`, `coalesce([%s, %s]...)`, `join("-", [%s, %s, ])`, `jsonencode({ a = %s, "b c" = %s })`,
		`jsonencode({ a : %s })`, `(%s)`, `(%s) == x ? %s : %s`, `(%s) != "" && (%s) == x || !true ? %s : %s`,
		`jsonencode([for v in [%s] : %s])`, `jsonencode([for v in [%s] : v if v != (%s)])`, `[%s, %s][1]`,
		`jsonencode({ for v in [%s] : v => %s })`, `"<${%s}>"`, `jsonencode(coalesce(%s) != "")`,
	}).Draw(t, "form")
	operands := make([]any, strings.Count(form, "%s"))
	for i := range operands {
		operands[i] = randomSource(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	}
	return fmt.Sprintf(form, operands...)
}

func TestALongExpressionKeepsItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { assertMessageKeepsItsValue(t, tf.Expr(randomSource(t, 4))) })
}

func TestLongLinesAreBroken(t *testing.T) {
	long := `"` + strings.Repeat("x", 60) + `"`
	for source, want := range map[string]string{
		`coalesce(L, L)`:             "coalesce(|L,|L,|)",
		`join("", [L, L])`:           `join("", [|L,|L,|])`,
		`jsonencode({a = L, b = L})`: "jsonencode({|a = L|b = L|})",
		`x == "" ? L : L`:            `(|x == ""|? L|: L|)`,
		`coalesce(L, L) != ""`:       `coalesce(|L,|L,|) != ""`,
		`"One: ${L}. Two: ${L}"`:     `join(" ", [|"One: ${L}.",|"Two: ${L}",|])`,
	} {
		lines := strings.Split(assertMessageKeepsItsValue(t, tf.Expr(strings.ReplaceAll(source, "L", long))), "\n")
		for i, line := range lines {
			lines[i] = strings.TrimSpace(strings.ReplaceAll(line, long, "L"))
		}
		assert.Contains(t, strings.Join(lines, "|"), "error_message = "+want+"|")
	}
}
