package tf

import (
	"cmp"
	"iter"
	"slices"
)

// Map is a map of strings, such as tags: its entries, or an expression that yields
// them. It is immutable. The zero Map is unset, and is left out of the output.
type Map struct {
	entries []mapEntry // sorted; beside whole, those that it is known to have
	whole   String
}

type mapEntry struct {
	key   string
	value String
}

// MapOf returns a map whose values may each be text or an expression.
func MapOf(entries map[string]String) Map {
	return newMap(entries, func(value String) String { return value })
}

// TextMap returns a map of literal text.
func TextMap(entries map[string]string) Map { return newMap(entries, Text) }

func newMap[T any](entries map[string]T, convert func(T) String) Map {
	m := Map{entries: make([]mapEntry, 0, len(entries))}
	for key, value := range entries {
		m.entries = append(m.entries, mapEntry{key, convert(value)})
	}
	slices.SortFunc(m.entries, byKey)
	return m
}

func byKey(a, b mapEntry) int { return cmp.Compare(a.key, b.key) }

// MapExpr returns the map that a Terraform expression yields.
func MapExpr(source string) Map { return Expr(source).AsMap() }

// AsMap takes a reference, or any other expression, to yield a map.
func (s String) AsMap() Map { return Map{whole: s.yielding("map")} }

// Merge lays each map over those before it. The result is unset if all are empty.
func Merge(maps ...Map) Map {
	var merged Map
	for _, m := range maps {
		switch {
		case m.IsEmpty():
		case merged.IsEmpty():
			merged = m
		default:
			merged = merged.overlaid(m)
		}
	}
	return merged
}

func (m Map) overlaid(top Map) Map {
	entries := slices.Concat(top.entries, m.entries)
	slices.SortStableFunc(entries, byKey)
	merged := Map{entries: slices.CompactFunc(entries, func(a, b mapEntry) bool { return a.key == b.key })}
	if !m.whole.IsZero() || !top.whole.IsZero() {
		merged.whole = Call("merge", m, top)
	}
	return merged
}

// With returns the map with one key set.
func (m Map) With(key string, value String) Map {
	return Merge(m, Map{entries: []mapEntry{{key, value}}})
}

// Known yields, in the order of their keys, the entries that are known without Terraform.
func (m Map) Known() iter.Seq2[string, String] {
	return func(yield func(string, String) bool) {
		for _, e := range m.entries {
			if !yield(e.key, e.value) {
				return
			}
		}
	}
}

// Expression returns the one expression that yields the map. It is unset if there is none.
func (m Map) Expression() String { return m.whole }

// IsEmpty reports whether the map is known to have no entry.
func (m Map) IsEmpty() bool { return len(m.entries) == 0 && m.whole.IsZero() }

// IsZero reports whether the map is unset. An empty map is set.
func (m Map) IsZero() bool { return m.entries == nil && m.whole.IsZero() }

// plain returns the map as the simpler value that it stands for.
func (m Map) plain() Value {
	if !m.whole.IsZero() {
		return m.whole
	}
	object := make(Object, len(m.entries))
	for i, e := range m.entries {
		object[i] = Field{Key: Text(e.key), Value: e.value}
	}
	return object
}
