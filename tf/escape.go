package tf

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"
)

const byteOrderMark = "\uFEFF"

// oddities is the set of kinds of byte that a text holds and that some writer must
// take care of. Nearly all text has none, and is copied as it is.
type oddities uint8

const (
	quoting oddities = 1 << iota // " and \
	markers                      // $ and %
	markup                       // <, > and &, which jsonencode escapes
	exotic                       // a control character, or anything outside ASCII
)

var odditiesOfByte = func() (table [256]oddities) {
	for c := range table {
		if c < ' ' || c > '~' {
			table[c] = exotic
		}
	}
	table['"'], table['\\'], table['$'], table['%'] = quoting, quoting, markers, markers
	table['<'], table['>'], table['&'] = markup, markup, markup
	return table
}()

func odditiesOf(text string) (found oddities) {
	for _, c := range []byte(text) {
		found |= odditiesOfByte[c]
	}
	return found
}

// normal returns text as Terraform will have it.
func normal(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return norm.NFC.String(text)
		}
	}
	return text
}

// quotedTemplate returns what stands between the quotes of s in HCL.
func quotedTemplate(s String) string {
	return template(s, func(text string, beforeExpression bool) string {
		escaped := quotedText(text)
		if rest, ok := strings.CutSuffix(escaped, "$"); ok && beforeExpression {
			// With the "${" after it, this sign would read as an escape.
			kept := strings.TrimRight(rest, "$")
			return kept + strings.Repeat(`\u0024`, len(escaped)-len(kept))
		}
		return escaped
	})
}

var escapeMarkers = strings.NewReplacer("${", "$${", "%{", "%%{")

// bareTemplate returns s as Terraform reads a JSON string once it is decoded.
func bareTemplate(s String) string {
	has := strings.Contains
	return template(s, func(text string, beforeExpression bool) string {
		switch {
		// A bare template has no backslash escapes, yet its scanner drops a
		// leading byte order mark and stops seeing markers after a lone
		// carriage return. Such text goes in as a quoted string.
		case has(text, "\r") || has(text, byteOrderMark) || (beforeExpression && strings.HasSuffix(text, "$")):
			return `${"` + quotedText(text) + `"}`
		case has(text, "${") || has(text, "%{"):
			return escapeMarkers.Replace(text)
		}
		return text
	})
}

func template(s String, escape func(text string, beforeExpression bool) string) string {
	parts := s.parts()
	if len(parts) == 0 {
		return escape(s.text, false)
	}
	out := make([]byte, 0, 256)
	for i, p := range parts {
		if p.expr != nil {
			out = append(append(append(out, "${"...), p.expr.source...), '}')
		} else {
			out = append(out, escape(p.text, i < len(parts)-1)...)
		}
	}
	return string(out)
}

func quotedText(text string) string {
	if odditiesOf(text)&^markup == 0 {
		return text
	}
	quoted := hclwrite.TokensForValue(cty.StringVal(text)).Bytes()
	return string(quoted[1 : len(quoted)-1])
}
