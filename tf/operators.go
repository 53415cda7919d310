package tf

import (
	"bytes"
	"errors"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Call returns the result of a Terraform function.
func Call(function string, args ...Value) String {
	if err := checkName("function", function); err != nil {
		return Invalid(err)
	}
	return compose(args, false, func(w *hclWriter) {
		w.text(function + "(")
		w.separated(args)
		w.text(")")
	})
}

// Equal returns whether a equals b, for a [Condition] or [If]. Nil stands for null.
func Equal(a, b Value) String { return operate(Tuple{a, b}, " == ") }

// NotEqual is the opposite of [Equal].
func NotEqual(a, b Value) String { return operate(Tuple{a, b}, " != ") }

// If returns one of two values. Terraform ignores a failure in the other.
func If(test String, then, otherwise Value) String {
	return operate(Tuple{test, then, otherwise}, " ? ", " : ")
}

// For returns the list of what each makes of a list's items. It does not nest.
func For(list List, each func(item String) Value) Value {
	if each == nil {
		return Invalid(errors.New("tf.For needs a function to call for each item, not nil"))
	}
	if items, known := list.Items(); known {
		tuple := make(Tuple, len(items))
		for i, item := range items {
			tuple[i] = each(item)
		}
		return tuple
	}
	body := each(expression{source: "item"}.asString())
	return compose(Tuple{list, body}, false, func(w *hclWriter) {
		w.text("[for item in ")
		w.value(list)
		w.text(" : ")
		w.value(body)
		w.text("]")
	})
}

func operate(operands Tuple, between ...string) String {
	return compose(operands, true, func(w *hclWriter) {
		for i, operand := range operands {
			if s, ok := operand.(String); ok && s.sole() != nil && s.sole().compound {
				w.text("(" + s.sole().source + ")")
			} else {
				w.value(operand)
			}
			if i < len(between) {
				w.text(between[i])
			}
		}
	})
}

// compose makes an expression of others, which hands on their references and mistakes.
func compose(operands Tuple, compound bool, write func(*hclWriter)) String {
	found := inspect(operands)
	if found.err != nil {
		return Invalid(found.err)
	}
	w := hclWriter{oneLine: true, out: make([]byte, 0, 128)}
	if write(&w); w.untidy && !bytes.Contains(w.out, []byte("\n")) {
		w.out = hclwrite.Format(w.out)
	}
	return expression{source: string(w.out), refs: found.refs, compound: compound}.asString()
}
