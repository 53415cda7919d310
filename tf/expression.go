package tf

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// expression is the content of a [String] that is not literal text. Several Strings may share an expression, so never
// change an expression.
type expression struct {
	// source is Terraform source that is safe to put wherever a value goes. Source of one line is already formatted
	// like terraform fmt.
	source      string
	refs        []ref
	err         error
	needsParens bool // the outermost element is an operator, so as an operand the source needs parentheses
	optional    bool // the value may be null

	// parts is set only for a template, which has none of the fields above. Each part is literal text or a single
	// expression. Two parts of text are never next to each other, so "${" cannot be split between parts.
	parts []String

	alias   *alias      // set by [String.Named]
	ifTyped *typeChoice // set by [IfTyped]
	recipe  *recipe     // set if the source or the parts spell out a named value, or a result of IfTyped
}

// parseExpression parses and formats Terraform source. A syntax error is returned in the expression's err.
var parseExpression = memoize(func(source string) *expression {
	source = strings.TrimSpace(strings.TrimPrefix(source, byteOrderMark))
	line := []byte(source + "\n") // a heredoc or a comment needs the line to end
	parsed, diags := hclsyntax.ParseExpression(line, "", hcl.InitialPos)
	if diags.HasErrors() {
		reason := diags[0].Detail
		if strings.HasPrefix(source, "${") {
			reason = "write it without ${ and }"
		}
		return &expression{source: source, err: fmt.Errorf("%q is not a Terraform expression: %s", source, reason)}
	}
	e := &expression{refs: refsIn(parsed)}
	// A comment would swallow the source after it, and a line break would end an attribute early.
	// Parentheses on lines of their own prevent both.
	if strings.Contains(source, "\n") || (strings.ContainsAny(source, "#/") && hasComment(line)) {
		e.source = "(\n" + source + "\n)"
		return e
	}
	switch parsed.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		e.needsParens = true
	}
	e.source = string(hclwrite.Format([]byte(source)))
	return e
})

func hasComment(source []byte) bool {
	tokens, _ := hclsyntax.LexExpression(source, "", hcl.InitialPos)
	return slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenComment })
}

// keyword is source that Terraform reads without evaluating it: a type, a provider's name or an address.
// It is written without quotes in HCL, and in JSON as a string without ${ and }.
type keyword struct{ *expression }

// parseKeyword parses source that is not a reference even if it looks like one, such as a type or an attribute's name.
var parseKeyword = memoize(func(source string) keyword {
	parsed := parseAddress(source)
	parsed.refs = nil
	return parsed
})

// parseAddress parses the address of a resource or a module. If [Stack.Complete] is set, the stack must declare that
// address.
func parseAddress(source string) keyword {
	parsed := *parseExpression(source)
	if strings.Contains(parsed.source, "\n") {
		parsed.source = strings.TrimSpace(source) // Terraform does not accept a keyword in parentheses
	}
	return keyword{&parsed}
}

// isIdentifier reports whether name is valid as the name of an attribute, a block or a function.
// hclsyntax.ValidIdentifier would start HCL's scanner for each name, and a cluster has hundreds of names.
func isIdentifier(name string) bool {
	for i, r := range name {
		if ('a' <= r && r <= 'z') || r == '_' || unicode.IsLetter(r) { // the usual case first, for speed
			continue
		}
		if i == 0 || (r != '-' && !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc)) {
			return false
		}
	}
	return name != ""
}

// checkName returns an error unless name is an identifier. kind says in the error what is being named, such as
// "attribute".
func checkName(kind, name string) error {
	if !isIdentifier(name) {
		return fmt.Errorf("%s name %q must start with a letter or _ and contain only letters, digits, _ and -",
			kind, name)
	}
	return nil
}
