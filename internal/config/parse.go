package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/genhcl/genhcl/internal/textfile"
)

// parseDocuments parses the content of r.file, and returns up to limit documents that are not empty. It returns false
// if the file cannot be used. manifest is the file's name if the file is a manifest, and is empty for the config.
func parseDocuments(content []byte, r *report, limit int, manifest string) ([]*node, bool) {
	documents, at, err := parseSyntax(content, limit)
	if err != nil {
		r.addf(at, nil, "%v", err)
		return nil, false
	}
	resolver := &resolver{report: r, manifest: manifest, anchors: map[*yaml.Node]*node{}}
	roots := make([]*node, len(documents))
	for i, document := range documents {
		roots[i] = resolver.node(document, nil)
	}
	return roots, !resolver.overLimit
}

// parseSyntax parses content as JSON or YAML. On failure, it also returns the position of the error.
func parseSyntax(content []byte, limit int) ([]*yaml.Node, position, error) {
	if len(content) > MaxBytes {
		return nil, startOfFile, fmt.Errorf("the file is larger than %d MiB, the limit for a config; "+
			"is it the right file?", MaxBytes>>20)
	}
	text, err := textfile.Decode(content)
	if err != nil {
		return nil, startOfFile, fmt.Errorf("the file %w", err)
	}
	if countSeparators(text) > maxSeparators {
		return nil, startOfFile, fmt.Errorf("the file has more than %d keys, list items, commas and brackets, "+
			"the limit for a config; is it the right file?", maxSeparators)
	}
	// The YAML library cannot read all JSON: it refuses escaped surrogate pairs, and reads comments as values. The
	// format is detected from the content and not from the file name, because JSON also comes from stdin.
	if plain := jsonc.ToJSON(text); json.Valid(plain) {
		return parseJSON(plain)
	}
	return parseYAML(text, limit)
}

var errTooDeep = fmt.Errorf("the file is nested more than %d levels deep, the limit for a config", maxDepth)

// The YAML library refuses the directive %YAML 1.2, and has no option to allow it. The version changes nothing else in
// how the library reads a file.
var versionDirective = regexp.MustCompile(`\A((?:\s|#.*\n)*%YAML 1\.)2`)

// parseYAML returns up to limit documents that are not empty. On failure, it also returns the position of the error.
func parseYAML(text []byte, limit int) ([]*yaml.Node, position, error) {
	text = versionDirective.ReplaceAll(text, []byte("${1}1"))
	// kubectl adds this newline too. Without it, a block of text at the end of the file would lose its last line break.
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	depthLimit := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > maxDepth {
			return errTooDeep
		}
		return nil
	}))
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(depthLimit))
	var documents []*yaml.Node
	for err == nil && len(documents) < limit {
		var document yaml.Node
		if err = loader.Load(&document); err == nil && document.Content[0].Tag != nullTag {
			documents = append(documents, document.Content[0])
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		at, message := explainYAMLError(err, string(text))
		return nil, at, errors.New(message)
	}
	return documents, position{}, nil
}

// syntaxHints gives the usual cause of a syntax error on a line that matches a pattern.
var syntaxHints = []struct{ pattern, hint string }{
	{`^ *\t`, "indent with spaces, not tabs"},
	{"^ *```", "remove the lines of backticks, which are Markdown"},
	{`\{\s*expr:`, "put quotes around an expression that contains brackets, braces or commas"},
	{`\$\{`, "put quotes around text that contains ${; for a Terraform expression write {expr: ...}"},
	{`[\s\[]\*([\s,\]}]|$)`, `put quotes around a star: "*"`},
}

// explainYAMLError returns the position of a syntax error in text, and a message with the likely cause.
func explainYAMLError(err error, text string) (position, string) {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return startOfFile, "not valid YAML: " + err.Error()
	}
	at := position{line: max(1, syntax.Mark.Line), column: max(1, syntax.Mark.Column)}
	if syntax.Message == errTooDeep.Error() {
		return at, syntax.Message
	}
	message := "not valid YAML: " + syntax.Message
	noBreakSpace := regexp.MustCompile(`^[ -]*([\w-]+:)?\x{A0}`)
	number := 0
	for line := range strings.Lines(text) {
		number++
		// Earlier lines are searched too, because a no-break space often makes the parser fail on a later line.
		if noBreakSpace.MatchString(line) {
			const format = "%s; line %d contains a no-break space (U+00A0); replace it with a normal space"
			return at, fmt.Sprintf(format, message, number)
		}
		if number < at.line {
			continue
		}
		for _, known := range syntaxHints {
			if regexp.MustCompile(known.pattern).MatchString(line) {
				return at, message + "; " + known.hint
			}
		}
		break
	}
	if start := syntax.ContextMark.Line; start > 0 && start != at.line {
		message += fmt.Sprintf(", in the value that starts on line %d", start)
	}
	return at, message
}
