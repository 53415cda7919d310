// Package scaffold writes a new config file, with comments, and never over one that exists.
package scaffold

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/genhcl/genhcl/internal/config"
)

// Draft is a config in the making. Keys keep the order in which they are first set.
type Draft struct {
	// Opening and Closing are comments, without their #.
	Opening, Closing string

	root yaml.Node
	err  error
}

// Set gives a key, such as nodes.role.name, any value that has a form in JSON, and a comment.
// Empty text, an empty list and an empty map leave the key out; a pointer to one does not.
func (d *Draft) Set(key string, value any, comment string) {
	if v := reflect.ValueOf(value); slices.Contains([]reflect.Kind{reflect.String, reflect.Slice, reflect.Map}, v.Kind()) && v.Len() == 0 {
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
	name, node := &d.root, &d.root
	for step := range strings.SplitSeq(key, ".") {
		name, node = entry(node, step)
	}
	*node = *parsed.Content[0]
	if d.unstyle(key, node); node.Kind == yaml.ScalarNode {
		node.LineComment = comment
	} else {
		name.HeadComment = comment
	}
}

// entry finds or adds a key of a mapping.
func entry(mapping *yaml.Node, key string) (name, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[0], pair[1]
		}
	}
	name, value = &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{Kind: yaml.MappingNode}
	mapping.Content = append(mapping.Content, name, value)
	return name, value
}

// unstyle drops JSON's brackets, and its quotes where YAML needs none.
func (d *Draft) unstyle(key string, node *yaml.Node) {
	if !slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(node.Value)) { // which older parsers take for booleans
		node.Style = 0
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Value == "expr" {
			d.err = errors.Join(d.err, fmt.Errorf("%s: a key named expr would be read as a Terraform expression; rename it in AWS", key))
		}
		d.unstyle(key, child)
	}
}

const schemaFile = "genhcl.schema.json"

// Bytes returns the file.
func (d *Draft) Bytes() ([]byte, error) {
	var out bytes.Buffer
	comment := func(text string) {
		for line := range strings.Lines(text) {
			out.WriteString(strings.TrimSpace("# "+line) + "\n")
		}
	}
	comment("yaml-language-server: $schema=" + schemaFile + "\n" + d.Opening)
	err := d.err
	for section := range slices.Chunk(d.root.Content, 2) {
		out.WriteString("\n")
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		err = errors.Join(err, encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: section}), encoder.Close())
	}
	if d.Closing != "" {
		out.WriteString("\n")
		comment(d.Closing)
	}
	return out.Bytes(), err
}

// Load reads the draft as generate would a file of that name, and returns its warnings too.
func (d *Draft) Load(name string) (*config.Cluster, config.Diagnostics, error) {
	content, err := d.Bytes()
	if err != nil {
		return nil, nil, err
	}
	var (
		clusters []*config.Cluster
		warnings config.Diagnostics
	)
	doc, err := config.Parse(name, content)
	if err == nil {
		clusters, warnings, err = config.Load(doc, config.Options{}, func(c *config.Cluster) (*config.Cluster, error) { return c, nil })
	}
	if mistakes, ok := errors.AsType[config.Diagnostics](err); ok {
		lines := []string{"the config would not be valid, so nothing was written:"}
		for _, mistake := range mistakes {
			lines = append(lines, mistake.Problem().String()) // a position is no help in a file that is not written
		}
		err = errors.New(strings.Join(lines, "\n  "))
	}
	if err != nil {
		return nil, nil, err
	}
	return clusters[0], warnings, nil
}
