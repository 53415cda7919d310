package tf

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"
)

// WriteHCL writes the stack as a .tf file, formatted like terraform fmt.
func (s *Stack) WriteHCL(w io.Writer) error {
	return s.write(w, func(out []byte, comment string, blocks []block) []byte {
		return appendHCL(out, comment, s.withNames(blocks))
	})
}

func appendHCL(out []byte, comment string, blocks []block) []byte {
	w := hclWriter{out: appendComment(out, comment)}
	for i := range blocks {
		if i > 0 || comment != "" {
			w.text("\n")
		}
		w.block(&blocks[i])
	}
	return w.out
}

func appendComment(out []byte, comment string) []byte {
	for line := range strings.Lines(strings.ToValidUTF8(comment, "?")) {
		out = append(out, '#')
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" {
			out = append(append(out, ' '), line...)
		}
		out = append(out, '\n')
	}
	return out
}

func appendIndent(out []byte, depth int) []byte {
	for range depth {
		out = append(out, ' ', ' ')
	}
	return out
}

// hclWriter lays out blocks, objects and tuples over several lines. It does the layout itself because that is six
// times as fast as hclwrite. hclwrite formats only the expressions that the caller supplied as source.
type hclWriter struct {
	out   []byte
	depth int
	// wrapsText allows long text to be written as several lines that Terraform joins. It is set for messages,
	// commands and plain local values, and not for data, which people search for as a whole.
	wrapsText bool
}

func (w *hclWriter) text(text string) { w.out = append(w.out, text...) }

func (w *hclWriter) indent() { w.out = appendIndent(w.out, w.depth) }

func (w *hclWriter) open(bracket byte) {
	w.out = append(w.out, bracket, '\n')
	w.depth++
}

func (w *hclWriter) close(bracket byte) {
	w.depth--
	w.indent()
	w.out = append(w.out, bracket)
}

func (w *hclWriter) block(b *block) {
	w.heading(b.heading)
	w.comment(b.comment)
	if b.kind == "" {
		w.wrapsText = !slices.ContainsFunc(b.attrs, func(local attribute) bool { return spansLines(local.value) })
		w.assignments(b.attrs, true)
		w.wrapsText = false
		return
	}
	w.indent()
	w.text(b.kind)
	w.text(" ")
	for _, label := range b.labels {
		w.out = append(appendStringSource(w.out, Text(label)), ' ')
	}
	if b.isEmpty() {
		w.text("{}\n")
		return
	}
	w.open('{')
	w.body(b)
	w.close('}')
	w.text("\n")
}

// body writes a block's content in the order of Terraform's style guide, with blank lines between: count or for_each,
// the other attributes, the nested blocks, and depends_on.
func (w *hclWriter) body(b *block) {
	attrs, start := b.attrs, len(w.out)
	separate := func() {
		if len(w.out) > start {
			w.text("\n")
		}
	}
	paragraph := func(attrs []attribute) {
		if len(attrs) > 0 {
			separate()
			w.assignments(attrs, w.depth == 1)
		}
	}
	var dependsOn []attribute
	if b.kind == "resource" || b.kind == "data" || b.kind == moduleType {
		if last := len(attrs) - 1; last >= 0 && attrs[last].name == "depends_on" {
			attrs, dependsOn = attrs[:last], attrs[last:]
		}
		if at := slices.IndexFunc(attrs, isRepetition); at >= 0 && b.kind != moduleType {
			paragraph(attrs[at : at+1])
			attrs = slices.Concat(attrs[:at], attrs[at+1:])
		}
	}
	w.wrapsText = b.kind == "provisioner" || b.has("error_message")
	paragraph(attrs)
	w.wrapsText = false
	for i := range b.blocks {
		separate()
		w.block(&b.blocks[i])
	}
	paragraph(dependsOn)
}

// comment writes a block's comment, and breaks its long lines between words.
func (w *hclWriter) comment(comment string) {
	for line := range strings.Lines(comment) {
		for _, short := range breakWords(line, line, maxLineWidth-2*w.depth-len("# ")) {
			w.indent()
			w.out = appendComment(w.out, cmp.Or(short, " "))
		}
	}
}
