package nodegroup

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mitchellh/go-wordwrap"
	"go.yaml.in/yaml/v4"
)

// This file writes entries as YAML. The library's encoder cannot put a comment where there is no key, and writes a
// script on one line, in quotes, if any of its lines ends in a space.

const width = 120

// YAML11Booleans are strings in YAML 1.2, but older parsers read them as booleans unless they are quoted.
var YAML11Booleans = []string{"y", "n", "yes", "no", "on", "off"}

// plainText matches text that every parser takes without quotes, inside brackets too.
var plainText = pattern(`^(?:[A-Za-z/][\w./@%=+*: -]*[\w./%*]|[A-Za-z]|\d[\w.%-]*)$`)

// quote returns a string in YAML's syntax, without quotes if it then reads back as the same string.
func quote(text string) string {
	var read []any
	if plainText().MatchString(text) && !slices.Contains(YAML11Booleans, strings.ToLower(text)) &&
		yaml.Unmarshal([]byte("["+text+"]"), &read) == nil && len(read) == 1 && read[0] == text {
		return text
	}
	return strconv.Quote(text) // YAML has all of Go's escapes
}

// script returns an entry with a text of several lines. It is a block, unless it has a character that needs an escape.
func script(key, content string) *entry {
	needsEscape := func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }
	if strings.ContainsFunc(content, needsEscape) || strings.HasSuffix(content, "\n\n") {
		return text(key, content)
	}
	return &entry{key: key, block: content}
}

// flow returns the value on one line.
func (e *entry) flow() string {
	switch {
	case e.block != "":
		return strconv.Quote(e.block)
	case e.scalar != "":
		return e.scalar
	case e.isList():
		return "[" + e.inline() + "]"
	}
	return "{" + e.inline() + "}"
}

// inline is like [entry.flow] for a list or a mapping, without the brackets.
func (e *entry) inline() string {
	var items []string
	for _, child := range e.values() {
		if child.key == "" {
			items = append(items, child.flow())
		} else {
			items = append(items, quote(child.key)+": "+child.flow())
		}
	}
	return strings.Join(items, ", ")
}

// isSimple reports whether a value reads well on one line: it is a list item, a list of one item, or flat.
func (e *entry) isSimple() bool {
	isNested := func(child *entry) bool { return child.scalar == "" }
	hasNotes := slices.ContainsFunc(e.entries, (*entry).hasNotes)
	values := e.values()
	return !hasNotes && (e.key == "" || (e.isList() && len(values) == 1) || !slices.ContainsFunc(values, isNested))
}

func (e *entry) hasNotes() bool {
	return len(e.notes) > 0 || slices.ContainsFunc(e.entries, (*entry).hasNotes)
}

// yaml returns the entry's lines. users is how many node groups share it: a note about fewer of them names its groups.
func (e *entry) yaml(indent string, users int) string {
	var above, below string
	for _, n := range e.notes {
		if len(n.groups) > 0 && len(n.groups) < users {
			n.text = "(" + strings.Join(n.groups, ", ") + ") " + n.text
		}
		above += comment(indent, n.text)
	}
	start, inner := indent+quote(e.key)+":", indent+"  "
	if e.key == "" {
		start = indent + "-"
	}
	switch {
	case !e.hasValue():
		for _, child := range e.entries {
			above += child.yaml(indent, users)
		}
		return above
	case e.block != "":
		return above + start + " " + literal(inner, e.block)
	case e.scalar != "" || (e.isSimple() && len(start+e.flow()) < width):
		return above + start + " " + e.flow() + "\n"
	}
	for _, child := range e.entries {
		below += child.yaml(inner, users)
	}
	if e.key == "" {
		return start + " " + strings.TrimPrefix(below, inner)
	}
	return above + start + "\n" + below
}

// literal returns a literal block, from its indicators on.
func literal(indent, content string) string {
	header := "|"
	if strings.TrimSpace(content[:1]) == "" {
		header += "2" // the parser cannot tell the indentation from the first line
	}
	if !strings.HasSuffix(content, "\n") {
		header, content = header+"-", content+"\n"
	}
	return header + "\n" + prefixLines(content, indent, "")
}

// comment returns text as wrapped lines of a comment. It replaces any character that could end a line early.
func comment(indent, text string) string {
	text = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
	return prefixLines(wordwrap.WrapString(text, uint(width-len(indent)-2))+"\n", indent+"# ", "")
}

// prefixLines puts a prefix before each line, or forEmpty if the line is empty.
func prefixLines(lines, prefix, forEmpty string) string {
	var out strings.Builder
	for line := range strings.Lines(lines) {
		if line == "\n" {
			out.WriteString(forEmpty + line)
		} else {
			out.WriteString(prefix + line)
		}
	}
	return out.String()
}
