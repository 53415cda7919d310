package tf

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// WriteHCL writes the stack as a .tf file, formatted like terraform fmt.
func (s *Stack) WriteHCL(w io.Writer) error { return s.write(w, appendHCL) }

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
		out = append(out, strings.TrimSpace("# "+line)+"\n"...)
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
	w.out = appendComment(w.out, b.comment)
	w.indent()
	w.text(b.kind + " ")
	for _, label := range b.labels {
		w.out = append(appendStringSource(w.out, Text(label)), ' ')
	}
	w.open('{')
	w.assignments(b.attrs)
	for i := range b.blocks {
		if i > 0 || len(b.attrs) > 0 {
			w.text("\n")
		}
		w.block(&b.blocks[i])
	}
	w.close('}')
	w.text("\n")
}

// keyLayout describes how the key in "key = value" is laid out.
type keyLayout struct {
	width int // in columns, as terraform fmt counts them
	// standsApart is set for an expression that contains a line break or an equals sign. terraform fmt aligns such a
	// key with its neighbours in odd ways, so the assignment gets blank lines around it.
	standsApart bool
}

// measureKey returns the layout of an attribute's name or an object's key, given in HCL syntax.
var measureKey = memoize(func(source string) keyLayout {
	tokens, _ := hclsyntax.LexExpression([]byte(source), "", hcl.InitialPos)
	hasEquals := slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenEqual })
	end := tokens[len(tokens)-1].Range.End
	return keyLayout{width: end.Column - 1, standsApart: hasEquals || end.Line > 1}
})

// equalsSign is the place in the output of an equals sign that is not aligned yet.
type equalsSign struct{ offset, keyWidth int }

// assignments writes "name = value" for each attribute. Like terraform fmt, it aligns the equals signs of
// consecutive assignments that take one line each.
func (w *hclWriter) assignments(attrs []attribute) {
	signs := make([]equalsSign, 0, 8)
	var previous keyLayout
	for i, attr := range attrs {
		key := measureKey(attr.name)
		if i > 0 && (key.standsApart || previous.standsApart) {
			w.text("\n")
		}
		previous = key
		w.indent()
		start := len(w.out)
		w.text(attr.name)
		w.text(" = ")
		if key.standsApart {
			w.inline(start, attr.value)
		} else {
			w.value(start, attr.value)
		}
		if key.standsApart || bytes.ContainsRune(w.out[start:], '\n') {
			w.align(signs)
			signs = signs[:0]
		} else {
			signs = append(signs, equalsSign{start + len(attr.name), key.width})
		}
		w.text("\n")
	}
	w.align(signs)
}

// align inserts spaces so that the signs are in one column. It works backwards, which keeps the offsets valid.
func (w *hclWriter) align(signs []equalsSign) {
	widest := 0
	for _, sign := range signs {
		widest = max(widest, sign.keyWidth)
	}
	for _, sign := range slices.Backward(signs) {
		w.out = slices.Insert(w.out, sign.offset, []byte(strings.Repeat(" ", widest-sign.keyWidth))...)
	}
}

// value writes v, with one line for each field or item if [spansLines] says so. lineStart is the offset in the
// output at which the current line starts, after its indentation.
func (w *hclWriter) value(lineStart int, v Value) {
	if !spansLines(v) {
		w.inline(lineStart, v)
		return
	}
	switch v := v.(type) {
	case Object:
		w.object(v)
	case Map:
		w.object(v.entries)
	case Tuple:
		writeItems(w, v)
	case List:
		writeItems(w, v.items)
	case encoded:
		w.text("jsonencode(")
		w.value(lineStart, v.value)
		w.text(")")
	}
}

// inline writes v on the current line. An expression that the caller wrote on several lines keeps its line breaks,
// and is formatted here, where its indentation is known.
func (w *hclWriter) inline(lineStart int, v Value) {
	w.out = appendSource(w.out, v)
	if source := w.out[lineStart:]; bytes.ContainsRune(source, '\n') {
		// hclwrite indents by the number of open brackets. To get the current depth, prepend that many "{" lines,
		// and remove them afterwards.
		formatted := hclwrite.Format(append(bytes.Repeat([]byte("{\n"), w.depth), source...))
		formatted = bytes.SplitN(formatted, []byte("\n"), w.depth+1)[w.depth]
		w.out = append(w.out[:lineStart], bytes.TrimLeft(formatted, " ")...)
	}
}

func (w *hclWriter) object(o Object) {
	fields := make([]attribute, 0, 8)
	for _, field := range o {
		fields = append(fields, attribute{name: keySource(field.Key), value: field.Value})
	}
	w.open('{')
	w.assignments(fields)
	w.close('}')
}

func writeItems[T Value](w *hclWriter, items []T) {
	w.open('[')
	for _, item := range items {
		w.indent()
		w.value(len(w.out), item)
		w.text(",\n")
	}
	w.close(']')
}

// spansLines reports whether v is written with one line for each field or item.
func spansLines(v Value) bool {
	switch v := v.(type) {
	case Object:
		return len(v) > 0
	case Map:
		return v.whole == nil && len(v.entries) > 0
	case Tuple:
		return itemsSpanLines(v)
	case List:
		return itemsSpanLines(v.items)
	case encoded:
		return spansLines(v.value)
	}
	return false
}

// maxTupleWidth is the maximum width of a tuple that is written on one line.
const maxTupleWidth = 80

func itemsSpanLines[T Value](items []T) bool {
	width := len("[")
	for _, item := range items {
		if spansLines(item) {
			return true
		}
		width += inlineWidth(item) + len(",")
		if width > maxTupleWidth {
			return true
		}
	}
	return false
}

// inlineWidth returns the length of v on one line. Literal text is measured without its escapes.
func inlineWidth(v Value) int {
	if s, ok := v.(String); ok && s.expr == literalText {
		return len(s.text) + len(`""`)
	}
	return len(appendSource(make([]byte, 0, 128), v))
}
