package tf

import (
	"io"
	"strings"
)

// WriteJSON writes the stack as a .tf.json file.
func (s *Stack) WriteJSON(w io.Writer) error { return s.write(w, appendJSON) }

func appendJSON(out []byte, comment string, blocks []block) []byte {
	w := jsonWriter{out: out}
	w.body(&block{blocks: blocks, comment: comment})
	return append(w.out, '\n')
}

// jsonWriter writes a .tf.json file. If its methods are passed [inJSONEncode], they write ordinary JSON, like
// Terraform's jsonencode: see jsonencode.go.
type jsonWriter struct {
	out      []byte
	compact  bool // write no line breaks and no indentation
	sortKeys bool // sort the keys of objects that are written with inJSONEncode

	depth         int
	empty         bool // the innermost open object or array has no member yet
	hasExpression bool // a value that was written with inJSONEncode contained an expression
}

func (w *jsonWriter) newLine() {
	if !w.compact {
		w.out = appendIndent(append(w.out, '\n'), w.depth)
	}
}

func (w *jsonWriter) open(bracket byte) {
	w.out, w.empty = append(w.out, bracket), true
	w.depth++
}

func (w *jsonWriter) close(bracket byte) {
	w.depth--
	if !w.empty {
		w.newLine()
	}
	w.out, w.empty = append(w.out, bracket), false
}

// startMember starts the next member of an object or array.
func (w *jsonWriter) startMember() {
	if !w.empty {
		w.out = append(w.out, ',')
	}
	w.empty = false
	w.newLine()
}

func (w *jsonWriter) key(name string) {
	w.startMember()
	w.out = append(appendJSONString(w.out, name, inConstant), ": "...)
}

// body writes a block's comment, attributes and nested blocks as one object.
func (w *jsonWriter) body(b *block) {
	w.open('{')
	if b.comment != "" {
		w.key("//")
		w.out = appendJSONString(w.out, b.comment, inConstant)
	}
	for _, attr := range b.attrs {
		w.key(attr.name)
		if attr.constant {
			w.value(attr.value, inConstant)
		} else {
			w.value(attr.value, inTemplate)
		}
	}
	nested := make([]*block, len(b.blocks))
	for i := range nested {
		nested[i] = &b.blocks[i]
	}
	w.groups(nested, 0)
	w.close('}')
}

// groups writes blocks as members of the open object. Terraform's JSON nests blocks first by their kind, which is
// level 0, and then by each label. Groups are written in the order of their first blocks. The slice is reordered.
func (w *jsonWriter) groups(blocks []*block, level int) {
	name := func(b *block) string {
		if level == 0 {
			return b.kind
		}
		return b.labels[level-1]
	}
	for len(blocks) > 0 {
		key, size := name(blocks[0]), 0
		for i, b := range blocks {
			if name(b) == key {
				copy(blocks[size+1:], blocks[size:i]) // move b to the end of its group
				blocks[size] = b
				size++
			}
		}
		w.key(key)
		w.group(blocks[:size], level)
		blocks = blocks[size:]
	}
}

// group writes blocks that share a JSON key: the same kind at level 0, or the same label at a deeper level.
func (w *jsonWriter) group(blocks []*block, level int) {
	switch {
	case level < len(blocks[0].labels):
		w.open('{')
		w.groups(blocks, level+1)
		w.close('}')
	case len(blocks) == 1:
		w.body(blocks[0])
	default:
		w.open('[')
		for _, b := range blocks {
			w.startMember()
			w.body(b)
		}
		w.close(']')
	}
}

func (w *jsonWriter) value(v Value, use textUse) {
	switch v := simplify(v).(type) {
	case String:
		w.string(v, use)
	case List:
		writeArray(w, v.items, use)
	case Tuple:
		writeArray(w, v, use)
	case Map:
		w.object(v.entries, use)
	case Object:
		w.object(v, use)
	case keyword:
		w.out = appendJSONString(w.out, v.source, inConstant)
	case encoded:
		w.string(v.asString(), use)
	default: // null, numbers and booleans are the same as in HCL
		w.out = appendSource(w.out, v)
	}
}

func writeArray[T Value](w *jsonWriter, items []T, use textUse) {
	w.open('[')
	for _, item := range items {
		w.startMember()
		w.value(item, use)
	}
	w.close(']')
}

func (w *jsonWriter) object(o Object, use textUse) {
	if use == inJSONEncode {
		w.dataObject(o)
		return
	}
	w.open('{')
	for _, field := range o {
		w.startMember()
		w.string(field.Key, use)
		w.out = append(w.out, ": "...)
		w.value(field.Value, use)
	}
	w.close('}')
}

func (w *jsonWriter) string(s String, use textUse) {
	if use == inJSONEncode {
		w.out = appendJSONString(w.out, w.dataText(s), use)
		return
	}
	w.out = append(w.out, '"')
	parts := s.parts()
	for i, part := range parts {
		switch {
		case part.IsExpression():
			w.out = append(appendJSONText(append(w.out, "${"...), part.expr.source, inConstant), '}')
		case use == inTemplate && breaksTemplate(part.text, i < len(parts)-1):
			w.out = appendJSONText(w.out, `${"`+string(appendHCLText(nil, part.text))+`"}`, inConstant)
		default:
			w.out = appendJSONText(w.out, part.text, use)
		}
	}
	w.out = append(endCharacter(w.out, use), '"')
}

// breaksTemplate reports whether Terraform would misread text in a JSON template, so that the text must be written as
// an HCL string inside ${...}. Terraform drops a leading byte order mark, stops seeing ${ after a lone carriage return,
// and reads a $ before an expression as an escape. A JSON template has no escape for any of these.
func breaksTemplate(text string, beforeExpression bool) bool {
	return strings.Contains(text, "\r") || strings.Contains(text, byteOrderMark) ||
		(beforeExpression && strings.HasSuffix(text, "$"))
}
