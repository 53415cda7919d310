package tf

import (
	"io"
	"slices"
	"strconv"
)

// WriteJSON writes the stack as a .tf.json file.
func (s *Stack) WriteJSON(w io.Writer) error { return s.write(w, appendJSON) }

func appendJSON(out []byte, comment string, blocks []block) []byte {
	root := block{blocks: blocks, comment: comment}
	w := jsonWriter{out: out}
	w.body(&root)
	return append(w.out, '\n')
}

// jsonWriter writes indented JSON, with keys in the order given.
type jsonWriter struct {
	out   []byte
	depth int
	empty bool // the innermost object or array has no member yet
}

func (w *jsonWriter) open(bracket byte) {
	w.out, w.depth, w.empty = append(w.out, bracket), w.depth+1, true
}

func (w *jsonWriter) close(bracket byte) {
	if w.depth--; !w.empty {
		w.out = appendSpaces(append(w.out, '\n'), 2*w.depth)
	}
	w.out, w.empty = append(w.out, bracket), false
}

// next starts a member.
func (w *jsonWriter) next() {
	if !w.empty {
		w.out = append(w.out, ',')
	}
	w.out, w.empty = appendSpaces(append(w.out, '\n'), 2*w.depth), false
}

func (w *jsonWriter) key(name string) {
	w.next()
	w.out = append(appendQuoted(w.out, name), ": "...)
}

func (w *jsonWriter) body(b *block) {
	w.open('{')
	if b.comment != "" {
		w.key("//")
		w.out = appendQuoted(w.out, b.comment)
	}
	for _, attr := range b.attrs {
		w.key(attr.name)
		if attr.constant {
			w.value(attr.value, String.String)
		} else {
			w.value(attr.value, bareTemplate)
		}
	}
	nested := make([]*block, len(b.blocks))
	for i := range nested {
		nested[i] = &b.blocks[i]
	}
	w.grouped(nested, 0)
	w.close('}')
}

// grouped writes a member for each kind of block, and in it a level for each label.
// Groups keep the order of their first members. It reorders blocks.
func (w *jsonWriter) grouped(blocks []*block, level int) {
	name := func(b *block) string {
		if level == 0 {
			return b.kind
		}
		return b.labels[level-1]
	}
	if len(blocks) > 2 {
		starts := map[string]int{}
		for i, b := range slices.Backward(blocks) {
			starts[name(b)] = i
		}
		if len(starts) < len(blocks) {
			slices.SortStableFunc(blocks, func(a, b *block) int { return starts[name(a)] - starts[name(b)] })
		}
	}
	for len(blocks) > 0 {
		size := 1
		for size < len(blocks) && name(blocks[size]) == name(blocks[0]) {
			size++
		}
		w.key(name(blocks[0]))
		w.group(blocks[:size], level)
		blocks = blocks[size:]
	}
}

func (w *jsonWriter) group(blocks []*block, level int) {
	switch {
	case level < len(blocks[0].labels):
		w.open('{')
		w.grouped(blocks, level+1)
		w.close('}')
	case len(blocks) == 1:
		w.body(blocks[0])
	default:
		w.open('[')
		for _, b := range blocks {
			w.next()
			w.body(b)
		}
		w.close(']')
	}
}

// value writes v, passing every string and key through spell.
func (w *jsonWriter) value(v Value, spell func(String) string) {
	if isNull(v) {
		w.out = append(w.out, "null"...)
		return
	}
	switch v := v.(type) {
	case String:
		w.out = appendQuoted(w.out, spell(v))
	case List:
		w.value(v.plain(), spell)
	case Map:
		w.value(v.plain(), spell)
	case Number:
		w.out = strconv.AppendFloat(w.out, float64(v), 'f', -1, 64)
	case Bool:
		w.out = strconv.AppendBool(w.out, bool(v))
	case keyword:
		w.out = appendQuoted(w.out, v.source)
	case encoded:
		w.out = appendQuoted(w.out, spell(v.asString()))
	case Tuple:
		w.open('[')
		for _, item := range v {
			w.next()
			w.value(item, spell)
		}
		w.close(']')
	case Object:
		w.open('{')
		for _, field := range v {
			w.key(spell(field.Key))
			w.value(field.Value, spell)
		}
		w.close('}')
	}
}
