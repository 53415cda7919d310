package tf

import (
	"errors"
	"fmt"
	"strings"
)

// String is literal text, a Terraform expression, or a run of both. It is
// immutable. The zero String is unset, and is left out of the output.
type String struct {
	_    [0]func() // == would compare pointers
	text string    // all of it, if run is onlyText
	run  *run
}

// run holds the parts of a string with an expression in it. Most strings have
// none, and so cost no allocation.
type run struct{ parts []part }

var onlyText = &run{}

// part is an expression if it has one, and otherwise text. Two parts of text
// are never neighbours, so an escape sequence cannot straddle parts.
type part struct {
	text string
	expr *expression
}

// Text returns literal text. Terraform never interpolates it.
func Text(text string) String { return String{text: text, run: onlyText} }

// Expr returns the string that a Terraform expression yields, such as
// module.eks.cluster_name. If the source is malformed, [String.Err] says so and
// so does any attempt to write it.
func Expr(source string) String { return parseExpression(source).asString() }

// Invalid returns a value that cannot be written, for a function that has no error to return.
// [String.Err] and any attempt to write the value give err.
func Invalid(err error) String {
	if err == nil {
		err = errors.New("the value is invalid")
	}
	return expression{err: err}.asString()
}

// parts is empty unless s holds an expression.
func (s String) parts() []part {
	if s.run == nil {
		return nil
	}
	return s.run.parts
}

// sole returns the expression that is all of s, or nil.
func (s String) sole() *expression {
	if parts := s.parts(); len(parts) == 1 {
		return parts[0].expr
	}
	return nil
}

// Concat joins strings end to end. The result is literal if they all are.
func Concat(pieces ...String) String {
	var (
		parts []part
		text  = make([]byte, 0, 256)
	)
	endText := func() {
		if len(text) > 0 {
			parts, text = append(parts, part{text: string(text)}), text[:0]
		}
	}
	for _, piece := range pieces {
		text = append(text, piece.text...)
		for _, p := range piece.parts() {
			if text = append(text, p.text...); p.expr != nil {
				endText()
				parts = append(parts, p)
			}
		}
	}
	if parts == nil {
		return Text(string(text))
	}
	endText()
	return String{run: &run{parts}}
}

// Format replaces each %s in format with the next argument. There are no other
// verbs: the rest of format is literal text.
func Format(format string, args ...String) String {
	if verbs := strings.Count(format, "%s"); verbs != len(args) {
		return Invalid(fmt.Errorf("format %q takes %d arguments, not %d", format, verbs, len(args)))
	}
	pieces := make([]String, 0, 16)
	for _, arg := range args {
		var text string
		text, format, _ = strings.Cut(format, "%s")
		pieces = append(pieces, Text(text), arg)
	}
	return Concat(append(pieces, Text(format))...)
}

// IsZero reports whether s is unset. Empty text is set.
func (s String) IsZero() bool { return s.run == nil }

// Or returns s, or fallback if s is unset. If s is [String.Optional], Terraform decides.
func (s String) Or(fallback String) String {
	switch {
	case s.IsZero():
		return fallback
	case s.Optional() && !fallback.IsZero():
		return Call("coalesce", s, fallback)
	}
	return s
}

// Optional reports whether s is a [Variable] whose default is null, so that only
// Terraform knows whether it is set.
func (s String) Optional() bool { return s.sole() != nil && s.sole().optional }

// Literal returns the text of s, or false if s is unset or holds an expression.
func (s String) Literal() (string, bool) { return s.text, s.run == onlyText }

// IsExpression reports whether s holds an expression, so that only Terraform
// knows its value.
func (s String) IsExpression() bool { return len(s.parts()) > 0 }

// Err reports a malformed expression, or text that is not UTF-8.
func (s String) Err() error {
	var found findings
	found.visitString(s)
	return found.err
}

// String returns s for people to read, with each expression inside ${...}.
// Text is not escaped, so the result is not Terraform source.
func (s String) String() string {
	return template(s, func(text string, _ bool) string { return text })
}
