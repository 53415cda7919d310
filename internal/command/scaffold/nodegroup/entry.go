package nodegroup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/check"
)

// entry is a value in the config, with its key and the comments above it. An entry without a value is not written, but
// its comments are. That is how a setting that is not carried over becomes a comment at its place.
type entry struct {
	key string // empty for an item of a list
	// scalar is a single value in YAML's syntax, and block is a text of several lines.
	scalar, block string
	entries       []*entry
	notes         []note
}

// note is a comment. groups names the node groups that it is about, once several share the class.
type note struct {
	text   string
	groups []string
}

// text returns an entry with a string. The entry has no value if the string is empty.
func text(key, value string) *entry {
	if value == "" {
		return &entry{key: key}
	}
	return &entry{key: key, scalar: quote(value)}
}

// typed is like [text], for a number or a boolean that AWS has sent as text.
func typed(key, value string) *entry {
	if n, err := strconv.Atoi(value); (err == nil && strconv.Itoa(n) == value) || value == "true" || value == "false" {
		return &entry{key: key, scalar: value}
	}
	return text(key, value)
}

// nest returns a mapping, or a list if the entries have no keys.
func nest(key string, entries ...*entry) *entry { return &entry{key: key, entries: entries} }

// listOf returns a list with an item for each value.
func listOf(key string, values []string, item func(string) *entry) *entry {
	list := nest(key)
	for _, value := range values {
		list.add(item(value))
	}
	return list
}

// textItem returns an item of a list of strings.
func textItem(value string) *entry { return text("", value) }

// fromField converts what is left of a field from AWS, so that a comment can show it.
func fromField(f *account.Field) *entry {
	e := typed(f.Name(), f.Get(""))
	if e.key == "item" {
		e.key = ""
	}
	for _, item := range f.Items("") {
		e.add(fromField(item))
	}
	return e
}

func (e *entry) add(entries ...*entry) { e.entries = append(e.entries, entries...) }

// at returns the entry at a path of keys, and adds what is missing.
func (e *entry) at(keys ...string) *entry {
	for _, key := range keys {
		i := slices.IndexFunc(e.entries, func(child *entry) bool { return child.key == key })
		if i < 0 {
			i = len(e.entries)
			e.add(nest(key))
		}
		e = e.entries[i]
	}
	return e
}

func (e *entry) note(text string) *entry {
	e.notes = append(e.notes, note{text: text})
	return e
}

// omit notes that settings are not carried over. why may be empty.
func (e *entry) omit(why string, settings ...*entry) {
	if shown := nest("", settings...).inline(); shown != "" {
		e.note(strings.TrimSpace("Not carried over: " + shown + ". " + why))
	}
}

func (e *entry) hasValue() bool {
	return e.scalar+e.block != "" || slices.ContainsFunc(e.entries, (*entry).hasValue)
}

// values returns the entries below e that have a value.
func (e *entry) values() []*entry {
	return slices.DeleteFunc(slices.Clone(e.entries), func(child *entry) bool { return !child.hasValue() })
}

func (e *entry) isList() bool { return len(e.entries) > 0 && e.entries[0].key == "" }

// follow returns the entries along the path of a problem, from e to the last one that exists.
func (e *entry) follow(path []string) []*entry {
	for i, child := range e.values() {
		if len(path) > 0 && (path[0] == check.Index(i) && e.isList() || path[0] == child.key && !e.isList()) {
			return append([]*entry{e}, child.follow(path[1:])...)
		}
	}
	return []*entry{e}
}

// mergeNotes copies the notes of one node group's class into the class that the group shares. Entries inside a list
// have no notes.
func (e *entry) mergeNotes(from *entry, group string) {
	for _, n := range from.notes {
		i := slices.IndexFunc(e.notes, func(other note) bool { return other.text == n.text })
		if i < 0 {
			i = len(e.notes)
			e.note(n.text)
		}
		e.notes[i].groups = append(e.notes[i].groups, group)
	}
	for _, child := range from.entries {
		if !from.isList() {
			e.at(child.key).mergeNotes(child, group)
		}
	}
}

// withoutNotes returns a copy that has only the keys and the values.
func (e *entry) withoutNotes() *entry {
	copied := &entry{key: e.key, scalar: e.scalar, block: e.block}
	for _, child := range e.entries {
		copied.add(child.withoutNotes())
	}
	return copied
}
