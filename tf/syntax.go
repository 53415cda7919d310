package tf

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// layout turns values into native syntax. Both writers need it: JSON holds
// native syntax inside ${...}.
type layout struct{ breaksLines bool }

var (
	oneLine   = layout{}
	manyLines = layout{breaksLines: true}
)

// longestLine is the width past which a tuple gets a line for each item.
const longestLine = 80

func token(kind hclsyntax.TokenType, text string) hclwrite.Tokens {
	return hclwrite.Tokens{{Type: kind, Bytes: []byte(text)}}
}

func (l layout) tokens(v Value) hclwrite.Tokens {
	if isNull(v) {
		v = nil
	}
	switch v := v.(type) {
	case String:
		return stringTokens(v)
	case List:
		return l.tokens(v.plain())
	case Number:
		return hclwrite.TokensForValue(cty.NumberFloatVal(float64(v)))
	case Bool:
		return hclwrite.TokensForValue(cty.BoolVal(bool(v)))
	case Tuple:
		return l.tuple(v)
	case Object:
		return l.object(v)
	case encoded:
		return l.call("jsonencode", []Value{v.of})
	case keyword:
		return token(hclsyntax.TokenIdent, v.source)
	}
	return token(hclsyntax.TokenIdent, "null")
}

func stringTokens(s String) hclwrite.Tokens {
	if len(s.parts) == 1 && s.parts[0].expr != nil {
		return token(hclsyntax.TokenIdent, s.parts[0].expr.source)
	}
	return slices.Concat(
		token(hclsyntax.TokenOQuote, `"`),
		token(hclsyntax.TokenQuotedLit, quotedTemplate(s)),
		token(hclsyntax.TokenCQuote, `"`),
	)
}

func (l layout) each(values []Value) []hclwrite.Tokens {
	all := make([]hclwrite.Tokens, len(values))
	for i, v := range values {
		all[i] = l.tokens(v)
	}
	return all
}

func (l layout) call(function string, args []Value) hclwrite.Tokens {
	return hclwrite.TokensForFunctionCall(function, l.each(args)...)
}

func (l layout) tuple(t Tuple) hclwrite.Tokens {
	items := l.each(t)
	flat := hclwrite.TokensForTuple(items)
	if source := flat.Bytes(); !l.breaksLines || (len(source) <= longestLine && !slices.Contains(source, '\n')) {
		return flat
	}
	out := slices.Concat(token(hclsyntax.TokenOBrack, "["), token(hclsyntax.TokenNewline, "\n"))
	for _, item := range items {
		out = append(out, slices.Concat(item, token(hclsyntax.TokenComma, ","), token(hclsyntax.TokenNewline, "\n"))...)
	}
	return append(out, token(hclsyntax.TokenCBrack, "]")...)
}

func (l layout) object(o Object) hclwrite.Tokens {
	fields := make([]hclwrite.ObjectAttrTokens, len(o))
	for i, field := range o {
		fields[i] = hclwrite.ObjectAttrTokens{Name: keyTokens(field.Key), Value: l.tokens(field.Value)}
	}
	if l.breaksLines {
		return hclwrite.TokensForObject(fields)
	}
	out := token(hclsyntax.TokenOBrace, "{")
	for i, field := range fields {
		if i > 0 {
			out = append(out, token(hclsyntax.TokenComma, ",")...)
		}
		out = append(out, slices.Concat(field.Name, token(hclsyntax.TokenEqual, "="), field.Value)...)
	}
	return append(out, token(hclsyntax.TokenCBrace, "}")...)
}

var bareKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

func keyTokens(key String) hclwrite.Tokens {
	text, literal := key.Literal()
	switch {
	case literal && bareKey.MatchString(text) && text != "for": // "{ for" opens a loop
		return token(hclsyntax.TokenIdent, text)
	case !literal && len(key.parts) == 1: // a bare expression would read as a name
		return slices.Concat(token(hclsyntax.TokenOParen, "("), stringTokens(key), token(hclsyntax.TokenCParen, ")"))
	}
	return stringTokens(key)
}
