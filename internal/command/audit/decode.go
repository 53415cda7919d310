package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
)

// jsonStart matches the first character of a JSON object or array, or of a URL-encoded policy.
var jsonStart = regexp.MustCompile(`^\s*(\{|\[|%7B)`)

// decode parses a file into maps, slices and scalars. A file that matches jsonStart is JSON, and any other is YAML.
//
// The YAML parser is not used for JSON. It needs over 100 times a file's size in memory, which is too much for a large
// Terraform state. It also rejects valid JSON such as "\ud83d\ude00", and misreads JSON that lacks a comma.
func decode(content []byte) (any, error) {
	// Trim the end, so that a final YAML block scalar has the same value whether or not the file ends with a newline.
	content = bytes.TrimRight(content, " \t\r\n")
	switch {
	case len(content) == 0:
		return nil, errors.New("is empty")
	case jsonStart.Match(content):
		return policyeval.DecodeJSON(content)
	default:
		return decodeYAML(content)
	}
}

// decodeYAML parses one YAML document. CloudFormation's short forms become the same data as in a JSON template:
// !Sub x becomes {"Fn::Sub": x}.
func decodeYAML(content []byte) (any, error) {
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&root); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("is not valid YAML: %s; if it is JSON, remove everything before the first {",
			strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil, errors.New("contains more than one YAML document; put each document in its own file")
	}
	if len(root.Content) == 0 {
		return nil, nil
	}
	return fromNode(root.Content[0])
}

// fromNode converts a YAML node to maps, slices and strings. Scalars stay strings, so that an account ID keeps its
// leading zeros.
func fromNode(node *yaml.Node) (any, error) {
	children := make([]any, len(node.Content))
	for i, child := range node.Content {
		var err error
		if children[i], err = fromNode(child); err != nil {
			return nil, err
		}
	}
	var value any
	switch {
	case node.Kind == yaml.AliasNode:
		return nil, fmt.Errorf("line %d: YAML aliases are not supported; write the value in full", node.Line)
	case node.Kind == yaml.SequenceNode:
		value = children
	case node.Kind == yaml.MappingNode:
		mapping := map[string]any{}
		for i := 0; i < len(children); i += 2 {
			key := node.Content[i]
			if _, isDuplicate := mapping[key.Value]; isDuplicate {
				return nil, fmt.Errorf("line %d: the key %s appears twice; merge the two values", key.Line, key.Value)
			}
			mapping[key.Value] = children[i+1]
		}
		value = mapping
	case node.ShortTag() != "!!null":
		value = node.Value
	}
	switch name, isTagged := strings.CutPrefix(node.Tag, "!"); {
	case !isTagged || name == "" || strings.HasPrefix(name, "!"): // no tag, or a standard tag such as !!str
		return value, nil
	case name == "Ref" || name == "Condition":
		return map[string]any{name: value}, nil
	default:
		return map[string]any{"Fn::" + name: value}, nil
	}
}

// at follows a path of keys through decoded JSON or YAML. It returns nil if the path does not exist.
func at(data any, keys ...string) any {
	for _, key := range keys {
		data = fields(data)[key]
	}
	return data
}

// fields returns data as an object, or nil if data is not an object.
func fields(data any) map[string]any {
	mapping, _ := data.(map[string]any)
	return mapping
}

// items returns data as a list. A single value becomes a list with one item.
func items(data any) []any {
	if list, isList := data.([]any); isList || data == nil {
		return list
	}
	return []any{data}
}

// text returns a scalar as a string, or "" if data is not a scalar.
func text(data any) string {
	switch data := data.(type) {
	case policyeval.Unknown:
		return data.Text()
	case string, bool, json.Number:
		return fmt.Sprint(data)
	}
	return ""
}
