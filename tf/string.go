package tf

import (
	"fmt"
	"strings"
)

// String is literal text, a Terraform expression, or a run of both. It is
// immutable. The zero String is unset, and is left out of the output.
type String struct{ parts []part }

// part is an expression if it has one, and otherwise text. Two parts of text
// are never neighbours, so an escape sequence cannot straddle parts.
type part struct {
	text string
	expr *expression
}

// Text returns literal text. Terraform never interpolates it.
func Text(text string) String { return String{parts: []part{{text: text}}} }

// Expr returns the string that a Terraform expression yields, such as
// module.eks.cluster_name. If the source is malformed, [String.Err] says so and
// so does any attempt to write it.
func Expr(source string) String { return parseExpression(source).asString() }

// Concat joins strings end to end. The result is literal if they all are.
func Concat(pieces ...String) String {
	parts := make([]part, 0, len(pieces))
	for _, piece := range pieces {
		for _, p := range piece.parts {
			last := len(parts) - 1
			switch {
			case p.expr == nil && p.text == "":
			case p.expr == nil && last >= 0 && parts[last].expr == nil:
				parts[last].text += p.text
			default:
				parts = append(parts, p)
			}
		}
	}
	if len(parts) == 0 {
		return Text("")
	}
	return String{parts: parts}
}

// Format replaces each %s in format with the next argument. There are no other
// verbs: the rest of format is literal text.
func Format(format string, args ...String) String {
	texts := strings.Split(format, "%s")
	if len(texts) != len(args)+1 {
		err := fmt.Errorf("format %q takes %d arguments, not %d", format, len(texts)-1, len(args))
		return expression{err: err}.asString()
	}
	pieces := make([]String, 0, 2*len(texts))
	for i, arg := range args {
		pieces = append(pieces, Text(texts[i]), arg)
	}
	return Concat(append(pieces, Text(texts[len(args)]))...)
}

// IsZero reports whether s is unset. Empty text is set.
func (s String) IsZero() bool { return s.parts == nil }

// Or returns s, or fallback if s is unset.
func (s String) Or(fallback String) String {
	if s.IsZero() {
		return fallback
	}
	return s
}

// Literal returns the text of s, or false if s is unset or holds an expression.
func (s String) Literal() (string, bool) {
	if len(s.parts) != 1 || s.parts[0].expr != nil {
		return "", false
	}
	return s.parts[0].text, true
}

// IsExpression reports whether s holds an expression, so that only Terraform
// knows its value.
func (s String) IsExpression() bool {
	_, literal := s.Literal()
	return !literal && !s.IsZero()
}

// Err reports a malformed expression, or text that is not UTF-8.
func (s String) Err() error { return inspect(s).err }

// String returns s for people to read, with each expression inside ${...}.
// Text is not escaped, so the result is not Terraform source.
func (s String) String() string {
	var out strings.Builder
	for _, p := range s.parts {
		if p.expr == nil {
			out.WriteString(p.text)
		} else {
			out.WriteString("${" + p.expr.source + "}")
		}
	}
	return out.String()
}
