package tf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// expression is Terraform source that is safe to place anywhere a value goes.
type expression struct {
	source string
	refs   []string // addresses of the resources that it refers to by type
	err    error
}

func (e expression) asString() String { return String{parts: []part{{expr: &e}}} }

func parseExpression(source string) expression {
	source = strings.TrimSpace(strings.TrimPrefix(source, byteOrderMark))
	// A heredoc or a comment needs the line to end.
	line := []byte(source + "\n")
	if _, diags := hclsyntax.ParseExpression(line, "", hcl.InitialPos); diags.HasErrors() {
		reason := diags[0].Detail
		if strings.HasPrefix(source, "${") {
			reason = "write it without ${ and }"
		}
		return expression{source: source, err: fmt.Errorf("%q is not a Terraform expression: %s", source, reason)}
	}
	// A comment would swallow what follows it, and a line break would end an
	// attribute early. Parentheses on lines of their own contain both.
	tokens, _ := hclsyntax.LexExpression(line, "", hcl.InitialPos)
	isComment := func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenComment }
	if strings.Contains(source, "\n") || slices.ContainsFunc(tokens, isComment) {
		source = "(\n" + source + "\n)"
	}
	return expression{source: source}
}

// HasReference reports whether s refers to anything else in the configuration,
// such as a variable or a resource. The test of a [Condition] must.
func (s String) HasReference() bool {
	return slices.ContainsFunc(s.parts, func(p part) bool {
		if p.expr == nil {
			return false
		}
		parsed, diags := hclsyntax.ParseExpression([]byte(p.expr.source), "", hcl.InitialPos)
		return !diags.HasErrors() && len(parsed.Variables()) > 0
	})
}

// Call returns the result of a Terraform function.
func Call(function string, args ...Value) String {
	found := inspect(Tuple(args))
	if found.err == nil {
		found.err = checkName("function", function)
	}
	if found.err != nil {
		return expression{err: found.err}.asString()
	}
	source := hclwrite.Format(oneLine.call(function, args).Bytes())
	return expression{source: string(source), refs: found.refs}.asString()
}

func checkName(what, name string) error {
	if !hclsyntax.ValidIdentifier(name) {
		return fmt.Errorf("%s name %q must start with a letter or _ and hold only letters, digits, _ and -", what, name)
	}
	return nil
}
