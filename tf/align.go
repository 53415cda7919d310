package tf

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// keyLayout describes how the key in "key = value" is laid out.
type keyLayout struct {
	width int // in columns, as terraform fmt counts them
	// standsApart is set for an expression that contains a line break or an equals sign. terraform fmt aligns such a
	// key with its neighbours in odd ways, so the assignment gets blank lines around it.
	standsApart bool
}

// measureKey returns the layout of an attribute's name or an object's key, given in HCL syntax.
func measureKey(source string) keyLayout {
	for i := range len(source) {
		if c := source[i]; c < ' ' || c > '~' || c == '=' {
			return measureUnusualKey(source)
		}
	}
	return keyLayout{width: len(source)}
}

var measureUnusualKey = memoize(func(source string) keyLayout {
	tokens, _ := hclsyntax.LexExpression([]byte(source), "", hcl.InitialPos)
	hasEquals := slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenEqual })
	end := tokens[len(tokens)-1].Range.End
	return keyLayout{width: end.Column - 1, standsApart: hasEquals || end.Line > 1}
})

// equalsSign is the place in the output of an equals sign that is not aligned yet.
type equalsSign struct{ offset, keyWidth int }

// assignments writes "name = value" for each attribute. Like terraform fmt, it aligns the equals signs of
// consecutive assignments that take one line each. If spaced is set, an assignment of several lines gets blank lines
// around it.
func (w *hclWriter) assignments(attrs []attribute, spaced bool) {
	longest := 0
	for _, attr := range attrs {
		longest = max(longest, len(attr.name))
	}
	signs := make([]equalsSign, 0, 8)
	previousIsApart := false
	for i, attr := range attrs {
		key, top := measureKey(attr.name), len(w.out)
		w.indent()
		start := len(w.out)
		w.text(attr.name)
		w.text(" = ")
		if key.standsApart {
			w.inline(start, attr.value)
		} else {
			w.value(start, 2*w.depth+longest+len(" = "), attr.value)
		}
		isLong := bytes.IndexByte(w.out[start:], '\n') >= 0
		isApart := key.standsApart || (spaced && isLong)
		if i > 0 && (isApart || previousIsApart) {
			w.out = slices.Insert(w.out, top, '\n')
			start++
		}
		previousIsApart = isApart
		if isApart || isLong {
			w.align(signs)
			signs = signs[:0]
		} else {
			signs = append(signs, equalsSign{start + len(attr.name), key.width})
		}
		w.text("\n")
	}
	w.align(signs)
}

var spaces = bytes.Repeat([]byte(" "), 64)

// align inserts spaces so that the signs are in one column. It works backwards, which keeps the offsets valid.
func (w *hclWriter) align(signs []equalsSign) {
	widest := 0
	for _, sign := range signs {
		widest = max(widest, sign.keyWidth)
	}
	for _, sign := range slices.Backward(signs) {
		for missing := widest - sign.keyWidth; missing > 0; missing -= len(spaces) {
			w.out = slices.Insert(w.out, sign.offset, spaces[:min(missing, len(spaces))]...)
		}
	}
}
