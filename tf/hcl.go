package tf

import (
	"io"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// WriteHCL writes the stack as a .tf file, laid out as terraform fmt would.
func (s *Stack) WriteHCL(w io.Writer) error { return s.write(w, appendHCL) }

func appendHCL(out []byte, comment string, blocks []block) []byte {
	w := hclWriter{out: out}
	w.comment(comment)
	for i := range blocks {
		if i > 0 || comment != "" {
			w.text("\n")
		}
		w.block(&blocks[i])
	}
	if w.untidy {
		return append(out, hclwrite.Format(w.out[len(out):])...)
	}
	return w.out
}

// hclWriter writes native syntax. Both formats need it: JSON holds native syntax
// inside ${...}.
//
// It does its own layout, since hclwrite takes a hundred times as long, and leaves
// to hclwrite only the rare file whose layout is hard.
type hclWriter struct {
	out     []byte
	oneLine bool
	depth   int
	// untidy is set by an expression of several lines, or a key whose width is not its length.
	untidy bool
}

func (w *hclWriter) text(text string) { w.out = append(w.out, text...) }

func (w *hclWriter) indent() { w.out = appendSpaces(w.out, 2*w.depth) }

func appendSpaces(out []byte, count int) []byte {
	const spaces = "                                "
	for ; count > len(spaces); count -= len(spaces) {
		out = append(out, spaces...)
	}
	return append(out, spaces[:count]...)
}

func (w *hclWriter) comment(comment string) {
	for line := range strings.Lines(strings.ToValidUTF8(comment, "?")) {
		w.text(strings.TrimSpace("# "+line) + "\n")
	}
}

func (w *hclWriter) block(b *block) {
	w.comment(b.comment)
	w.indent()
	w.text(b.kind)
	for _, label := range b.labels {
		w.text(` "`)
		w.text(quotedText(label))
		w.text(`"`)
	}
	w.text(" {\n")
	w.depth++
	w.assignments(b.attrs)
	for i := range b.blocks {
		if i > 0 || len(b.attrs) > 0 {
			w.text("\n")
		}
		w.block(&b.blocks[i])
	}
	w.depth--
	w.indent()
	w.text("}\n")
}

// assignments writes a line for each, and lines up the signs of neighbours whose
// values take one line.
func (w *hclWriter) assignments(attrs []attribute) {
	for len(attrs) > 0 {
		count, width := 0, 0
		for ; count < len(attrs) && !spansLines(attrs[count].value); count++ {
			width = max(width, len(attrs[count].name))
		}
		if count == 0 {
			count, width = 1, len(attrs[0].name)
		}
		for _, attr := range attrs[:count] {
			w.untidy = w.untidy || odditiesOf(attr.name)&exotic != 0
			w.indent()
			w.text(attr.name)
			w.out = appendSpaces(w.out, width-len(attr.name))
			w.text(" = ")
			w.value(attr.value)
			w.text("\n")
		}
		attrs = attrs[count:]
	}
}

// longestLine is the width past which a tuple gets a line for each item.
const longestLine = 80

func spansLines(v Value) bool {
	switch v := v.(type) {
	case Object:
		return len(v) > 0
	case Map:
		return v.whole.IsZero() && !v.IsEmpty()
	case encoded:
		return spansLines(v.of)
	case List:
		return v.whole.IsZero() && anySpansLines(v.items)
	case Tuple:
		return anySpansLines(v)
	}
	return false
}

func anySpansLines[T Value](items []T) bool {
	width := len("[")
	for _, item := range items {
		if spansLines(item) {
			return true
		}
		if width += flatWidth(item) + len(","); width > longestLine {
			return true
		}
	}
	return false
}

func flatWidth(v Value) int {
	if s, ok := v.(String); ok && s.run == onlyText {
		return len(s.text) + len(`""`)
	}
	w := hclWriter{oneLine: true}
	w.value(v)
	return len(w.out)
}

func (w *hclWriter) value(v Value) {
	if isNull(v) {
		w.text("null")
		return
	}
	switch v := v.(type) {
	case String:
		w.string(v)
	case List:
		w.value(v.plain())
	case Map:
		w.value(v.plain())
	case Number:
		w.out = strconv.AppendFloat(w.out, float64(v), 'f', -1, 64)
	case Bool:
		w.out = strconv.AppendBool(w.out, bool(v))
	case Tuple:
		w.tuple(v)
	case Object:
		w.object(v)
	case encoded:
		w.text("jsonencode(")
		w.value(v.of)
		w.text(")")
	case keyword:
		w.source(v.source)
	}
}

func (w *hclWriter) source(source string) {
	w.untidy = w.untidy || strings.Contains(source, "\n")
	w.text(source)
}

func (w *hclWriter) string(s String) {
	if e := s.sole(); e != nil {
		w.source(e.source)
		return
	}
	for _, p := range s.parts() {
		// At the edge of an interpolation, fmt sets a brace or a minus apart.
		if e := p.expr; e != nil && (e.source[0] == '{' || e.source[0] == '-' || strings.HasSuffix(e.source, "}")) {
			w.untidy = true
		}
	}
	w.text(`"`)
	w.source(quotedTemplate(s))
	w.text(`"`)
}

func (w *hclWriter) separated(values []Value) {
	for i, v := range values {
		if i > 0 {
			w.text(", ")
		}
		w.value(v)
	}
}

func (w *hclWriter) tuple(t Tuple) {
	w.text("[")
	if w.oneLine || !anySpansLines(t) {
		w.separated(t)
	} else {
		w.text("\n")
		w.depth++
		for _, item := range t {
			w.indent()
			w.value(item)
			w.text(",\n")
		}
		w.depth--
		w.indent()
	}
	w.text("]")
}

func (w *hclWriter) object(o Object) {
	fields := make([]attribute, len(o))
	for i, field := range o {
		fields[i] = attribute{name: w.key(field.Key), value: field.Value}
	}
	w.text("{")
	switch {
	case len(o) == 0:
	case w.oneLine:
		for i, field := range fields {
			if i > 0 {
				w.text(",")
			}
			w.text(" " + field.name + " = ")
			w.value(field.value)
		}
		w.text(" ")
	default:
		w.text("\n")
		w.depth++
		w.assignments(fields)
		w.depth--
		w.indent()
	}
	w.text("}")
}

func (w *hclWriter) key(key String) string {
	if isPlainName(key.text) && key.text != "for" { // "{ for" opens a loop
		return key.text
	}
	start := len(w.out)
	w.string(key)
	source := string(w.out[start:])
	w.out = w.out[:start]
	if key.sole() != nil { // a bare expression would read as a name
		return "(" + source + ")"
	}
	return source
}
