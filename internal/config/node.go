package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/genhcl/genhcl/internal/check"
)

type kind string

// The value of each kind is what error messages call it.
const (
	null    kind = "nothing"
	scalar  kind = "a single value"
	list    kind = "a list"
	mapping kind = "a mapping"
	invalid kind = "an invalid value" // the parser has already reported the error
)

// node is a YAML or JSON value, with aliases and merge keys resolved. A scalar keeps its spelling, so that 1.10 does
// not become 1.1. All aliases of an anchor share one node.
type node struct {
	kind    kind
	at      position
	text    string
	boolean bool // The scalar is true or false, without quotes.
	quoted  bool // The scalar is explicitly a string: in quotes, in a | or > block, or tagged !!str.
	items   []*node
	entries []entry
	size    treeSize
}

// get returns the value of a key in a mapping. For a missing key it returns a null node at the mapping's position.
func (n *node) get(key string) *node {
	if at := slices.IndexFunc(n.entries, func(e entry) bool { return e.key == key }); at >= 0 {
		return n.entries[at].value
	}
	return &node{kind: null, at: n.at}
}

func (n *node) hasOnlyKey(key string) bool {
	return len(n.entries) == 1 && fold(n.entries[0].key) == key
}

// isExpression reports whether n is {expr: SOURCE}.
func (n *node) isExpression() bool { return n.hasOnlyKey("expr") && n.entries[0].value.kind == scalar }

func (n *node) isPlainMapping() bool { return n.kind == mapping && !n.isExpression() }

// entry is one key of a mapping, with its value.
type entry struct {
	key    string
	at     position
	value  *node
	merged bool // The entry comes from a YAML merge key (<<), so an earlier entry with the same key wins.
}

// treeSize is the size of a node and everything in it, with aliases expanded.
type treeSize struct{ values, bytes, depth int }

func (s *treeSize) include(inner treeSize) {
	s.values, s.bytes, s.depth = s.values+inner.values, s.bytes+inner.bytes, max(s.depth, inner.depth+1)
}

const (
	textTag  = "!!str"
	nullTag  = "!!null"
	boolTag  = "!!bool"
	mergeTag = "!!merge"
)

// supportedTags lists the standard YAML tags, which need no special handling. Any other tag, such as !Ref, is an error.
var supportedTags = []string{
	"!", textTag, "!!int", "!!float", "!!timestamp", "!!map", "!!seq", nullTag, boolTag, mergeTag,
}

// resolver turns the YAML library's tree into nodes.
type resolver struct {
	*report
	manifest  string // the file name for each position; empty for the config
	anchors   map[*yaml.Node]*node
	aliased   treeSize // the total size of all aliases so far
	overLimit bool
}

func (r *resolver) positionOf(source *yaml.Node) position {
	return position{line: max(1, source.Line), column: max(1, source.Column), file: r.manifest}
}

func (r *resolver) node(source *yaml.Node, path []string) *node {
	if source.Kind == yaml.AliasNode && !r.overLimit {
		return r.alias(source, path)
	}
	n := &node{kind: invalid, at: r.positionOf(source), text: source.Value}
	n.size = treeSize{values: 1, bytes: len(source.Value)}
	switch {
	case r.overLimit:
	case source.Style&yaml.TaggedStyle != 0 && !slices.Contains(supportedTags, source.Tag):
		r.addf(n.at, path, "the YAML tag %s is not supported; write the value itself, or {expr: ...}", source.Tag)
	case source.Kind == yaml.MappingNode:
		n.kind = mapping
		r.fillMapping(n, source, path)
	case source.Kind == yaml.SequenceNode:
		n.kind, n.items = list, make([]*node, len(source.Content))
		for i, item := range source.Content {
			n.items[i] = r.node(item, child(path, check.Index(i)))
			n.size.include(n.items[i].size)
		}
	case source.Tag == nullTag:
		n.kind = null
	default:
		n.kind, n.boolean = scalar, source.Tag == boolTag
		n.quoted = source.Style != 0 && source.Tag == textTag
	}
	if n.size.depth > maxDepth && !r.overLimit {
		r.addf(n.at, nil, "%v", errTooDeep)
		r.overLimit = true
	}
	if source.Anchor != "" {
		r.anchors[source] = n
	}
	return n
}

func (r *resolver) alias(source *yaml.Node, path []string) *node {
	n, complete := r.anchors[source.Alias]
	if !complete {
		r.addf(r.positionOf(source), path,
			"the anchor &%s must end before this alias; a value cannot contain itself", source.Value)
		return &node{kind: invalid, at: r.positionOf(source)}
	}
	r.aliased.include(n.size)
	if r.aliased.values > maxAliasedValues || r.aliased.bytes > maxAliasedBytes {
		r.addf(r.positionOf(source), nil,
			"the aliases up to here expand to more than %d values or %d MiB, the limit for a config",
			maxAliasedValues, maxAliasedBytes>>20)
		r.overLimit = true
	}
	return n
}

func (r *resolver) fillMapping(n *node, source *yaml.Node, path []string) {
	var merged []entry
	// first records where each key first appears. Keys are normalized to Unicode NFC, as Terraform does.
	first := map[string]position{}
	add := func(e entry) {
		key := norm.NFC.String(e.key)
		if earlier, twice := first[key]; !twice {
			first[key] = e.at
			n.entries = append(n.entries, e)
			n.size.include(e.value.size)
			n.size.bytes += len(key)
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
			r.addf(r.positionOf(pair[0]), path,
				"%s starts a comment only in valid JSON; write #, or put quotes around the key", pair[0].Value[:2])
			continue
		}
		key := r.node(pair[0], path)
		value := r.node(pair[1], child(path, key.text))
		switch key.kind {
		case scalar, null:
			add(entry{key: key.text, at: key.at, value: value})
		case list, mapping:
			r.addf(key.at, path, "a key must be text; put quotes around a value that starts with {{")
		case invalid:
		}
	}
	for _, e := range merged {
		e.merged = true
		add(e)
	}
}

// merged returns the entries that a << key adds. Earlier entries override later ones.
func (r *resolver) merged(source *yaml.Node, path []string) []entry {
	value := r.node(source, path)
	sources := []*node{value}
	if value.kind == list {
		sources = value.items
	}
	var entries []entry
	for _, n := range sources {
		if n.kind != mapping && n.kind != invalid {
			r.addf(r.positionOf(source), path, "<< merges mappings, not %s", n.kind)
		}
		entries = append(entries, n.entries...)
	}
	return entries
}
