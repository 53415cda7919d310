package tf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// expression is Terraform source that is safe to place anywhere a value goes. If
// it is one line, it is laid out as terraform fmt would.
type expression struct {
	source   string
	refs     []ref
	compound bool // it has an operator outermost, so as an operand it needs parentheses
	optional bool // it may be null
	err      error
}

func (e expression) asString() String {
	// One allocation holds all three.
	all := &struct {
		expression
		run
		only [1]part
	}{expression: e}
	all.only[0].expr, all.parts = &all.expression, all.only[:]
	return String{run: &all.run}
}

func parseExpression(source string) expression {
	source = strings.TrimSpace(strings.TrimPrefix(source, byteOrderMark))
	if isTraversal(source) { // which most are, and HCL's parser is slow
		return expression{source: source, refs: []ref{{address: addressIn(source)}}}
	}
	// A heredoc or a comment needs the line to end.
	line := []byte(source + "\n")
	parsed, diags := hclsyntax.ParseExpression(line, "", hcl.InitialPos)
	if diags.HasErrors() {
		reason := diags[0].Detail
		if strings.HasPrefix(source, "${") {
			reason = "write it without ${ and }"
		}
		return expression{source: source, err: fmt.Errorf("%q is not a Terraform expression: %s", source, reason)}
	}
	e := expression{refs: refsIn(parsed)}
	// A comment would swallow what follows it, and a line break would end an
	// attribute early. Parentheses on lines of their own contain both.
	tokens, _ := hclsyntax.LexExpression(line, "", hcl.InitialPos)
	isComment := func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenComment }
	if strings.Contains(source, "\n") || slices.ContainsFunc(tokens, isComment) {
		e.source = "(\n" + source + "\n)"
		return e
	}
	switch parsed.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		e.compound = true
	}
	e.source = string(hclwrite.Format([]byte(source)))
	return e
}

// isTraversal reports a source such as a.b or a.b[0].c, in ASCII.
func isTraversal(source string) bool {
	steps := 0
	for step := range strings.SplitSeq(source, ".") {
		name, index, indexed := strings.Cut(step, "[")
		digits, closed := strings.CutSuffix(index, "]")
		if !isPlainName(name) || (indexed && (steps == 0 || !closed || digits == "" || strings.Trim(digits, "0123456789") != "")) {
			return false
		}
		if steps++; steps == 1 && (name == "true" || name == "false" || name == "null") {
			return false
		}
	}
	return true
}

// isPlainName reports a name in ASCII.
func isPlainName(name string) bool {
	for i := range len(name) {
		c := name[i]
		starts := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || c == '_'
		follows := ('0' <= c && c <= '9') || c == '-'
		if !starts && (!follows || i == 0) {
			return false
		}
	}
	return name != ""
}

func checkName(what, name string) error {
	if !isPlainName(name) && !hclsyntax.ValidIdentifier(name) {
		return fmt.Errorf("%s name %q must start with a letter or _ and hold only letters, digits, _ and -", what, name)
	}
	return nil
}
