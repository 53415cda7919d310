package config_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

// examples returns the repository's sample config and its example configs, by path.
func examples(t require.TestingT) map[string][]byte {
	paths, err := filepath.Glob("../../examples/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	nested, err := filepath.Glob("../../examples/*/*.yaml")
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, path := range slices.Concat(paths, nested, []string{"../cli/testdata/sample.yaml"}) {
		files[path], err = os.ReadFile(path)
		require.NoError(t, err)
	}
	return files
}

// cases returns the configs of an archive in testdata.
func cases(t require.TestingT, name string) []txtar.File {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	require.NoError(t, err)
	return archive.Files
}

func FuzzLoad(f *testing.F) {
	for _, source := range slices.SortedFunc(maps.Values(examples(f)), bytes.Compare) {
		f.Add(source)
	}
	for _, file := range append(cases(f, "errors"), cases(f, "warnings")...) {
		f.Add(file.Data)
	}
	f.Add([]byte(`{name: {expr: 'a["${b}"]'}, cluster: {name: a, region: eu-west-1},
		karpenter: {version: 1.14}, tags: {"${a}": "%{b}"},
		controller: {passRoleArns: {expr: a}, role: {description: '$${a}"\'},
			statements: [{Action: "a:b", Resource: "*", Condition: {Bool: {"a:${b}": c}}}]},
		nodes: {access: aws-auth, applyAwsAuth: true, awsAuth: {binary: "~/a b"}},
		terraform: {backend: {remote: {a: [b], workspaces: {c: d}}}}}`))
	f.Add([]byte(commentedJSON))

	const diagnostics = `\A(.+:[1-9]\d*:[1-9]\d*: .+\n?)+\z`
	f.Fuzz(func(t *testing.T, source []byte) {
		loaded, err := load("f.json", source)
		if err != nil {
			require.Regexp(t, diagnostics, err.Error())
			loaded, err = load("f", source)
		}
		if err != nil {
			require.Regexp(t, diagnostics, err.Error())
			return
		}
		var asJSON, asHCL bytes.Buffer
		require.NoError(t, loaded.Stack().WriteJSON(&asJSON))
		require.NoError(t, loaded.Stack().WriteHCL(&asHCL))
		_, problems := hclsyntax.ParseConfig(asHCL.Bytes(), "main.tf", hcl.InitialPos)
		require.Empty(t, problems)

		file, problems := hcljson.Parse(asJSON.Bytes(), "main.tf.json")
		require.Empty(t, problems)
		blocks, problems := file.Body.JustAttributes()
		require.Empty(t, problems)
		for _, kind := range []string{"resource", "data", "provider", "locals"} {
			if block := blocks[kind]; block != nil {
				requireTemplatesParse(t, block.Expr)
			}
		}
	})
}

// requireTemplatesParse parses each string and key of a JSON value, as Terraform will.
func requireTemplatesParse(t *testing.T, expr hcl.Expression) {
	pairs, _ := hcl.ExprMap(expr) // nil unless the value is an object
	items, _ := hcl.ExprList(expr)
	for _, pair := range pairs {
		items = append(items, pair.Key, pair.Value)
	}
	for _, item := range items {
		requireTemplatesParse(t, item)
	}
	if len(items) > 0 {
		return
	}
	if value, _ := expr.Value(nil); value.Type() == cty.String {
		_, problems := hclsyntax.ParseTemplate([]byte(value.AsString()), "main.tf.json", hcl.InitialPos)
		require.Empty(t, problems, value.AsString())
	}
}
