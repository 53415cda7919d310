package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// parseJSON converts text, which must be valid JSON, to a list of one YAML document. The list is empty if the text is
// just null. On failure, parseJSON also returns the position of the error.
func parseJSON(text []byte) ([]*yaml.Node, position, error) {
	p := &jsonParser{text: text, tokens: json.NewDecoder(bytes.NewReader(text)), at: startOfFile}
	p.tokens.UseNumber() // keeps the spelling of 1.10
	root, err := p.value(0)
	if err == nil && root.Tag == nullTag { // an empty document, as in YAML
		return nil, p.at, nil
	}
	return []*yaml.Node{root}, p.at, err
}

// jsonParser builds the same tree from JSON tokens as the YAML library builds from YAML, with a position on each node.
type jsonParser struct {
	text   []byte
	tokens *json.Decoder
	// The current token starts at the byte index offset, which is the line and column in at.
	offset int
	at     position
}

func (p *jsonParser) moveTo(offset int) {
	for i, character := range string(p.text[p.offset:offset]) {
		p.at.column++
		if character == '\n' || (character == '\r' && !bytes.HasPrefix(p.text[p.offset+i:], []byte("\r\n"))) {
			p.at = position{line: p.at.line + 1, column: 1}
		}
	}
	p.offset = offset
}

// wholePairs matches the source of a JSON string in which every \u escape of a surrogate is part of a complete pair.
var wholePairs = regexp.MustCompile(`^(?i:[^\\]|\\[^u]|\\u([^d]|d[0-7]|d[89ab]..\\ud[c-f]))*$`)

// value reads the next key or value, with everything in it.
func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	p.moveTo(len(p.text) - len(bytes.TrimLeft(p.text[p.tokens.InputOffset():], " \t\r\n,:")))
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.at.line, Column: p.at.column}
	token, err := p.tokens.Token()
	switch token := token.(type) {
	case nil:
		n.Tag, n.Value = nullTag, "null"
	case bool:
		n.Tag, n.Value = boolTag, fmt.Sprint(token)
	case json.Number:
		n.Value = token.String()
	case string:
		n.Tag, n.Value, n.Style = textTag, token, yaml.DoubleQuotedStyle
		// encoding/json silently reads half of a surrogate pair as U+FFFD.
		source := p.text[p.offset:p.tokens.InputOffset()]
		if strings.ContainsRune(token, utf8.RuneError) && !wholePairs.Match(source) {
			err = errors.New(`not valid JSON: this text has half of a \u surrogate pair; write the character itself`)
		}
	case json.Delim:
		if depth >= maxDepth {
			return nil, errTooDeep
		}
		n.Kind = yaml.SequenceNode
		if token == '{' {
			n.Kind = yaml.MappingNode
		}
		for p.tokens.More() {
			inner, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			n.Content = append(n.Content, inner)
		}
		_, err = p.tokens.Token() // the closing bracket
	}
	return n, err
}
