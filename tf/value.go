package tf

import "slices"

// Value is anything that an attribute can be set to: a [String], [List], [Map], [Number], [Bool], [Tuple] or
// [Object], or the result of [JSON].
type Value interface{ isValue() }

// Marshaler is a type that converts itself to a [Value] when it is written as an attribute.
type Marshaler interface{ TerraformValue() Value }

// Null returns Terraform's null. Use it where a nil Value means "not set", as in [Variable.Default].
func Null() Value { return String{} }

// Number is a literal number.
type Number float64

// Bool is a literal true or false.
type Bool bool

// Tuple is a sequence of values of any types.
type Tuple []Value

// Object is a mapping whose fields are written in their order in the slice.
type Object []Field

// Field is one entry of an [Object].
type Field struct {
	Key   String
	Value Value
}

// With returns a copy of the object with one key set. An existing key keeps its position, and a new key goes last.
func (o Object) With(key string, value Value) Object {
	for i := range o {
		if text, literal := o[i].Key.Literal(); literal && text == key {
			o = slices.Clone(o)
			o[i].Value = value
			return o
		}
	}
	return append(append(make(Object, 0, len(o)+1), o...), Field{Key: Text(key), Value: value})
}

func (String) isValue()  {}
func (List) isValue()    {}
func (Map) isValue()     {}
func (Number) isValue()  {}
func (Bool) isValue()    {}
func (Tuple) isValue()   {}
func (Object) isValue()  {}
func (encoded) isValue() {}
func (keyword) isValue() {}

// simplify returns nil for an unset value, which is written as null, and a [String] for a [List] or [Map] that is one
// expression. It returns any other value unchanged.
func simplify(value Value) Value {
	switch v := value.(type) {
	case String:
		if v.IsZero() {
			return nil
		}
	case List:
		if v.whole != nil {
			return v.Expression()
		} else if v.IsZero() {
			return nil
		}
	case Map:
		if v.whole != nil {
			return v.Expression()
		} else if v.IsZero() {
			return nil
		}
	}
	return value
}
