package values_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

func TestOnlyExpressionsAreLeftToTerraform(t *testing.T) {
	terms := tf.Tuple{tf.Text("a"), tf.Expr("var.term")}
	o := values.Set(nil, "spec.userData", tf.Text("#!/bin/sh \necho ${HOME} 🚀\n"))
	o = values.Set(o, "spec.weight", tf.Expr("var.weight"))
	o = values.Set(o, "spec.terms", terms)
	o = values.Set(o, "spec.taints", tf.Tuple{tf.Object{}.With("key", tf.Text("gpu")).With("value", tf.Text("no"))})
	o = values.Set(o, "labels.team", tf.Expr("var.team"))
	o = o.With("paths", tf.Tuple{tf.TextList("limits", "cpu")}).With("unset", tf.List{})

	written, rest := values.AppendYAML(nil, o)

	assert.Equal(t, strings.Join([]string{
		"spec:",
		"  userData: |",
		"    #!/bin/sh ",
		"    echo ${HOME} 🚀",
		"  # weight: set by Terraform",
		"  # terms: set by Terraform",
		"  taints:",
		"    - key: gpu",
		`      value: "no"`,
		"# labels: set by Terraform",
		"paths:",
		"  - [limits, cpu]",
		"unset: null",
		"",
	}, "\n"), string(written))
	left, err := rest.MarshalJSON()
	require.NoError(t, err)
	assert.JSONEq(t, `{"spec": {"weight": "${var.weight}", "terms": ["a", "${var.term}"]},
		"labels": {"team": "${var.team}"}}`, string(left))
}

// sigs.k8s.io/yaml is the parser with which the Helm provider reads values.
func TestHelmReadsTheYAMLAsItReadsTheSameValuesInJSON(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n", " ", "  ", "\t", "\r", "a", "#", ": ", "- ", "---", "...", "|", "\\", `"`, "'", ",", "]", "é",
		"\u0303", "\u0338", "🚀", "\u2028", "\u00a0", "\x01", "no", "Null", "~", "<<", "1e3", "0o7", "1:30", "2026-01-01",
	}
	text := rapid.OneOf(testkit.AwkwardText(), rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8),
		func(chosen []string) string { return strings.Join(chosen, "") }))
	rapid.Check(t, func(t *rapid.T) {
		key, first, second := text.Draw(t, "key"), tf.Text(text.Draw(t, "first")), tf.Text(text.Draw(t, "second"))
		number := tf.Number(rapid.Float64Range(-1e12, 1e12).Draw(t, "number"))
		inner := tf.Object{}.With(key, first).With("the number", number).With("the last", second)
		o := tf.Object{}.With("text", first).With("empty", tf.Tuple{tf.Object{}, tf.Tuple{}, tf.Null(), tf.Bool(true)}).
			With("list", tf.Tuple{second, inner, tf.Tuple{first, inner}, tf.ListOf(first, second)}).With("map", inner)

		written, rest := values.AppendYAML(nil, o)

		require.Empty(t, rest)
		encoded, err := o.MarshalJSON()
		require.NoError(t, err)
		var want, got, gotOnWindows map[string]any
		require.NoError(t, json.Unmarshal(encoded, &want))
		read := norm.NFC.String(string(written)) // as by Terraform's file function
		require.NoError(t, yaml.Unmarshal([]byte(read), &got), read)
		require.Equal(t, want, got, read)
		require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(read, "\n", "\r\n")), &gotOnWindows))
		require.Equal(t, want, gotOnWindows, "after Git has changed the line endings")
	})
}
