package tf

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

const byteOrderMark = "\uFEFF"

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
	return template(s, func(text string, beforeExpression bool) string {
		// A bare template has no backslash escapes, yet its scanner drops a
		// leading byte order mark and stops seeing markers after a lone
		// carriage return. Such text goes in as a quoted string.
		if strings.ContainsAny(text, "\r"+byteOrderMark) || (beforeExpression && strings.HasSuffix(text, "$")) {
			return `${"` + quotedText(text) + `"}`
		}
		return escapeMarkers.Replace(text)
	})
}

func template(s String, escape func(text string, beforeExpression bool) string) string {
	var out strings.Builder
	for i, p := range s.parts {
		if p.expr != nil {
			out.WriteString("${" + p.expr.source + "}")
		} else {
			out.WriteString(escape(p.text, i < len(s.parts)-1))
		}
	}
	return out.String()
}

func quotedText(text string) string {
	quoted := hclwrite.TokensForValue(cty.StringVal(text)).Bytes()
	return string(quoted[1 : len(quoted)-1])
}
