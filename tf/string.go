package tf

import (
	"errors"
	"fmt"
	"strings"
)

// String is literal text, a Terraform expression, or a template that mixes the two. It is immutable.
// The zero String is unset, and is left out of the output.
type String struct {
	_    [0]func()   // forbids ==, which would compare pointers
	text string      // empty unless expr is literalText
	expr *expression // nil if the String is unset
}

// literalText marks a String as literal text, so that empty text differs from an unset String.
var literalText = &expression{}

// Text returns literal text. Terraform never interpolates it.
func Text(text string) String { return String{text: text, expr: literalText} }

// Expr returns a Terraform expression that evaluates to a string, such as module.eks.cluster_name.
// If the source has a syntax error, [String.Err] returns it, and so does writing the value.
func Expr(source string) String { return String{expr: parseExpression(source)} }

// Invalid returns a value that carries an error, for use in a function that cannot return an error.
// [String.Err] returns err, and so does writing the value.
func Invalid(err error) String {
	if err == nil {
		err = errors.New("the value is invalid")
	}
	return String{expr: &expression{err: err}}
}

// parts returns the parts of a template. For any other String, it returns a slice that contains only s.
func (s String) parts() []String {
	if s.expr != nil && s.expr.parts != nil {
		return s.expr.parts
	}
	return []String{s}
}

// singleExpression returns the expression if s is exactly one expression with no text around it, and otherwise nil.
func (s String) singleExpression() *expression {
	if s.IsExpression() && s.expr.parts == nil {
		return s.expr
	}
	return nil
}

// Concat joins strings end to end. The result is literal text if every piece is.
func Concat(pieces ...String) String {
	parts := make([]String, 0, 16)
	text := make([]string, 0, 16) // the text since the last expression
	// losesName is set if a piece is a template that has a name, or contains one. Its parts get mixed with the others.
	losesName := false
	for _, piece := range pieces {
		if e := piece.expr; e != nil && e.parts != nil && (e.alias != nil || e.recipe != nil) {
			losesName = true
		}
		for _, part := range piece.parts() {
			switch {
			case part.IsExpression() && len(text) > 0:
				parts, text = append(parts, Text(strings.Join(text, "")), part), text[:0]
			case part.IsExpression():
				parts = append(parts, part)
			case part.text != "":
				text = append(text, part.text)
			}
		}
	}
	if len(text) > 0 || len(parts) == 0 {
		parts = append(parts, Text(strings.Join(text, "")))
	}
	if len(parts) == 1 && !losesName {
		return parts[0]
	}
	template := &expression{parts: append([]String(nil), parts...)} // copying avoids a heap allocation above
	if losesName {
		template.recipe = &recipe{operands: Tuple{ListOf(pieces...)}, build: concatItems}
	}
	return String{expr: template}
}

// concatItems is the build of a template's [recipe], whose only operand is the list of the template's pieces.
func concatItems(operands Tuple) String { return Concat(operands[0].(List).items...) }

// Format replaces each %s in format with the next argument. There are no other verbs: the rest of format is
// literal text.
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

// IsZero reports whether s is unset. Empty text counts as set.
func (s String) IsZero() bool { return s.expr == nil }

// Or returns s, or fallback if s is unset. If s is [String.Optional], the result is a call of Terraform's coalesce.
func (s String) Or(fallback String) String {
	switch {
	case s.IsZero():
		return fallback
	case s.Optional() && !fallback.IsZero():
		return Call("coalesce", s, fallback)
	}
	return s
}

// Optional reports whether s is a [Variable] whose default is null. Only Terraform knows whether it has a value.
func (s String) Optional() bool { return s.expr != nil && s.expr.optional }

// Literal returns the text of s, or false if s is unset or contains an expression.
func (s String) Literal() (string, bool) { return s.text, s.expr == literalText }

// IsExpression reports whether s contains an expression, so that only Terraform knows its value.
func (s String) IsExpression() bool { return s.expr != nil && s.expr != literalText }

// Err returns an error if s contains an invalid expression, or text that is not UTF-8.
func (s String) Err() error { return inspect(s).err }

// String returns s for people to read, with each expression inside ${...}.
// Text is not escaped, so the result is not Terraform source.
func (s String) String() string { return s.display(func(text string) string { return text }) }

// display is like [String.String], but passes the literal text through convert.
func (s String) display(convert func(string) string) (shown string) {
	for _, part := range s.parts() {
		if part.IsExpression() {
			shown += "${" + part.expr.source + "}"
		} else {
			shown += convert(part.text)
		}
	}
	return shown
}
