package tf

import "slices"

// Value is anything that can stand on the right of an attribute: a [String],
// [List], [Number], [Bool], [Tuple] or [Object], or the result of [JSON].
type Value interface{ isValue() }

// Marshaler is a type that says itself how it is written as an attribute.
type Marshaler interface{ TerraformValue() Value }

// Number is a literal number.
type Number float64

// Bool is a literal true or false.
type Bool bool

// Tuple is a sequence of values of any types.
type Tuple []Value

// Object is a mapping whose fields are written in the order given.
type Object []Field

// Field is one entry of an [Object].
type Field struct {
	Key   String
	Value Value
}

// With returns the object with one more field, whose key is literal text.
func (o Object) With(key string, value Value) Object {
	return append(slices.Clip(o), Field{Key: Text(key), Value: value})
}

// keyword is source that Terraform reads without evaluating it: a type, a
// provider's name or an address. HCL has it bare, and JSON as a plain string.
type keyword struct{ expression }

func (String) isValue()  {}
func (List) isValue()    {}
func (Number) isValue()  {}
func (Bool) isValue()    {}
func (Tuple) isValue()   {}
func (Object) isValue()  {}
func (encoded) isValue() {}
func (keyword) isValue() {}

// isNull reports whether v is written as null: it is nil or unset.
func isNull(v Value) bool {
	unset, ok := v.(interface{ IsZero() bool })
	return v == nil || (ok && unset.IsZero())
}
