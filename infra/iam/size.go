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
	var statements container
	for i := range d.Statements {
		statements.add(m.statement(&d.Statements[i]))
	}
	return len(`{"Version":"`+policyVersion+`","Statement":}`) + statements.size(), m.exact
}

// fits returns an error if the document is larger than limit. name describes the document, and fix tells the user how
// to make it smaller.
func (d Document) fits(name string, limit int, fix string) error {
	size, exact := d.Size()
	return facts.Fits(name, size, exact, limit, fix)
}

// measurer computes the length of the JSON for [Statement.object] without building it, which would double the cost of
// every policy. Its methods return 0 for a value that is left out.
type measurer struct{ exact bool }

// container adds up the length of a JSON object or array.
type container struct{ count, bytes int }

func (c *container) add(size int) { c.count, c.bytes = c.count+1, c.bytes+size }

// addField adds a field whose key needs no escapes, unless the value is left out.
func (c *container) addField(key string, size int) {
	if size > 0 {
		c.add(len(key) + len(`"":`) + size)
	}
}

// size returns the length with brackets and commas.
func (c container) size() int { return len("[]") + c.bytes + max(0, c.count-1) }

func (m *measurer) statement(s *Statement) int {
	var fields container
	if s.Sid != "" {
		fields.addField("Sid", quotedLength(s.Sid))
	}
	fields.addField("Effect", quotedLength(string(cmp.Or(s.Effect, Allow))))
	fields.addField("Principal", m.principal(&s.Principal))
	fields.addField("NotPrincipal", m.principal(&s.NotPrincipal))
	fields.addField("Action", oneOrManySize(s.Action, quotedLength))
	fields.addField("NotAction", oneOrManySize(s.NotAction, quotedLength))
	fields.addField("Resource", m.list(s.Resource))
	fields.addField("NotResource", m.list(s.NotResource))
	if len(s.Condition) > 0 {
		fields.addField("Condition", m.conditions(s.Condition))
	}
	return fields.size()
}

func (m *measurer) conditions(conditions []Condition) int {
	var groups container
	for operator := range operators(conditions) {
		var tests container
		for _, c := range conditions {
			if c.Operator == operator {
				tests.add(quotedLength(c.Key.String()) + len(":") + max(len("[]"), m.list(c.Values)))
			}
		}
		groups.add(quotedLength(operator) + len(":") + tests.size())
	}
	return groups.size()
}

func (m *measurer) principal(p *Principal) int {
	switch {
	case p.Anyone:
		return len(`"*"`)
	case p.isEmpty():
		return 0
	}
	var fields container
	fields.addField("AWS", m.list(p.AWS))
	fields.addField("Service", m.list(p.Service))
	fields.addField("Federated", m.list(p.Federated))
	return fields.size()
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
	var array container
	for _, item := range items {
		array.add(sizeOf(item))
	}
	if array.count <= 1 {
		return array.bytes
	}
	return array.size()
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
