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
// jsonencode, because only Terraform can escape the result of the expression.
func (e encoded) asString() String {
	data := encoder{sortKeys: true}
	text := buildText(func(out []byte) []byte {
		data.out = out
		data.value(e.value)
		return data.out
	})
	if data.hasExpression {
		return Call("jsonencode", e.value)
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
	var data encoder
	data.value(v)
	return data.out, nil
}

// encoder writes a valid value as compact JSON. The result is plain data, so ${ is not escaped in it.
type encoder struct {
	out           []byte
	sortKeys      bool
	hasExpression bool // set when the encoder finds an expression
}

// text returns s as Terraform stores it, in Unicode NFC.
func (e *encoder) text(s String) string {
	if s.IsExpression() {
		e.hasExpression = true
		s = Text(s.String())
	}
	return norm.NFC.String(s.text)
}

func (e *encoder) string(s String) { e.out = appendJSONString(e.out, e.text(s), inJSONEncode) }

func (e *encoder) value(v Value) {
	if isNull(v) {
		e.out = append(e.out, "null"...)
		return
	}
	switch v := v.(type) {
	case String:
		e.string(v)
	case List:
		if v.whole != nil {
			e.string(v.Expression())
		} else {
			encodeArray(e, v.items)
		}
	case Map:
		if v.whole != nil {
			e.string(v.Expression())
		} else {
			e.object(v.entries)
		}
	case Number, Bool:
		e.out = appendSource(e.out, v)
	case encoded:
		e.string(v.asString())
	case Tuple:
		encodeArray(e, v)
	case Object:
		e.object(v)
	}
}

func encodeArray[T Value](e *encoder, items []T) {
	e.out = append(e.out, '[')
	for i, item := range items {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		e.value(item)
	}
	e.out = append(e.out, ']')
}

func (e *encoder) object(o Object) {
	type member struct {
		key   string
		index int
	}
	members := make([]member, 0, 8)
	for i, field := range o {
		members = append(members, member{e.text(field.Key), i})
	}
	if e.sortKeys {
		slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	e.out = append(e.out, '{')
	for i, m := range members {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		e.out = append(appendJSONString(e.out, m.key, inJSONEncode), ':')
		e.value(o[m.index].Value)
	}
	e.out = append(e.out, '}')
}
