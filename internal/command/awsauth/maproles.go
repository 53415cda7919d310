package awsauth

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	kubeyaml "sigs.k8s.io/yaml"

	rows "github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/tf"
)

// Row is one entry of mapRoles.
type Row struct {
	RoleARN  string   `json:"rolearn" yaml:"rolearn"`
	Username string   `json:"username" yaml:"username"`
	Groups   []string `json:"groups" yaml:"groups"`
}

var rowTypes = map[string]func(roleARN tf.String) rows.Row{
	"linux": rows.LinuxRow, "windows": rows.WindowsRow, "fargate": rows.FargateRow,
}

// RowOfType returns the row that lets a role's nodes join the cluster. rowType must be linux, windows or fargate; for
// any other type the second result is false.
func RowOfType(rowType, roleARN string) (Row, bool) {
	newRow, found := rowTypes[rowType]
	if !found {
		return Row{}, false
	}
	row := newRow(tf.Text(roleARN))
	return Row{RoleARN: row.RoleARN.String(), Username: row.Username, Groups: row.Groups}, true
}

// isForRole reports whether the row is for this role. It ignores case, as EKS does.
func (r Row) isForRole(roleARN string) bool { return strings.EqualFold(r.RoleARN, roleARN) }

// covers reports whether r has the role and the username of other, and at least all of its groups.
func (r Row) covers(other Row) bool {
	lacks := func(group string) bool { return !slices.Contains(r.Groups, group) }
	return r.isForRole(other.RoleARN) && r.Username == other.Username && !slices.ContainsFunc(other.Groups, lacks)
}

func (r Row) equals(other Row) bool { return r.covers(other) && other.covers(r) }

// mapRoles is the value of the key mapRoles, parsed twice: into rows, with the YAML library that EKS uses, and into a
// syntax tree, which has the line of each row.
type mapRoles struct {
	text string
	rows []Row
	data []json.RawMessage // data has each row as JSON, including the fields that Row lacks.
	list yaml.Node         // list is the syntax tree. It is an empty list if text has no rows.
}

func parseMapRoles(text string) (*mapRoles, error) {
	m := &mapRoles{text: text, list: yaml.Node{Kind: yaml.SequenceNode, Column: 1}}
	var documents []yaml.Node
	if err := yaml.Load([]byte(text), &documents, yaml.WithAllDocuments()); err != nil {
		return nil, err
	}
	for i, document := range documents {
		content := document.Content[0]
		switch {
		case content.Tag == "!!null":
		case i > 0:
			return nil, errors.New("it contains a second YAML document")
		case content.Kind != yaml.SequenceNode:
			return nil, errors.New("it is not a list")
		default:
			m.list = *content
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
			return nil, fmt.Errorf("item %d must be a mapping with rolearn, username and a list of groups", i+1)
		}
	}
	return m, nil
}

// last returns the index of the last row that matches, or -1. If a role has several rows, EKS uses the last.
func (m *mapRoles) last(matches func(Row) bool) int {
	for i, row := range slices.Backward(m.rows) {
		if matches(row) {
			return i
		}
	}
	return -1
}

// withRow returns mapRoles with a row added at the end.
func (m *mapRoles) withRow(row Row) (*mapRoles, error) {
	added, err := yaml.Dump([]Row{row}, yaml.WithLineWidth(-1))
	if err != nil {
		return nil, err
	}
	single, err := parseMapRoles(string(added))
	if err != nil {
		return nil, err
	}

	var spliced strings.Builder
	spliced.WriteString(m.text)
	if m.text != "" && !strings.HasSuffix(m.text, "\n") {
		spliced.WriteString("\n")
	}
	for line := range strings.Lines(single.text) {
		spliced.WriteString(strings.Repeat(" ", m.list.Column-1) + line)
	}
	items := slices.Concat(m.list.Content, single.list.Content)
	return m.verified(spliced.String(), items, slices.Concat(m.data, single.data))
}

// withoutRow returns mapRoles with the row at an index removed.
func (m *mapRoles) withoutRow(index int) (*mapRoles, error) {
	lines := slices.Collect(strings.Lines(m.text))
	row := m.list.Content[index]
	spliced := slices.Delete(lines, min(row.Line-1, len(lines)), min(lastLine(row), len(lines)))
	return m.verified(strings.Join(spliced, ""),
		slices.Delete(slices.Clone(m.list.Content), index, index+1),
		slices.Delete(slices.Clone(m.data), index, index+1))
}

func lastLine(n *yaml.Node) int {
	if len(n.Content) == 0 {
		return n.Line
	}
	return lastLine(n.Content[len(n.Content)-1])
}

// verified returns the result of an edit, after parsing it again to check that it has exactly the wanted rows.
//
// It first tries spliced, which is the original text with only the row's lines added or removed, so that comments and
// layout stay. Splicing lines does not work for every layout, such as a list that is written like JSON. In that case
// verified writes the whole list again from items.
func (m *mapRoles) verified(spliced string, items []*yaml.Node, want []json.RawMessage) (*mapRoles, error) {
	readBack := func(text string) (*mapRoles, bool) {
		result, err := parseMapRoles(text)
		return result, err == nil && slices.EqualFunc(result.data, want, slices.Equal)
	}
	if result, ok := readBack(spliced); ok {
		return result, nil
	}
	list := m.list
	list.Style, list.Content = 0, items
	if text, err := yaml.Dump(&list, yaml.WithLineWidth(-1)); err == nil {
		if result, ok := readBack(string(text)); ok {
			return result, nil
		}
	}
	return nil, errors.New("the row cannot be edited without changing another row; edit mapRoles by hand")
}
