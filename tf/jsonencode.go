package tf

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"
)

// JSON returns a string that holds v encoded as JSON, as jsonencode does.
func JSON(v Value) Value { return encoded{v} }

// encoded is a value passed through jsonencode.
type encoded struct{ of Value }

// asString encodes a literal value here and now, byte for byte as jsonencode
// would, so that tools which read the file find plain JSON. Any other value is
// left to Terraform, which alone can quote what an expression yields.
func (e encoded) asString() String {
	if inspect(e.of).dynamic {
		return Call("jsonencode", e.of)
	}
	w := newJSONWriter()
	w.strings.SetEscapeHTML(true)
	w.value(sortKeys(e.of), normalText)
	return Text(w.String())
}

func normalText(s String) string { return norm.NFC.String(s.String()) }

func sortKeys(v Value) Value {
	switch v := v.(type) {
	case Tuple:
		sorted := make(Tuple, len(v))
		for i, item := range v {
			sorted[i] = sortKeys(item)
		}
		return sorted
	case Object:
		sorted := make(Object, len(v))
		for i, field := range v {
			sorted[i] = Field{Key: Text(normalText(field.Key)), Value: sortKeys(field.Value)}
		}
		slices.SortFunc(sorted, func(a, b Field) int { return cmp.Compare(a.Key.parts[0].text, b.Key.parts[0].text) })
		return sorted
	}
	return v
}
