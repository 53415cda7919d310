package iam

import (
	"cmp"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// unknownLength is the length assumed for a value that only Terraform knows. An ARN can be longer, but most are less
// than half as long.
const unknownLength = 256

// Size returns the length of the document as compact JSON, and whether that length is exact. A value that contains an
// expression counts as 256 characters, and makes the length an estimate.
func (d Document) Size() (size int, exact bool) {
	m := measurer{exact: true}
	statements := 0
	for i := range d.Statements {
		statements += m.statement(&d.Statements[i]) + len(",")
	}
	return len(`{"Version":"`+policyVersion+`","Statement":}`) + enclosedSize(statements), m.exact
}

// fits returns an error if the document is larger than limit. name describes the document, and fix tells the user how
// to make it smaller.
func (d Document) fits(name string, limit int, fix string) error {
	size, exact := d.Size()
	return facts.Fits(name, size, exact, limit, fix)
}

// measurer computes the length of the JSON for [Statement.object] without building the JSON, because building it would
// double the time that every policy takes. Its methods return 0 for a value that is left out.
type measurer struct{ exact bool }

// fieldSize returns the length of an object's field and the comma after it, or 0 if the value is left out. The key
// must need no escapes.
func fieldSize(key string, valueSize int) int {
	if valueSize == 0 {
		return 0
	}
	return len(key) + len(`"":,`) + valueSize
}

// enclosedSize returns the length of an object or array, given the length of its members with a comma after each.
func enclosedSize(members int) int { return len("[]") + max(0, members-len(",")) }

func (m *measurer) statement(s *Statement) int {
	fields := fieldSize("Effect", quotedLength(string(cmp.Or(s.Effect, Allow)))) +
		fieldSize("Principal", m.principal(&s.Principal)) +
		fieldSize("NotPrincipal", m.principal(&s.NotPrincipal)) +
		fieldSize("Action", oneOrManySize(s.Action, quotedLength)) +
		fieldSize("NotAction", oneOrManySize(s.NotAction, quotedLength)) +
		fieldSize("Resource", m.list(s.Resource)) +
		fieldSize("NotResource", m.list(s.NotResource))
	if s.Sid != "" {
		fields += fieldSize("Sid", quotedLength(s.Sid))
	}
	if len(s.Condition) > 0 {
		fields += fieldSize("Condition", m.conditions(s.Condition))
	}
	return enclosedSize(fields)
}

func (m *measurer) conditions(conditions []Condition) int {
	groups := 0
	for operator := range operators(conditions) {
		tests := 0
		for _, c := range conditions {
			if c.Operator == operator {
				tests += quotedLength(c.Key.String()) + len(":,") + max(len("[]"), m.list(c.Values))
			}
		}
		groups += quotedLength(operator) + len(":,") + enclosedSize(tests)
	}
	return enclosedSize(groups)
}

func (m *measurer) principal(p *Principal) int {
	switch {
	case p.Anyone:
		return len(`"*"`)
	case p.isEmpty():
		return 0
	}
	return enclosedSize(fieldSize("AWS", m.list(p.AWS)) + fieldSize("Service", m.list(p.Service)) +
		fieldSize("Federated", m.list(p.Federated)))
}

func (m *measurer) list(list tf.List) int {
	items, known := list.Items()
	if !known {
		return m.text(list.Expression())
	}
	return oneOrManySize(items, m.text)
}

func (m *measurer) text(value tf.String) int {
	if text, literal := value.Literal(); literal {
		return quotedLength(text)
	}
	m.exact = false
	return unknownLength + len(`""`)
}

// oneOrManySize returns the length of the items as [oneOrMany] writes them, or 0 if there are none.
func oneOrManySize[T any](items []T, sizeOf func(T) int) int {
	size := 0
	for _, item := range items {
		size += sizeOf(item)
	}
	if len(items) <= 1 {
		return size
	}
	return enclosedSize(size + len(items)*len(","))
}

// escapeCost has, for each ASCII character, the number of bytes that Terraform's jsonencode adds to escape it.
var escapeCost = func() (table [utf8.RuneSelf]uint8) {
	for c := range byte(' ') {
		table[c] = 5 // such as \u0001
	}
	table['<'], table['>'], table['&'] = 5, 5, 5
	for _, c := range "\"\\\b\f\n\r\t" {
		table[c] = 1 // such as \n
	}
	return table
}()

// quotedLength returns the length of text as a string in the result of jsonencode.
func quotedLength(text string) int {
	text = norm.NFC.String(text)
	length := len(text) + len(`""`)
	for _, r := range text {
		if r < utf8.RuneSelf {
			length += int(escapeCost[r])
		} else if r == '\u2028' || r == '\u2029' { // the only characters outside ASCII that are escaped
			length += len(`\u2028`) - len("\u2028")
		}
	}
	return length
}
