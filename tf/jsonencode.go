package tf

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// JSON returns a string that holds v encoded as JSON, as jsonencode does.
func JSON(v Value) Value { return encoded{v} }

// encoded is a value passed through jsonencode.
type encoded struct{ of Value }

// asString encodes a literal value here and now, byte for byte as jsonencode
// would, so that tools which read the file find plain JSON. Any other value is
// left to Terraform, which alone can quote what an expression yields.
func (e encoded) asString() String {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	data := encoder{out: (*buffer)[:0], sorts: true}
	data.value(e.of)
	if *buffer = data.out; data.dynamic {
		return Call("jsonencode", e.of)
	}
	return Text(string(data.out))
}

// MarshalJSON returns the object as data, for people to read: text as jsonencode
// would write it, and each expression inside ${...}.
func (o Object) MarshalJSON() ([]byte, error) { return asData(o) }

// MarshalJSON is as [Object.MarshalJSON].
func (s String) MarshalJSON() ([]byte, error) { return asData(s) }

// MarshalJSON is as [Object.MarshalJSON].
func (l List) MarshalJSON() ([]byte, error) { return asData(l) }

// MarshalJSON is as [Object.MarshalJSON].
func (m Map) MarshalJSON() ([]byte, error) { return asData(m) }

// MarshalJSON is as [Object.MarshalJSON].
func (t Tuple) MarshalJSON() ([]byte, error) { return asData(t) }

func (e encoded) MarshalJSON() ([]byte, error) { return asData(e) }

func asData(v Value) ([]byte, error) {
	if err := inspect(v).err; err != nil {
		return nil, err
	}
	var data encoder
	data.value(v)
	return data.out, nil
}

// encoder writes a value as compact JSON that is data, and no template.
type encoder struct {
	out     []byte
	sorts   bool // puts keys in order
	dynamic bool // it has met an expression
}

func (e *encoder) string(s String) {
	e.dynamic = e.dynamic || s.IsExpression()
	switch text, literal := s.Literal(); {
	case s.IsZero():
		e.out = append(e.out, "null"...)
	case literal && odditiesOf(text)&^markers == 0:
		e.out = append(append(append(e.out, '"'), text...), '"')
	default:
		quoted, _ := json.Marshal(normal(s.String())) // a string always encodes
		e.out = append(e.out, quoted...)
	}
}

func (e *encoder) value(v Value) {
	if isNull(v) {
		v = String{}
	}
	switch v := v.(type) {
	case String:
		e.string(v)
	case List:
		if !v.whole.IsZero() {
			e.string(v.whole)
		} else {
			e.out = append(e.out, '[')
			for _, item := range v.items {
				e.string(item)
				e.out = append(e.out, ',')
			}
			e.close(']')
		}
	case Map:
		e.value(v.plain())
	case Number:
		e.out = strconv.AppendFloat(e.out, float64(v), 'f', -1, 64)
	case Bool:
		e.out = strconv.AppendBool(e.out, bool(v))
	case encoded:
		e.string(v.asString())
	case Tuple:
		e.out = append(e.out, '[')
		for _, item := range v {
			e.value(item)
			e.out = append(e.out, ',')
		}
		e.close(']')
	case Object:
		e.object(v)
	}
}

func (e *encoder) object(o Object) {
	fields := append(make([]Field, 0, fewNames), o...)
	if e.sorts {
		for i := range fields {
			fields[i].Key.text = normal(fields[i].Key.text)
		}
		slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Key.text, b.Key.text) })
	}
	e.out = append(e.out, '{')
	for _, field := range fields {
		e.string(field.Key)
		e.out = append(e.out, ':')
		e.value(field.Value)
		e.out = append(e.out, ',')
	}
	e.close('}')
}

// close puts a bracket in place of the comma after the last member, if there is one.
func (e *encoder) close(bracket byte) { e.out = append(bytes.TrimSuffix(e.out, []byte(",")), bracket) }
