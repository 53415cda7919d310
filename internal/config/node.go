package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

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
// spelling, so that 1.10 does not become 1.1. Aliases share a node.
type node struct {
	kind    kind
	at      position
	text    string
	boolean bool // true or false, unquoted
	quoted  bool // or otherwise marked as text
	items   []*node
	entries []entry
	extent  extent
}

type entry struct {
	key    string
	at     position
	value  *node
	merged bool // by <<, and so weaker than the entries before it
}

// extent is the size of a node with its aliases written out.
type extent struct{ values, bytes, depth int }

func (e *extent) include(inner extent) {
	e.values, e.bytes, e.depth = e.values+inner.values, e.bytes+inner.bytes, max(e.depth, inner.depth+1)
}

const (
	textTag  = "!!str"
	nullTag  = "!!null"
	boolTag  = "!!bool"
	mergeTag = "!!merge"
)

// plainTags change nothing that we read.
var plainTags = []string{"!", textTag, "!!int", "!!float", "!!timestamp", "!!map", "!!seq", nullTag, boolTag, mergeTag}

// resolver turns the parser's tree into nodes.
type resolver struct {
	*report
	anchors map[*yaml.Node]*node
	aliased extent
	gaveUp  bool
}

// resolve returns false if the documents are past a limit.
func resolve(documents []*yaml.Node, r *report) ([]*node, bool) {
	resolver := &resolver{report: r, anchors: map[*yaml.Node]*node{}}
	roots := make([]*node, len(documents))
	for i, document := range documents {
		roots[i] = resolver.node(document, nil)
	}
	return roots, !resolver.gaveUp
}

func (r *resolver) node(source *yaml.Node, path []string) *node {
	if source.Kind == yaml.AliasNode && !r.gaveUp {
		return r.alias(source, path)
	}
	n := &node{kind: invalid, at: positionOf(source), text: source.Value, extent: extent{values: 1, bytes: len(source.Value)}}
	switch {
	case r.gaveUp:
	case source.Style&yaml.TaggedStyle != 0 && !slices.Contains(plainTags, source.Tag):
		r.addf(n.at, path, "the YAML tag %s is not supported; write the value itself, or {expr: ...}", source.Tag)
	case source.Kind == yaml.MappingNode:
		n.kind = mapping
		r.fillMapping(n, source, path)
	case source.Kind == yaml.SequenceNode:
		n.kind, n.items = list, make([]*node, len(source.Content))
		for i, item := range source.Content {
			n.items[i] = r.node(item, child(path, check.Index(i)))
			n.extent.include(n.items[i].extent)
		}
	case source.Tag == nullTag:
		n.kind = null
	default:
		n.kind, n.boolean = scalar, source.Tag == boolTag
		n.quoted = source.Style != 0 && source.Tag == textTag
	}
	if n.extent.depth > maxDepth && !r.gaveUp {
		r.addf(n.at, nil, "%v", errTooDeep)
		r.gaveUp = true
	}
	if source.Anchor != "" {
		r.anchors[source] = n
	}
	return n
}

func (r *resolver) alias(source *yaml.Node, path []string) *node {
	n, complete := r.anchors[source.Alias]
	if !complete {
		r.addf(positionOf(source), path, "no anchor &%s is complete above this alias", source.Value)
		return &node{kind: invalid, at: positionOf(source)}
	}
	if r.aliased.include(n.extent); r.aliased.values > maxAliasedValues || r.aliased.bytes > maxAliasedBytes {
		r.addf(positionOf(source), nil, "the aliases up to here stand for more than %d values or %d MiB, the limit for a config",
			maxAliasedValues, maxAliasedBytes>>20)
		r.gaveUp = true
	}
	return n
}

func (r *resolver) fillMapping(n *node, source *yaml.Node, path []string) {
	var merged []entry
	first := map[string]position{} // by the key as Terraform would spell it
	add := func(e entry) {
		key := norm.NFC.String(e.key)
		if earlier, twice := first[key]; !twice {
			first[key] = e.at
			n.entries = append(n.entries, e)
			n.extent.include(e.value.extent)
			n.extent.bytes += len(key)
		} else if !e.merged {
			r.setTwice(e.at, child(path, e.key), earlier)
		}
	}
	for pair := range slices.Chunk(source.Content, 2) {
		if pair[0].Tag == mergeTag {
			merged = append(merged, r.merged(pair[1], path)...)
			continue
		}
		if pair[0].Style == 0 && (strings.HasPrefix(pair[0].Value, "//") || strings.HasPrefix(pair[0].Value, "/*")) {
			r.addf(positionOf(pair[0]), path, "%s starts a comment only in valid JSON; write #, or put quotes round the key", pair[0].Value[:2])
			continue
		}
		key := r.node(pair[0], path)
		value := r.node(pair[1], child(path, key.text))
		switch key.kind {
		case scalar, null:
			add(entry{key: key.text, at: key.at, value: value})
		case list, mapping:
			r.addf(key.at, path, "a key must be text; put quotes round a value that starts with {{")
		case invalid:
		}
	}
	for _, e := range merged {
		e.merged = true
		add(e)
	}
}

// merged returns the entries that a << key brings, the strongest first.
func (r *resolver) merged(source *yaml.Node, path []string) []entry {
	value := r.node(source, path)
	sources := []*node{value}
	if value.kind == list {
		sources = value.items
	}
	var entries []entry
	for _, n := range sources {
		if n.kind != mapping && n.kind != invalid {
			r.addf(positionOf(source), path, "<< merges mappings, not %s", n.kind)
		}
		entries = append(entries, n.entries...)
	}
	return entries
}
