package tf

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// value writes v, with one line for each field or item if [spansLines] says so. lineStart is the offset in the
// output at which the current line starts, after its indentation, and column is where v starts once it is aligned.
func (w *hclWriter) value(lineStart, column int, v Value) {
	if !spansLines(v) {
		start := len(w.out)
		w.inline(lineStart, v)
		isBroken := bytes.IndexByte(w.out[lineStart:], '\n') >= 0
		if column+len(w.out)-start > maxLineWidth && !isBroken && bytes.Contains(w.out[start:], []byte(" ")) {
			w.out = append(w.out[:start], wrapped(longLine{string(w.out[start:]), column, w.depth, w.wrapsText})...)
		}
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
		w.value(lineStart, column, v.value)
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
	w.assignments(fields, false)
	w.close('}')
}

func writeItems[T Value](w *hclWriter, items []T) {
	w.open('[')
	for _, item := range items {
		w.indent()
		w.value(len(w.out), 2*w.depth+len(","), item)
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
	for i := range items {
		if s, isString := any(&items[i]).(*String); isString && s.expr == literalText {
			width += len(s.text) + len(`"",`) // the usual case, which needs no allocation
		} else if spansLines(items[i]) {
			return true
		} else {
			width += inlineWidth(items[i]) + len(",")
		}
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
	if address, ok := v.(keyword); ok {
		return len(address.source)
	}
	return len(appendSource(make([]byte, 0, 128), v))
}
