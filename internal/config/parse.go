package config

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// parse returns the file's one document, or false if there is none to be had.
func parse(content []byte, r *report) (*node, bool) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !utf8.Valid(content) || bytes.ContainsRune(content, 0) {
		r.addf(startOfFile, nil, "the file is not UTF-8 text; save it as UTF-8")
		return nil, false
	}
	// The parser counts CRLF as two lines in places.
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	lines := strings.Split(text, "\n")

	tokens := lexer.Tokenize(text)
	if second := secondDocument(tokens); second != nil {
		r.addf(positionOf(second), nil, "a second YAML document starts here; a config is one document, so remove the separator above")
		return nil, false
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		at, message := explainSyntax(err, lines)
		r.addf(at, nil, "not valid YAML: %s", message)
		return nil, false
	}
	for _, document := range parsed.Docs {
		if document.Body != nil && document.Body.Type() != ast.DirectiveType {
			return resolver{report: r, lines: lines, anchors: map[string]*node{}}.resolve(document.Body, nil), true
		}
	}
	r.addf(startOfFile, nil, "the config is empty; it needs at least cluster and karpenter.version")
	return nil, false
}

// secondDocument returns the first token of a second document with content. It
// reads tokens, since the parser drops all that follows an empty document.
func secondDocument(tokens token.Tokens) *token.Token {
	var inDirective, started, ended bool
	for _, t := range tokens {
		switch {
		case t.Type == token.CommentType:
		case t.Type == token.DirectiveType:
			inDirective = true
		case t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType:
			inDirective, ended = false, started
		case ended:
			return t
		case !inDirective:
			started = true
		}
	}
	return nil
}

func explainSyntax(err error, lines []string) (position, string) {
	syntax, ok := errors.AsType[yaml.Error](err)
	if !ok {
		return startOfFile, err.Error()
	}
	at, message := positionOf(syntax.GetToken()), syntax.GetMessage()
	switch line := lines[min(at.line, len(lines))-1]; {
	case strings.Contains(message, "\t"):
		return at, "a tab; indent with spaces"
	case strings.Contains(line, "{expr:"):
		return at, message + "; put quotes round an expression that holds brackets, braces or commas"
	}
	return at, message
}

func positionOf(t *token.Token) position {
	if t == nil || t.Position == nil {
		return startOfFile
	}
	return position{max(1, t.Position.Line), max(1, t.Position.Column)}
}
