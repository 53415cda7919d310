package tf

import (
	"cmp"
	"iter"
	"slices"
)

// Map is a map of strings, such as tags: either separate entries, or one expression that evaluates to the whole map.
// It is immutable. The zero Map is unset, and is left out of the output.
type Map struct {
	// entries is sorted by key. Each key is literal text, and each value is a String. If whole is set too, whole is a
	// call of merge, and entries has the keys of the merged map that are known without Terraform.
	entries Object
	whole   *expression
	alias   *alias // set by [Map.Named], unless whole is set
}

// MapOf returns a map whose values may each be text or an expression.
func MapOf(entries map[string]String) Map {
	return newMap(entries, func(value String) String { return value })
}

// TextMap returns a map of literal text.
func TextMap(entries map[string]string) Map { return newMap(entries, Text) }

func newMap[T any](entries map[string]T, convert func(T) String) Map {
	m := Map{entries: make(Object, 0, len(entries))}
	for key, value := range entries {
		m.entries = append(m.entries, Field{Text(key), convert(value)})
	}
	slices.SortFunc(m.entries, byKey)
	return m
}

func byKey(a, b Field) int { return cmp.Compare(a.Key.text, b.Key.text) }

// MapExpr returns a Terraform expression that evaluates to a map.
func MapExpr(source string) Map { return Expr(source).AsMap() }

// AsMap treats a reference, or any other single expression, as a map.
func (s String) AsMap() Map { return Map{whole: s.asCollection("map")} }

// Merge combines maps. For each key, a later map overrides an earlier map. The result is unset if all are empty.
func Merge(maps ...Map) Map {
	var merged Map
	for _, m := range maps {
		switch {
		case m.IsEmpty():
		case merged.IsEmpty():
			merged = m
		default:
			merged = merged.overriddenBy(m)
		}
	}
	return merged
}

func (m Map) overriddenBy(later Map) Map {
	entries := slices.Concat(later.entries, m.entries)
	slices.SortStableFunc(entries, byKey)
	merged := Map{entries: slices.CompactFunc(entries, func(a, b Field) bool { return byKey(a, b) == 0 })}
	if m.whole != nil || later.whole != nil {
		merged.whole = Call("merge", m, later).expr
	}
	return merged
}

// With returns a copy of the map with one key set.
func (m Map) With(key string, value String) Map {
	return Merge(m, Map{entries: Object{{Text(key), value}}})
}

// Known returns the entries whose keys are known without running Terraform, sorted by key.
func (m Map) Known() iter.Seq2[string, String] {
	return func(yield func(string, String) bool) {
		for _, entry := range m.entries {
			if !yield(entry.Key.text, entry.Value.(String)) {
				return
			}
		}
	}
}

// Expression returns the expression for the whole map. The result is unset if the map has only separate entries.
func (m Map) Expression() String { return String{expr: m.whole} }

// IsEmpty reports whether the map is known to have no entries. It is false for an expression.
func (m Map) IsEmpty() bool { return len(m.entries) == 0 && m.whole == nil }

// IsZero reports whether the map is unset. An empty map counts as set.
func (m Map) IsZero() bool { return m.entries == nil && m.whole == nil }
