package tf

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// JSON returns a string that contains v encoded as JSON, like Terraform's jsonencode.
func JSON(v Value) Value { return encoded{v} }

// encoded is a value that is passed through jsonencode.
type encoded struct{ value Value }

// asString returns the encoded value for a .tf.json file. A literal value is encoded here, byte for byte as jsonencode
// would, so that tools which read the file find plain JSON. A value that contains an expression becomes a call of
// jsonencode, because only Terraform can escape the result of the expression. The value must be valid.
func (e encoded) asString() String {
	data := jsonWriter{compact: true, sortKeys: true}
	text := buildText(func(out []byte) []byte {
		data.out = out
		data.value(e.value, inJSONEncode)
		return data.out
	})
	if data.hasExpression {
		source := buildText(func(out []byte) []byte { return appendSource(out, e) })
		return String{expr: &expression{source: source}}
	}
	return Text(text)
}

// MarshalJSON returns the object as JSON for people to read. Text is escaped as jsonencode escapes it, and each
// expression is shown inside ${...}.
func (o Object) MarshalJSON() ([]byte, error) { return marshal(o) }

// MarshalJSON returns the string as JSON, like [Object.MarshalJSON].
func (s String) MarshalJSON() ([]byte, error) { return marshal(s) }

// MarshalJSON returns the list as JSON, like [Object.MarshalJSON].
func (l List) MarshalJSON() ([]byte, error) { return marshal(l) }

// MarshalJSON returns the map as JSON, like [Object.MarshalJSON].
func (m Map) MarshalJSON() ([]byte, error) { return marshal(m) }

// MarshalJSON returns the tuple as JSON, like [Object.MarshalJSON].
func (t Tuple) MarshalJSON() ([]byte, error) { return marshal(t) }

func (e encoded) MarshalJSON() ([]byte, error) { return marshal(e) }

func marshal(v Value) ([]byte, error) {
	if err := inspect(v).err; err != nil {
		return nil, err
	}
	data := jsonWriter{compact: true}
	data.value(v, inJSONEncode)
	return data.out, nil
}

// dataText returns the text of s. An expression is shown inside ${...}.
func (w *jsonWriter) dataText(s String) string {
	if s.IsExpression() {
		w.hasExpression = true
		return s.String()
	}
	return s.text
}

// dataObject writes an object as ordinary JSON, in which keys and values are not Terraform templates.
func (w *jsonWriter) dataObject(o Object) {
	type member struct {
		key   string
		index int
	}
	members := make([]member, 0, 8)
	for i, field := range o {
		members = append(members, member{norm.NFC.String(w.dataText(field.Key)), i})
	}
	if w.sortKeys {
		slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	w.open('{')
	for _, m := range members {
		w.startMember()
		w.out = append(appendJSONString(w.out, m.key, inJSONEncode), ':')
		w.value(o[m.index].Value, inJSONEncode)
	}
	w.close('}')
}
