package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/testkit"
)

// commentedJSON is the same config as plain.
const commentedJSON = `/* A, "b": */ { // it's "c": d,
	"cluster": {"name": "prod", /* "name": "old", */ "region": "eu-west-1"}, "karpenter": {"version": 1.10,},
	"$schema": "https://example.com/*", "controller": {"role": {"path": "/a/"}}, "tags": {
		// "Owner": "platform",
	}, "queue": {"enabled": true, "name": null}, "nodes": {"role": {"path": "/a/", "name": "nodes"}}}
	// The end`

func TestJSONWithCommentsGivesTheSameOutputAsYAML(t *testing.T) {
	for name, source := range map[string]string{
		"genhcl.json":  commentedJSON,
		"genhcl.jsonc": commentedJSON,
		"genhcl.yaml":  commentedJSON,
		"stdin":        commentedJSON,
		"WINDOWS.JSON": "\uFEFF" + strings.ReplaceAll(commentedJSON, "\n", "\r\n"),
	} {
		assert.Equal(t, string(generated(t, plain)), string(generatedFrom(t, name, source)), name)
	}
}

func TestJSONEscapesAreRead(t *testing.T) {
	output := generated(t, `{"cluster": {"name": "prod", "region": "eu-west-1"},
		"karpenter": {"version": "1.14"},
		"nodes": {"role": {"path": "\/a\/", "tags": {"Name": "\ud842\udfb7\u00e9"}}}}`)
	assert.Subset(t, testkit.ParseResources(t, output)["aws_iam_role.karpenter_node"],
		testkit.Attributes{"path": "/a/", "tags": map[string]any{"Name": "𠮷é"}})
}

func TestJSONErrorsHavePositions(t *testing.T) {
	for source, want := range map[string]string{
		`{"x-é": /* a */ [1, 2], "nme": 1}`:    "f.json:1:25: nme: unknown key",
		"{\r\n\t\"queue\": {\"name\": [1]}}":   "f.json:2:12: queue.name: expected text",
		"{\"name\": \"a\",\n \"name\": \"b\"}": "f.json:2:2: name: is already set on line 1",
		"{\r\"nme\": 1}":                       "f.json:2:1: nme: unknown key",
		`{"name": "\ud842"}`:                   "f.json:1:10: not valid JSON: this text has half of a",

		strings.Repeat("[", 200) + strings.Repeat("]", 200): "f.json:1:101: the file is nested more than 100 levels",
	} {
		_, err := load("f.json", []byte(source))
		assert.ErrorContains(t, err, want, source)
	}
}

func TestYAMLInAFileNamedJSONIsRead(t *testing.T) {
	assert.Equal(t, string(generated(t, plain)), string(generatedFrom(t, "genhcl.json", plain)))
}

func TestJSONNullIsAnEmptyConfig(t *testing.T) {
	_, err := load("genhcl.json", []byte("null\n"))
	require.ErrorContains(t, err, "the config is empty")
}

func TestOnlyHalfASurrogatePairIsAnError(t *testing.T) {
	for text, valid := range map[string]bool{
		`\ud83d\uDE00\ufffd`: true,
		`\\ud83d\ufffd`:      true,
		`\ud7ff\ufffd`:       true,
		`\ud83d`:             false,
		`\ude00\ud83d`:       false,
		`\ud83d\ud83d\ude00`: false,
	} {
		_, err := config.Parse("genhcl.json", []byte(`{"x-text": "`+text+`"}`))
		if valid {
			require.NoError(t, err, text)
		} else {
			require.ErrorContains(t, err, "surrogate pair", text)
		}
	}
}
