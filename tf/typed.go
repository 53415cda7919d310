package tf

import (
	"slices"
	"strings"
)

// typeChoice is the shorter form that an expression has if a value is of a certain type. See [IfTyped].
type typeChoice struct {
	value      String
	constraint string
	short      String
}

// IfTyped returns long, an expression that converts value to a type such as "number" or "list(string)". In HCL, short
// takes its place if value is sure to have that type: it is a [Variable] that the stack declares with the type, a
// template if the type is "string", or the short form of another IfTyped for the type. For such a value, short and long
// must give the same result.
//
// The result is [String.Optional] if short is.
func IfTyped(value String, constraint string, short, long String) String {
	if err := short.Err(); err != nil {
		return Invalid(err)
	}
	if long.singleExpression() == nil {
		return long
	}
	chosen := *long.expr
	chosen.optional, chosen.ifTyped = short.Optional(), &typeChoice{value, constraint, short}
	return String{expr: &chosen}
}

// holds reports whether the value is sure to have the type, given the variables of a stack.
func (c *typeChoice) holds(variables []Variable) bool {
	if c.value.singleExpression() == nil {
		return c.constraint == "string"
	}
	if inner := c.value.expr.ifTyped; inner != nil {
		return inner.constraint == c.constraint && inner.holds(variables)
	}
	name, isVariable := strings.CutPrefix(c.value.expr.source, "var.")
	return isVariable && slices.ContainsFunc(variables, func(v Variable) bool {
		return v.Name == name && slices.Equal(strings.Fields(v.Type), strings.Fields(c.constraint))
	})
}
