package tf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// WriteJSON writes the stack as a .tf.json file.
func (s *Stack) WriteJSON(w io.Writer) error {
	blocks, err := s.blocks()
	if err != nil {
		return err
	}
	root := block{blocks: blocks}
	root.setConstantText("//", s.Comment)

	out := newJSONWriter()
	out.body(root)
	compact := beforeDelimiter.ReplaceAllFunc(out.Bytes(), escapeFirstRune)
	var indented bytes.Buffer
	if err := json.Indent(&indented, append(compact, '\n'), "", "  "); err != nil {
		return err
	}
	_, err = indented.WriteTo(w)
	return err
}

// Terraform scans JSON by grapheme, and some characters (U+0600 is one) join
// the quote or backslash after them and so hide it. As escapes they cannot.
var beforeDelimiter = regexp.MustCompile(`[^\x00-\x7f]["\\]`)

func escapeFirstRune(text []byte) []byte {
	first, size := utf8.DecodeRune(text)
	var out []byte
	for _, unit := range utf16.AppendRune(nil, first) {
		out = fmt.Appendf(out, `\u%04x`, unit)
	}
	return append(out, text[size:]...)
}

// MarshalJSON returns the object as data, for people to read: text as it is,
// and each expression inside ${...}.
func (o Object) MarshalJSON() ([]byte, error) {
	if err := inspect(o).err; err != nil {
		return nil, err
	}
	w := newJSONWriter()
	w.value(o, String.String)
	return w.Bytes(), nil
}

// jsonWriter writes compact JSON with keys in the order given.
type jsonWriter struct {
	bytes.Buffer
	strings *json.Encoder
}

func newJSONWriter() *jsonWriter {
	w := &jsonWriter{}
	w.strings = json.NewEncoder(&w.Buffer)
	w.strings.SetEscapeHTML(false)
	return w
}

func (w *jsonWriter) quote(text string) {
	_ = w.strings.Encode(text) // a string always encodes, and a buffer takes any write
	w.Truncate(w.Len() - len("\n"))
}

// next writes the comma, if any, that must precede an item.
func (w *jsonWriter) next() {
	if last := w.Bytes()[w.Len()-1]; last != '{' && last != '[' {
		w.WriteByte(',')
	}
}

func (w *jsonWriter) key(name string) {
	w.next()
	w.quote(name)
	w.WriteByte(':')
}

func (w *jsonWriter) body(b block) {
	w.WriteByte('{')
	for _, attr := range b.attrs {
		w.key(attr.name)
		if attr.constant {
			w.value(attr.value, String.String)
		} else {
			w.value(attr.value, bareTemplate)
		}
	}
	for _, group := range groupBy(b.blocks, func(b block) string { return b.kind }) {
		w.key(group[0].kind)
		w.labelled(group, 0)
	}
	w.WriteByte('}')
}

// labelled writes blocks of one kind, with a level of nesting for each label.
func (w *jsonWriter) labelled(blocks []block, depth int) {
	switch {
	case depth < len(blocks[0].labels):
		w.WriteByte('{')
		for _, group := range groupBy(blocks, func(b block) string { return b.labels[depth] }) {
			w.key(group[0].labels[depth])
			w.labelled(group, depth+1)
		}
		w.WriteByte('}')
	case len(blocks) == 1:
		w.body(blocks[0])
	default:
		w.WriteByte('[')
		for _, b := range blocks {
			w.next()
			w.body(b)
		}
		w.WriteByte(']')
	}
}

// groupBy keeps groups in the order of their first members.
func groupBy(blocks []block, key func(block) string) [][]block {
	var groups [][]block
	index := map[string]int{}
	for _, b := range blocks {
		i, ok := index[key(b)]
		if !ok {
			i, index[key(b)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], b)
	}
	return groups
}

// value writes v, passing every string and key through spell.
func (w *jsonWriter) value(v Value, spell func(String) string) {
	if isNull(v) {
		w.WriteString("null")
		return
	}
	switch v := v.(type) {
	case String:
		w.quote(spell(v))
	case List:
		w.value(v.plain(), spell)
	case Number:
		w.WriteString(strconv.FormatFloat(float64(v), 'f', -1, 64))
	case Bool:
		w.WriteString(strconv.FormatBool(bool(v)))
	case keyword:
		w.quote(v.source)
	case encoded:
		w.quote(spell(v.asString()))
	case Tuple:
		w.WriteByte('[')
		for _, item := range v {
			w.next()
			w.value(item, spell)
		}
		w.WriteByte(']')
	case Object:
		w.WriteByte('{')
		for _, field := range v {
			w.key(spell(field.Key))
			w.value(field.Value, spell)
		}
		w.WriteByte('}')
	}
}
