package scaffold

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/genhcl/genhcl/internal/config"
)

const schemaFile = "genhcl.schema.json"

// encode returns the draft as YAML, with a blank line before each top-level key.
func (d *Draft) encode() ([]byte, error) {
	var out bytes.Buffer
	comment := func(text string) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSuffix(line, "\n"); line != "" {
				line = " " + line
			}
			out.WriteString("#" + line + "\n")
		}
	}
	comment("yaml-language-server: $schema=" + schemaFile + "\n" + d.Opening)
	err := d.err
	for section := range slices.Chunk(d.root.Content, 2) {
		out.WriteString("\n")
		key, lines := section[0], d.appended[section[0].Value]
		if lines != "" && len(section[1].Content) == 0 {
			comment(key.HeadComment)
			out.WriteString(key.Value + ":\n" + lines)
			continue
		}
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		err = errors.Join(err, encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: section}), encoder.Close())
		if lines != "" {
			out.WriteString("\n" + lines)
		}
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
		err = invalidConfig(diagnostics)
	}
	if err != nil {
		return nil, nil, err
	}
	return clusters[0], warnings, nil
}

// invalidConfig is the errors in a draft.
type invalidConfig config.Diagnostics

func (diagnostics invalidConfig) Error() string {
	lines := []string{"the config would not be valid, so nothing was written:"}
	for _, diagnostic := range diagnostics {
		lines = append(lines, diagnostic.Problem().String()) // no line number, because the file is not written
	}
	return strings.Join(lines, "\n  ")
}
