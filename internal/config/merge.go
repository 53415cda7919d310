package config

import (
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/tf"
)

// overlay lays one cluster's keys over a fleet's shared ones. Mappings merge, null
// removes, and anything else replaces. Every value keeps its place in the file.
func overlay(shared, own *node, file reflect.Type) *node {
	if own == nil || own.kind == null {
		return shared
	}
	return merge(shared, own, file, "")
}

var freeForm = reflect.TypeFor[tf.Object]()

// merge needs the type, since our own keys have several spellings and the user's have
// one. It is nil below a map of text.
func merge(base, top *node, t reflect.Type, how reading) *node {
	if !isMapping(top) {
		return top
	}
	if base == nil || !isMapping(base) {
		base = &node{}
	}
	base, top = how.unwrap(base), how.unwrap(top)
	fields, isBackend := fieldsOf(t), t == reflect.TypeFor[tf.Backend]()
	spell := func(key string) string { return key }
	if len(fields) > 0 || isBackend {
		spell = fold
	}

	merged := &node{kind: mapping, at: top.at, entries: make([]entry, 0, len(base.entries)+len(top.entries))}
	inherited := make(map[string]*node, len(base.entries))
	for _, e := range slices.Backward(base.entries) {
		inherited[spell(e.key)] = e.value
	}
	settled := make(map[string]bool, len(top.entries))
	for _, e := range top.entries {
		key := spell(e.key)
		var of field
		if i := slices.IndexFunc(fields, func(f field) bool { return f.folded == key }); i >= 0 {
			of = fields[i]
		} else if t != nil && t.Kind() == reflect.Map {
			of.Type = t.Elem()
		} else if t == freeForm {
			of.Type = t
		}
		switch {
		case e.merged && settled[key]:
			continue
		case e.value.kind != null:
			e.value = merge(inherited[key], e.value, of.Type, reading(of.Tag))
			merged.entries = append(merged.entries, e)
		case e.value.text != "" && inherited[key] != nil: // null, spelled out. The key may be another cloud's.
		case len(fields) > 0 && of.Type == nil: // unknown, which the decoder will say
			merged.entries = append(merged.entries, e)
		case t == freeForm && inherited[key] == nil: // nothing of ours to remove, so it is the chart's default that goes
			merged.entries = append(merged.entries, e)
		case e.value.text != "": // with nothing to remove
		case inherited[key] != nil && (of.Type == nil || !isOptionalSection(of.Type)):
			continue // a key with no value is no key
		default:
			merged.entries = append(merged.entries, e)
		}
		settled[key] = true
	}
	if isBackend && len(merged.entries) > 0 {
		return merged // there is only one, so another kind replaces it
	}
	own := merged.entries
	merged.entries = slices.Concat(slices.DeleteFunc(slices.Clone(base.entries), func(e entry) bool { return settled[spell(e.key)] }), own)
	return merged
}

func isMapping(n *node) bool {
	_, isExpression := expression(n)
	return n.kind == mapping && !isExpression
}
