package awsauth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	kubeyaml "sigs.k8s.io/yaml"
)

// Row is one entry of mapRoles.
type Row struct {
	RoleARN  string   `json:"rolearn" yaml:"rolearn"`
	Username string   `json:"username" yaml:"username"`
	Groups   []string `json:"groups" yaml:"groups"`
}

// isFor ignores case, as EKS does.
func (r Row) isFor(roleARN string) bool { return strings.EqualFold(r.RoleARN, roleARN) }

// covers reports whether r gives the same role all that other does.
func (r Row) covers(other Row) bool {
	lacks := func(group string) bool { return !slices.Contains(r.Groups, group) }
	return r.isFor(other.RoleARN) && r.Username == other.Username && !slices.ContainsFunc(other.Groups, lacks)
}

func (r Row) equals(other Row) bool { return r.covers(other) && other.covers(r) }

// mapRoles is the text of that key, read in two ways: as EKS reads it, and as a
// tree that knows where each row stands.
type mapRoles struct {
	text string
	rows []Row
	data []json.RawMessage // each row in full, unknown fields included
	list *yaml.Node        // nil if the text holds no list
}

func parseMapRoles(text string) (*mapRoles, error) {
	m := &mapRoles{text: text}
	var documents []yaml.Node
	if err := yaml.Load([]byte(text), &documents, yaml.WithAllDocuments()); err != nil {
		return nil, err
	}
	for i, document := range documents {
		switch content := document.Content[0]; {
		case content.Tag == "!!null":
		case i > 0:
			return nil, errors.New("it holds a second YAML document")
		case content.Kind != yaml.SequenceNode:
			return nil, errors.New("it is not a list")
		default:
			m.list = content
		}
	}
	data, err := kubeyaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(data, &m.data)
	}
	if err != nil {
		return nil, err
	}
	m.rows = make([]Row, len(m.data))
	for i, row := range m.data {
		if json.Unmarshal(row, &m.rows[i]) != nil {
			return nil, fmt.Errorf("item %d is not a row of rolearn, username and a list of groups", i+1)
		}
	}
	return m, nil
}

// last returns the index of the last row that passes, or -1. Of several rows for
// one role, EKS uses the last.
func (m *mapRoles) last(passes func(Row) bool) int {
	for i, row := range slices.Backward(m.rows) {
		if passes(row) {
			return i
		}
	}
	return -1
}

// with returns mapRoles with a row added at the end.
func (m *mapRoles) with(row Row) (*mapRoles, error) {
	added, err := yaml.Dump([]Row{row}, yaml.WithLineWidth(-1))
	if err != nil {
		return nil, err
	}
	alone, err := parseMapRoles(string(added))
	if err != nil {
		return nil, err
	}

	var spliced strings.Builder
	spliced.WriteString(m.text)
	if m.text != "" && !strings.HasSuffix(m.text, "\n") {
		spliced.WriteString("\n")
	}
	var indent string
	var items []*yaml.Node
	if m.list != nil {
		indent, items = strings.Repeat(" ", m.list.Column-1), m.list.Content
	}
	for line := range strings.Lines(alone.text) {
		spliced.WriteString(indent + line)
	}
	return m.edited(spliced.String(), slices.Concat(items, alone.list.Content), slices.Concat(m.data, alone.data))
}

// without returns mapRoles with the row at an index removed.
func (m *mapRoles) without(index int) (*mapRoles, error) {
	lines := slices.Collect(strings.Lines(m.text))
	row := m.list.Content[index]
	spliced := slices.Delete(lines, min(row.Line-1, len(lines)), min(lastLine(row), len(lines)))
	return m.edited(strings.Join(spliced, ""),
		slices.Delete(slices.Clone(m.list.Content), index, index+1), slices.Delete(slices.Clone(m.data), index, index+1))
}

func lastLine(n *yaml.Node) int {
	if len(n.Content) == 0 {
		return n.Line
	}
	return lastLine(n.Content[len(n.Content)-1])
}

// edited returns the spliced text, in which every other byte is as it was. If that
// does not hold exactly the wanted rows, as in a list written like JSON, the items
// are laid out anew. Nothing is returned that was not read back.
func (m *mapRoles) edited(spliced string, items []*yaml.Node, want []json.RawMessage) (*mapRoles, error) {
	readBack := func(text string) (*mapRoles, bool) {
		result, err := parseMapRoles(text)
		return result, err == nil && slices.EqualFunc(result.data, want, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) })
	}
	if result, ok := readBack(spliced); ok {
		return result, nil
	}
	list := yaml.Node{Kind: yaml.SequenceNode}
	if m.list != nil {
		list = *m.list
	}
	list.Style, list.Content = 0, items
	if text, err := yaml.Dump(&list, yaml.WithLineWidth(-1)); err == nil {
		if result, ok := readBack(string(text)); ok {
			return result, nil
		}
	}
	return nil, errors.New("the row cannot be edited without changing another; edit mapRoles by hand")
}
