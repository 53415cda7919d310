package values

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// text writes text of several lines with one line of YAML for each, as a literal block if possible.
func (w *yamlWriter) text(text string, depth int) {
	switch {
	case !strings.Contains(text, "\n"), strings.TrimSpace(text) == "":
		w.out = append(appendScalar(w.out, text), '\n')
	case strings.ContainsFunc(text, needsEscape):
		w.quotedLines(text, depth)
	default:
		w.block(text, depth)
	}
}

// needsEscape reports whether a literal block cannot hold a character, such as a carriage return.
func needsEscape(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || strings.ContainsRune("\u2028\u2029\uFEFF\uFFFE\uFFFF", r))
}

func (w *yamlWriter) block(text string, depth int) {
	w.out = append(w.out, '|')
	if strings.ContainsRune(" \t\n", rune(text[0])) {
		w.out = append(w.out, '2') // the parser cannot tell the indentation from the first line
	}
	switch {
	case !strings.HasSuffix(text, "\n"):
		w.out = append(w.out, '-')
	case strings.HasSuffix(text, "\n\n"):
		w.out = append(w.out, '+')
	}
	w.out = append(w.out, '\n')
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if line != "" {
			w.indent(depth)
		}
		w.out = append(append(w.out, line...), '\n')
	}
}

// quotedLines writes text in double quotes, and continues on a new line after each of the text's line breaks.
func (w *yamlWriter) quotedLines(text string, depth int) {
	w.out = append(w.out, '"')
	for line := range strings.Lines(text) {
		w.out = append(w.out, "\\\n"...)
		w.indent(depth)
		if line[0] == ' ' {
			w.out = append(w.out, '\\') // or the space would count as indentation
		}
		quoted := strconv.QuoteToASCII(line)
		w.out = append(w.out, quoted[1:len(quoted)-1]...)
	}
	w.out = append(w.out, "\"\n"...)
}

// appendScalar appends text on one line, in double quotes unless every YAML parser reads it as that text without them.
func appendScalar(out []byte, text string) []byte {
	if isPlain(text) {
		return append(out, text...)
	}
	// Terraform normalises a file to Unicode NFC when it reads it, which could join an escape with an accent after it.
	quoted := strconv.Quote(norm.NFC.String(text))
	if !norm.NFC.IsNormalString(quoted) {
		quoted = strconv.QuoteToASCII(norm.NFC.String(text))
	}
	return append(out, quoted...)
}

func isPlain(text string) bool {
	for i := range len(text) {
		c := text[i]
		canStart := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || c == '/'
		canFollow := ('0' <= c && c <= '9') || c == '.' || c == '-' || c == '_' || c == '@'
		if !canStart && (i == 0 || !canFollow) {
			return false
		}
	}
	if len(text) > len("false") {
		return true
	}
	switch strings.ToLower(text) {
	case "", "y", "n", "yes", "no", "on", "off", "true", "false", "null": // Helm reads YAML 1.1
		return false
	}
	return true
}
