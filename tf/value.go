package tf

import (
	"slices"
	"strings"
	"sync"
)

// Value is anything that can stand on the right of an attribute: a [String],
// [List], [Map], [Number], [Bool], [Tuple] or [Object], or the result of [JSON].
type Value interface{ isValue() }

// Marshaler is a type that says itself how it is written as an attribute.
type Marshaler interface{ TerraformValue() Value }

// Null returns Terraform's null, for where a nil Value would mean none at all.
func Null() Value { return String{} }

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

// With returns the object with one key of literal text set: in its place, or else at the end.
func (o Object) With(key string, value Value) Object {
	for i := range o {
		if text, literal := o[i].Key.Literal(); literal && text == key {
			o = slices.Clone(o)
			o[i].Value = value
			return o
		}
	}
	return append(slices.Clip(o), Field{Key: Text(key), Value: value})
}

// keyword is source that Terraform reads without evaluating it: a type, a
// provider's name or an address. HCL has it bare, and JSON as a plain string.
type keyword struct{ *expression }

// keywords holds each keyword that has been parsed, by its source. Every cluster of a fleet has the same few dozen.
var keywords sync.Map

// parseKeyword reads source that refers to nothing, whatever it looks like.
func parseKeyword(source string) keyword {
	if known, ok := keywords.Load(source); ok {
		return known.(keyword)
	}
	parsed := parseAddress(source)
	parsed.refs = nil
	keywords.Store(source, parsed)
	return parsed
}

// parseAddress reads the address of a resource or a module, which a complete stack must then hold.
func parseAddress(source string) keyword {
	parsed := parseExpression(source)
	if strings.Contains(parsed.source, "\n") {
		parsed.source = strings.TrimSpace(source) // parentheses would make it no keyword
	}
	return keyword{&parsed}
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

// isNull reports whether v is written as null: it is nil or unset.
func isNull(v Value) bool {
	switch v := v.(type) {
	case String:
		return v.IsZero()
	case List:
		return v.IsZero()
	case Map:
		return v.IsZero()
	}
	return v == nil
}
