package scaffold

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/genhcl/genhcl/internal/command/scaffold/nodegroup"
)

// Draft is a config file that is being built. Keys keep the order in which they are first set.
type Draft struct {
	// Opening and Closing are the comments at the top and at the end of the file, without the leading #.
	Opening, Closing string

	root yaml.Node
	// appended has lines of YAML for the end of a top-level key's section.
	appended map[string]string
	err      error // Set collects its errors here, and Render and Load return them.
}

// Set sets a dotted key, such as nodes.role.name, to a value, with an optional comment. The value is written as
// encoding/json would encode it, so json tags and MarshalJSON methods apply. An empty string, slice or map leaves the
// key out. To write an empty value, pass a pointer to it.
func (d *Draft) Set(key string, value any, comment string) {
	v := reflect.ValueOf(value)
	if slices.Contains([]reflect.Kind{reflect.String, reflect.Slice, reflect.Map}, v.Kind()) && v.Len() == 0 {
		return
	}
	var parsed yaml.Node
	encoded, err := json.Marshal(value)
	if err == nil {
		err = yaml.Unmarshal(encoded, &parsed)
	}
	if err != nil {
		d.err = errors.Join(d.err, fmt.Errorf("%s: %w", key, err))
		return
	}
	name, node := d.entry(key)
	*node = *parsed.Content[0]
	d.useBlockStyle(key, node)
	if node.Kind == yaml.ScalarNode {
		node.LineComment = comment
	} else {
		name.HeadComment = comment
	}
}

// entry returns the key node and the value node of a dotted key. It adds what is missing.
func (d *Draft) entry(key string) (name, value *yaml.Node) {
	value = &d.root
	for step := range strings.SplitSeq(key, ".") {
		name, value = findOrAdd(value, step)
	}
	return name, value
}

// comment sets the comment above a key whose value is a mapping.
func (d *Draft) comment(key, text string) {
	name, _ := d.entry(key)
	name.HeadComment = text
}

// appendYAML adds indented lines to the section of a top-level key, unless there are none.
func (d *Draft) appendYAML(key, lines, comment string) {
	if lines == "" {
		return
	}
	d.comment(key, comment)
	if d.appended == nil {
		d.appended = map[string]string{}
	}
	d.appended[key] += lines
}

// clone returns a copy, in which keys can be set without changing d.
func (d *Draft) clone() *Draft {
	copied := *d
	copied.root, copied.appended = *cloneNode(&d.root), maps.Clone(d.appended)
	return &copied
}

func cloneNode(node *yaml.Node) *yaml.Node {
	copied := *node
	copied.Content = nil
	for _, child := range node.Content {
		copied.Content = append(copied.Content, cloneNode(child))
	}
	return &copied
}

// findOrAdd returns the key node and the value node of an entry in a mapping. It adds the entry if it is missing.
func findOrAdd(mapping *yaml.Node, key string) (name, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[0], pair[1]
		}
	}
	name, value = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}, &yaml.Node{Kind: yaml.MappingNode}
	mapping.Content = append(mapping.Content, name, value)
	return name, value
}

// useBlockStyle changes a value from JSON's style to YAML's usual style: no brackets, and quotes only where needed. It
// also records an error for a key named expr, because a config would read {expr: ...} as a Terraform expression.
func (d *Draft) useBlockStyle(key string, node *yaml.Node) {
	if !slices.Contains(nodegroup.YAML11Booleans, strings.ToLower(node.Value)) {
		node.Style = 0
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Value == "expr" {
			d.err = errors.Join(d.err,
				fmt.Errorf("%s: a key named expr would be read as a Terraform expression; rename it in AWS", key))
		}
		d.useBlockStyle(key, child)
	}
}
