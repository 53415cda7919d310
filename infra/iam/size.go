package iam

import (
	"cmp"
	"encoding/json"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// unknownLength is what a value that only Terraform knows is taken to need. An
// ARN may be longer, but few are half as long.
const unknownLength = 256

// Size returns the document's length in characters, and whether that is exact. A
// value that holds an expression counts as 256.
func (d Document) Size() (size int, exact bool) {
	m := measure{exact: true}
	var statements members
	for _, s := range d.Statements {
		statements.add(m.statement(s))
	}
	return len(`{"Version":"`+version+`","Statement":}`) + statements.size(), m.exact
}

// measure follows [Statement.object] without building anything, which would double
// the cost of a policy.
type measure struct{ exact bool }

// members adds up an object or an array.
type members struct{ count, bytes int }

func (m *members) add(size int) { m.count, m.bytes = m.count+1, m.bytes+size }

// field leaves out a value of no size.
func (m *members) field(key string, size int) {
	if size > 0 {
		m.add(quotedLength(key) + len(":") + size)
	}
}

func (m members) size() int { return len("[]") + m.bytes + max(0, m.count-1) }

func quotedLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(tf.Object{field("", tf.Text(text))}) // writing the stack reports what is malformed
			return max(0, len(quoted)-len(`{"":}`))
		}
	}
	return len(text) + len(`""`)
}

func (m *measure) statement(s Statement) int {
	var all members
	if s.Sid != "" {
		all.field("Sid", quotedLength(s.Sid))
	}
	all.field("Effect", quotedLength(string(cmp.Or(s.Effect, Allow))))
	all.field("Principal", m.principal(s.Principal))
	all.field("NotPrincipal", m.principal(s.NotPrincipal))
	all.field("Action", oneOrManySize(s.Action, quotedLength))
	all.field("NotAction", oneOrManySize(s.NotAction, quotedLength))
	all.field("Resource", m.list(s.Resource))
	all.field("NotResource", m.list(s.NotResource))

	var (
		operators members
		room      [8]Condition
	)
	for i, c := range s.Condition {
		var tests members
		for _, test := range sameOperator(room[:0], s.Condition, i) {
			tests.field(test.Key.String(), max(len("[]"), m.list(test.Values)))
		}
		if tests.count > 0 {
			operators.field(c.Operator, tests.size())
		}
	}
	if operators.count > 0 {
		all.field("Condition", operators.size())
	}
	return all.size()
}

func (m *measure) principal(p Principal) int {
	switch {
	case p.Anyone:
		return len(`"*"`)
	case p.isEmpty():
		return 0
	}
	var all members
	all.field("AWS", m.list(p.AWS))
	all.field("Service", m.list(p.Service))
	all.field("Federated", m.list(p.Federated))
	return all.size()
}

func (m *measure) list(list tf.List) int {
	items, known := list.Items()
	if !known {
		return m.text(list.Expression())
	}
	return oneOrManySize(items, m.text)
}

func (m *measure) text(value tf.String) int {
	if text, literal := value.Literal(); literal {
		return quotedLength(text)
	}
	m.exact = false
	return unknownLength + len(`""`)
}

func oneOrManySize[T any](items []T, sizeOf func(T) int) int {
	var all members
	for _, item := range items {
		all.add(sizeOf(item))
	}
	if all.count <= 1 {
		return all.bytes
	}
	return all.size()
}

func (d Document) fits(name string, limit int, wayOut string) error {
	size, exact := d.Size()
	return facts.Fits(name, size, exact, limit, wayOut)
}
