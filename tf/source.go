package tf

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// appendSource appends a valid value in HCL syntax, and adds no line break. Both output formats need it, because JSON
// contains HCL syntax inside ${...}.
func appendSource(out []byte, v Value) []byte {
	switch v := simplify(v).(type) {
	case String:
		return appendStringSource(out, v)
	case List:
		return append(appendSeparated(append(out, '['), v.items), ']')
	case Map:
		return appendObjectSource(out, v.entries)
	case Number:
		return strconv.AppendFloat(out, float64(v), 'f', -1, 64)
	case Bool:
		return strconv.AppendBool(out, bool(v))
	case Tuple:
		return append(appendSeparated(append(out, '['), v), ']')
	case Object:
		return appendObjectSource(out, v)
	case encoded:
		return append(appendSource(append(out, "jsonencode("...), v.value), ')')
	case keyword:
		return append(out, v.source...)
	}
	return append(out, "null"...)
}

// appendSeparated appends values with commas between them.
func appendSeparated[T Value](out []byte, values []T) []byte {
	for i, v := range values {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = appendSource(out, v)
	}
	return out
}

func appendObjectSource(out []byte, o Object) []byte {
	if len(o) == 0 {
		return append(out, "{}"...)
	}
	before := "{ "
	for _, field := range o {
		out = append(out, before+keySource(field.Key)+" = "...)
		out = appendSource(out, field.Value)
		before = ", "
	}
	return append(out, " }"...)
}

// keySource returns the key of an object's field in HCL syntax. Only an identifier in ASCII goes without quotes.
func keySource(key String) string {
	if e := key.singleExpression(); e != nil {
		return "(" + e.source + ")" // without parentheses, the expression would be read as a name
	}
	isASCII := utf8.RuneCountInString(key.text) == len(key.text)
	if isASCII && isIdentifier(key.text) && key.text != "for" { // "{ for" starts a loop
		return key.text
	}
	return string(appendStringSource(make([]byte, 0, 128), key))
}

func appendStringSource(out []byte, s String) []byte {
	if e := s.singleExpression(); e != nil {
		return append(out, e.source...)
	}
	out = append(out, '"')
	parts := s.parts()
	for i, part := range parts {
		switch {
		case part.IsExpression():
			out = appendInterpolation(out, part.expr.source)
		case i == len(parts)-1:
			out = appendHCLText(out, part.text)
		default:
			// An expression follows. A $ before its "${" would be read as an escape, so write the $ as a code point.
			text := strings.TrimRight(part.text, "$")
			out = append(appendHCLText(out, text), strings.Repeat(`\u0024`, len(part.text)-len(text))...)
		}
	}
	return append(out, '"')
}

// appendInterpolation appends ${source}, with the spaces that terraform fmt puts around a brace or a minus sign at
// either end.
func appendInterpolation(out []byte, source string) []byte {
	if operand, ok := strings.CutPrefix(source, "-"); ok {
		source = "- " + operand
	}
	if strings.HasPrefix(source, "{") {
		source = " " + source
	}
	if strings.HasSuffix(source, "}") {
		source += " "
	}
	return append(append(append(out, "${"...), source...), '}')
}
