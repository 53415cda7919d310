package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/genhcl/genhcl/internal/lazy"
)

// parse returns the file's one document, or false if there is none to be had.
func parse(content []byte, r *report) (*node, bool) {
	documents, ok := parseAll(content, r, 2)
	switch {
	case !ok:
	case len(documents) == 0:
		r.addf(startOfFile, nil, "the config is empty; it needs at least cluster and karpenter.version")
	case len(documents) > 1:
		r.addf(documents[1].at, nil, "a second YAML document starts here; a config is one document, so remove the separator above, "+
			"or move Kubernetes objects to a file under manifests")
	default:
		return documents[0], true
	}
	return nil, false
}

// parseAll returns up to most of the documents that have any content, or false if the file cannot be read.
func parseAll(content []byte, r *report, most int) ([]*node, bool) {
	if len(content) > MaxBytes {
		r.addf(startOfFile, nil, "the file is larger than %d MiB, the limit for a config; is it the right file?", MaxBytes>>20)
		return nil, false
	}
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !utf8.Valid(content) || bytes.ContainsRune(content, 0) {
		r.addf(startOfFile, nil, "the file is not UTF-8 text; save it as UTF-8")
		return nil, false
	}
	if marks(content) > maxMarks {
		r.addf(startOfFile, nil, "the file has more than %d keys, list items, commas and brackets, the limit for a config; is it the right file?", maxMarks)
		return nil, false
	}

	// As kubectl does. Otherwise block text at the end of the file would lose its last line break.
	if !bytes.HasSuffix(content, []byte("\n")) {
		content = append(content, '\n')
	}
	respelled, isJSON := forParser(content)
	documents, err := firstDocuments(respelled, isJSON, most)
	if err != nil {
		at, message := explainSyntax(err, string(content))
		r.addf(at, nil, "%s", message)
		return nil, false
	}
	return resolve(documents, r)
}

var errTooDeep = fmt.Errorf("the file is nested more than %d levels deep, the limit for a config", maxDepth)

func firstDocuments(content []byte, isJSON bool, most int) ([]*yaml.Node, error) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > maxDepth {
			return errTooDeep
		}
		return nil
	}))
	// Unless it follows this, the parser holds all of a JSON file's tokens at once, in
	// case the whole turns out to be a key.
	var lead string
	if isJSON {
		lead = "--- "
	}
	loader, err := yaml.NewLoader(io.MultiReader(strings.NewReader(lead), bytes.NewReader(content)), yaml.WithPlugin(limits))
	var documents []*yaml.Node
	for err == nil && len(documents) < most {
		var document yaml.Node
		if err = loader.Load(&document); err == nil && document.Content[0].Tag != nullTag {
			documents = append(documents, document.Content[0])
			shiftFirstLine(document.Content[0], len(lead))
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return documents, err
}

func shiftFirstLine(source *yaml.Node, columns int) {
	if source.Line == 1 && columns > 0 {
		source.Column -= columns
		for _, inner := range source.Content {
			shiftFirstLine(inner, columns)
		}
	}
}

var (
	versionDirective = lazy.Regexp(`\A((?:\s|#.*\n)*%YAML 1\.)2`)
	jsonEscape       = lazy.Regexp(`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\.`)
)

// forParser respells what the parser would refuse or misread: the directive %YAML 1.2,
// comments in JSON, and the surrogate pairs by which JSON escapes a rare character.
func forParser(content []byte) (respelled []byte, isJSON bool) {
	if bytes.Contains(content, []byte("%YAML")) {
		content = versionDirective.Get().ReplaceAll(content, []byte("${1}1"))
	}
	blanked := jsonc.ToJSON(content) // keeps every position
	if !json.Valid(blanked) {
		return content, false
	}
	// YAML takes no tab at the start of a document's line, and JSON has none in a string.
	return jsonEscape.Get().ReplaceAllFunc(bytes.ReplaceAll(blanked, []byte("\t"), []byte(" ")), func(escape []byte) []byte {
		var character string
		if len(escape) == len(`\\`) || json.Unmarshal(fmt.Appendf(nil, `"%s"`, escape), &character) != nil {
			return escape
		}
		return []byte(character)
	}), true
}

// syntaxHints gives, for what a faulty line looks like, the usual cause.
var syntaxHints = []struct {
	line lazy.Pattern
	hint string
}{
	{lazy.Regexp(`^ *\t`), "indent with spaces, not tabs"},
	{lazy.Regexp("^ *```"), "remove the lines of backticks, which are Markdown"},
	{lazy.Regexp(`\{\s*expr:`), "put quotes round an expression that holds brackets, braces or commas"},
	{lazy.Regexp(`\$\{`), "put quotes round text that holds ${; for a Terraform expression write {expr: ...}"},
	{lazy.Regexp(`[\s\[]\*([\s,\]}]|$)`), `put quotes round a star: "*"`},
}

var noBreakSpace = lazy.Regexp(`^[ -]*([\w-]+:)?\x{A0}`)

func explainSyntax(err error, content string) (position, string) {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return startOfFile, "not valid YAML: " + err.Error()
	}
	at := position{line: max(1, syntax.Mark.Line), column: max(1, syntax.Mark.Column)}
	if syntax.Message == errTooDeep.Error() {
		return at, syntax.Message
	}
	message := "not valid YAML: " + syntax.Message
	number := 0
	for line := range strings.Lines(content) {
		if number++; number > at.line {
			break
		}
		// The parser trips only on a later line.
		if noBreakSpace.MatchString(line) {
			return at, fmt.Sprintf("%s; line %d holds a no-break space (U+00A0), where YAML needs a plain one", message, number)
		}
		if number < at.line {
			continue
		}
		for _, known := range syntaxHints {
			if known.line.MatchString(line) {
				return at, message + "; " + known.hint
			}
		}
	}
	if start := syntax.ContextMark.Line; start > 0 && start != at.line {
		message += fmt.Sprintf(", in what starts on line %d", start)
	}
	return at, message
}

func positionOf(source *yaml.Node) position {
	return position{line: max(1, source.Line), column: max(1, source.Column)}
}
