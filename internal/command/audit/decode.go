package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// decodeYAML reads CloudFormation's YAML into the form that its JSON has: !Sub x is {"Fn::Sub": x}.
func decodeYAML(content []byte) (any, error) {
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err := decoder.Decode(&root); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return nil, errors.New("holds more than one YAML document")
	}
	if len(root.Content) == 0 {
		return nil, nil
	}
	return fromNode(root.Content[0])
}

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
		return nil, fmt.Errorf("line %d: CloudFormation takes no YAML alias", node.Line)
	case node.Kind == yaml.SequenceNode:
		value = children
	case node.Kind == yaml.MappingNode:
		mapping := map[string]any{}
		for i := 0; i < len(children); i += 2 {
			key := node.Content[i]
			if _, twice := mapping[key.Value]; twice {
				return nil, fmt.Errorf("line %d: the key %s is given twice", key.Line, key.Value)
			}
			mapping[key.Value] = children[i+1]
		}
		value = mapping
	case node.ShortTag() != "!!null":
		value = node.Value
	}
	switch name, isTagged := strings.CutPrefix(node.Tag, "!"); {
	case !isTagged || name == "" || strings.HasPrefix(name, "!"):
		return value, nil
	case name == "Ref" || name == "Condition":
		return map[string]any{name: value}, nil
	default:
		return map[string]any{"Fn::" + name: value}, nil
	}
}
