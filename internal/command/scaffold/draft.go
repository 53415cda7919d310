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

// Draft is a config file that is being built. Keys keep the order in which they are first set.
type Draft struct {
	// Opening and Closing are the comments at the top and at the end of the file, without the leading #.
	Opening, Closing string

	root yaml.Node
	err  error // Set collects its errors here, and Render and Load return them.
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
	name, node := &d.root, &d.root
	for step := range strings.SplitSeq(key, ".") {
		name, node = findOrAdd(node, step)
	}
	*node = *parsed.Content[0]
	d.useBlockStyle(key, node)
	if node.Kind == yaml.ScalarNode {
		node.LineComment = comment
	} else {
		name.HeadComment = comment
	}
}

// findOrAdd returns the key node and the value node of an entry in a mapping. It adds the entry if it is missing.
func findOrAdd(mapping *yaml.Node, key string) (name, value *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[0], pair[1]
		}
	}
	name, value = &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{Kind: yaml.MappingNode}
	mapping.Content = append(mapping.Content, name, value)
	return name, value
}

// yaml11Booleans are strings in YAML 1.2, but older parsers read them as booleans unless they are quoted.
var yaml11Booleans = []string{"y", "n", "yes", "no", "on", "off"}

// useBlockStyle changes a value from JSON's style to YAML's usual style: no brackets, and quotes only where needed. It
// also records an error for a key named expr, because a config would read {expr: ...} as a Terraform expression.
func (d *Draft) useBlockStyle(key string, node *yaml.Node) {
	if !slices.Contains(yaml11Booleans, strings.ToLower(node.Value)) {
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

const schemaFile = "genhcl.schema.json"

// encode returns the draft as YAML, with a blank line before each top-level key.
func (d *Draft) encode() ([]byte, error) {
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

// Render returns the draft as YAML, with the warnings that genhcl generate will show for it. name is the file's name in
// those warnings. If the config is not valid, Render returns an error instead.
func (d *Draft) Render(name string) ([]byte, config.Diagnostics, error) {
	content, err := d.encode()
	if err != nil {
		return nil, nil, err
	}
	_, warnings, err := load(name, content)
	return content, warnings, err
}

// Load validates the draft as [Draft.Render] does, and returns the cluster that the draft describes.
func (d *Draft) Load() (*config.Cluster, error) {
	content, err := d.encode()
	if err != nil {
		return nil, err
	}
	cluster, _, err := load("", content)
	return cluster, err
}

// load validates a draft's YAML with the loader that genhcl generate uses. Parsing the text is deliberate: it proves
// that the exact bytes that are saved will load, and it gives each warning its line number in the file.
func load(name string, content []byte) (*config.Cluster, config.Diagnostics, error) {
	var (
		clusters []*config.Cluster
		warnings config.Diagnostics
	)
	doc, err := config.Parse(name, content)
	if err == nil {
		keep := func(c *config.Cluster) (*config.Cluster, error) { return c, nil }
		clusters, warnings, err = config.Load(doc, config.Options{}, keep)
	}
	if diagnostics, ok := errors.AsType[config.Diagnostics](err); ok {
		lines := []string{"the config would not be valid, so nothing was written:"}
		for _, diagnostic := range diagnostics {
			lines = append(lines, diagnostic.Problem().String()) // no line number, because the file is not written
		}
		err = errors.New(strings.Join(lines, "\n  "))
	}
	if err != nil {
		return nil, nil, err
	}
	return clusters[0], warnings, nil
}
