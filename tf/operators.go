package tf

import "errors"

// Call returns a call of a Terraform function.
func Call(function string, args ...Value) String {
	if err := checkName("function", function); err != nil {
		return Invalid(err)
	}
	call, hasNames := newExpression(args, func(out []byte) []byte {
		return append(appendSeparated(append(out, function+"("...), args), ')')
	})
	if hasNames {
		call.expr.recipe = newRecipe(args, func(args Tuple) String { return Call(function, args...) })
	}
	return call
}

// Equal returns the expression a == b, for use in a [Condition] or in [If]. A nil operand means null.
func Equal(a, b Value) String { return operation(Tuple{a, b}, " == ") }

// NotEqual returns the expression a != b. A nil operand means null.
func NotEqual(a, b Value) String { return operation(Tuple{a, b}, " != ") }

// If returns the expression test ? then : otherwise. Terraform ignores an error in the value that it does not choose.
func If(test String, then, otherwise Value) String {
	return operation(Tuple{test, then, otherwise}, " ? ", " : ")
}

// For converts each item of a list with the function each, and returns the results. If the list is an expression, the
// result is a Terraform for expression. Do not nest calls of For: every loop variable has the same name.
func For(list List, each func(item String) Value) Value {
	if each == nil {
		return Invalid(errors.New("tf.For needs a function to call for each item, not nil"))
	}
	if list.whole == nil {
		tuple := make(Tuple, len(list.items))
		for i, item := range list.items {
			tuple[i] = each(item)
		}
		return tuple
	}
	body := each(String{expr: &expression{source: "item"}})
	loop, _ := newExpression(Tuple{list, body}, func(out []byte) []byte {
		return append(appendSource(append(out, "[for item in "+list.whole.source+" : "...), body), ']')
	})
	return loop
}

// operation returns the operands with the operators between them.
func operation(operands Tuple, operators ...string) String {
	result, hasNames := newExpression(operands, func(out []byte) []byte {
		for i, operand := range operands {
			if s, ok := operand.(String); ok && s.IsExpression() && s.expr.needsParens {
				out = append(out, "("+s.expr.source+")"...)
			} else {
				out = appendSource(out, operand)
			}
			if i < len(operators) {
				out = append(out, operators[i]...)
			}
		}
		return out
	})
	result.expr.needsParens = true
	if hasNames {
		result.expr.recipe = newRecipe(operands, func(named Tuple) String { return operation(named, operators...) })
	}
	return result
}

// newExpression returns an expression that has the references of the operands, and the source that appendTo appends
// to an empty buffer. If an operand is invalid, the result has the operand's error, and appendTo is not called.
func newExpression(operands Tuple, appendTo func(out []byte) []byte) (result String, hasNames bool) {
	found := inspect(operands)
	if found.err != nil {
		return Invalid(found.err), false
	}
	return String{expr: &expression{refs: found.refs, source: buildText(appendTo)}}, found.hasNames
}
