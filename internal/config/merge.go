package config

import (
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/tf"
)

var freeForm = reflect.TypeFor[tf.Object]()

// merge returns a fleet's shared keys (base), overridden by one cluster's own keys (top). Mappings are merged, null
// removes a key, and any other value replaces the shared value. Every value keeps its position in the file.
//
// t is the Go type that the result will be decoded into, or nil inside a map of text. The type is needed to match keys:
// a config key has several spellings (subnetIds, subnet_ids), but a key that the user chooses, such as a tag, must
// match exactly.
func merge(base, top *node, t reflect.Type, tag fieldTag) *node {
	if !top.isPlainMapping() {
		return top
	}
	if base == nil || !base.isPlainMapping() {
		base = &node{}
	}
	base, top = tag.unwrap(base), tag.unwrap(top)
	fields, isBackend := fieldsOf(t), t == reflect.TypeFor[tf.Backend]()
	normalize := func(key string) string { return key }
	if len(fields) > 0 || isBackend {
		normalize = fold
	}

	merged := &node{kind: mapping, at: top.at, entries: make([]entry, 0, len(base.entries)+len(top.entries))}
	inherited := make(map[string]*node, len(base.entries))
	for _, e := range slices.Backward(base.entries) {
		inherited[normalize(e.key)] = e.value
	}
	overridden := make(map[string]bool, len(top.entries))
	for _, e := range top.entries {
		key := normalize(e.key)
		target := findField(fields, key)
		if t != nil && t.Kind() == reflect.Map {
			target.Type = t.Elem()
		} else if t == freeForm {
			target.Type = t
		}
		switch {
		case e.merged && overridden[key]:
			continue
		case e.value.kind != null:
			e.value = merge(inherited[key], e.value, target.Type, fieldTag(target.Tag))
			merged.entries = append(merged.entries, e)
		case e.value.text != "" && target.Type == reflect.TypeFor[tf.Value](): // a variable's default may be null
			merged.entries = append(merged.entries, e)
		case e.value.text != "" && inherited[key] != nil: // null removes the shared key, even another cloud's key
		case len(fields) > 0 && target.Type == nil, // an unknown key, kept so that the decoder reports it
			t == freeForm && inherited[key] == nil: // null is kept, so that Helm removes the chart's default
			merged.entries = append(merged.entries, e)
		case e.value.text != "": // null, but there is no shared key to remove
		case inherited[key] != nil && (target.Type == nil || !isOptionalSection(target.Type)):
			continue // a key with no value is ignored, so the shared value stays
		default:
			merged.entries = append(merged.entries, e)
		}
		overridden[key] = true
	}
	if isBackend && len(merged.entries) > 0 {
		return merged // a config has one backend, so the cluster's type replaces the shared type
	}
	kept := slices.DeleteFunc(slices.Clone(base.entries), func(e entry) bool { return overridden[normalize(e.key)] })
	merged.entries = slices.Concat(kept, merged.entries)
	return merged
}
