package config

import (
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/genhcl/genhcl/internal/check"
)

type kind string

// Each kind is spelled as a message names it.
const (
	null    kind = "nothing"
	scalar  kind = "a single value"
	list    kind = "a list"
	mapping kind = "a mapping"
	invalid kind = "a mistake" // already reported
)

// node is YAML with its aliases and merge keys resolved. A scalar keeps its
// spelling, so that 1.10 does not become 1.1.
type node struct {
	kind    kind
	at      position
	text    string
	items   []*node
	entries []entry
}

type entry struct {
	key   string
	at    position
	value *node
}

// resolver turns the parser's tree into nodes.
type resolver struct {
	*report
	lines   []string
	anchors map[string]*node
}

// startOf corrects the parser, which moves a value right by the spaces after it.
func (r resolver) startOf(t *token.Token) position {
	at := positionOf(t)
	if t == nil || at.line > len(r.lines) {
		return at
	}
	line := r.lines[at.line-1]
	if before, ok := strings.CutSuffix(strings.TrimRight(line, " \t"), t.Value); ok && strings.TrimRight(line, " \t") != line {
		at.column = min(at.column, utf8.RuneCountInString(before)+1)
	}
	return at
}

func (r resolver) resolve(source ast.Node, path []string) *node {
	if source == nil {
		return &node{kind: null}
	}
	at := r.startOf(source.GetToken())
	switch source := source.(type) {
	case *ast.NullNode:
		return &node{kind: null, at: at, text: source.Token.Value}
	case *ast.StringNode:
		return &node{kind: scalar, at: at, text: source.Value}
	case *ast.LiteralNode:
		return &node{kind: scalar, at: at, text: source.Value.Value}
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode:
		return &node{kind: scalar, at: at, text: source.GetToken().Value}
	case *ast.MappingKeyNode:
		return r.resolve(source.Value, path)
	case *ast.MappingNode:
		return r.mapping(source, path)
	case *ast.SequenceNode:
		n := &node{kind: list, at: at}
		for i, item := range source.Values {
			n.items = append(n.items, r.resolve(item, child(path, check.Index(i))))
		}
		return n
	case *ast.AnchorNode:
		n := r.resolve(source.Value, path)
		r.anchors[source.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if n, ok := r.anchors[name]; ok {
			return n
		}
		r.addf(at, path, "no anchor &%s is complete above this alias", name)
	case *ast.TagNode:
		if source.Start.Value == string(token.StringTag) {
			return r.resolve(source.Value, path)
		}
		r.addf(at, path, "the YAML tag %s is not supported; write the value itself, or {expr: ...}", source.Start.Value)
	default:
		r.addf(at, path, "a value was expected here")
	}
	return &node{kind: invalid, at: at}
}

func (r resolver) mapping(source *ast.MappingNode, path []string) *node {
	n := &node{kind: mapping, at: positionOf(source.GetToken())}
	var merged []entry
	first := map[string]position{}
	for _, pair := range source.Values {
		if pair.Key.IsMergeKey() {
			merged = append(merged, r.merged(pair.Value, path)...)
			continue
		}
		key := r.resolve(pair.Key, path)
		if key.kind != scalar && key.kind != null {
			r.addf(key.at, path, "a key must be text")
			continue
		}
		value := r.resolve(pair.Value, child(path, key.text))
		if earlier, twice := first[key.text]; twice {
			r.addf(key.at, child(path, key.text), "is already set on line %d; remove one", earlier.line)
			continue
		}
		first[key.text] = key.at
		n.entries = append(n.entries, entry{key: key.text, at: key.at, value: value})
	}
	if !source.IsFlowStyle && len(n.entries) > 0 {
		n.at = n.entries[0].at // the parser gives the first colon
	}
	for _, e := range merged {
		if _, overridden := first[e.key]; !overridden {
			first[e.key] = e.at
			n.entries = append(n.entries, e)
		}
	}
	return n
}

// merged returns the entries that a << key brings, the strongest first.
func (r resolver) merged(source ast.Node, path []string) []entry {
	value := r.resolve(source, path)
	sources := []*node{value}
	if value.kind == list {
		sources = value.items
	}
	var entries []entry
	for _, n := range sources {
		if n.kind != mapping && n.kind != invalid {
			r.addf(positionOf(source.GetToken()), path, "<< merges mappings, not %s", n.kind)
		}
		entries = append(entries, n.entries...)
	}
	return entries
}
