package tf

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// inspection validates a value and collects its references. The writers get only values that passed an inspection,
// so they need no error handling of their own.
type inspection struct {
	hasExpression bool // the value contains an expression or a function call
	hasNames      bool // the value contains the result of a method Named, or of IfTyped
	refs          []ref
	err           error // the first error found
	depth         int
	tooDeep       bool // the walk reached maxDepth, and has stopped
}

func inspect(v Value) inspection {
	var found inspection
	found.visit(v)
	return found
}

func (in *inspection) fail(err error) {
	if in.err == nil {
		in.err = err
	}
}

func (in *inspection) visit(v Value) {
	if in.depth > maxDepth {
		in.err, in.tooDeep = errTooDeep, true
	}
	if in.tooDeep {
		return
	}
	in.depth++
	switch v := simplify(v).(type) {
	case String:
		in.visitString(v)
	case List:
		in.hasNames = in.hasNames || v.alias != nil
		for _, item := range v.items {
			in.visitString(item)
		}
	case Map:
		in.hasNames = in.hasNames || v.alias != nil
		in.visitObject(v.entries)
	case Tuple:
		for _, item := range v {
			in.visit(item)
		}
	case Object:
		in.visitObject(v)
	case encoded:
		in.hasExpression = true
		in.visit(v.value)
	case keyword:
		in.visitExpression(v.expression)
	case Number:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			in.fail(fmt.Errorf("%v is not a number that Terraform accepts; use a finite number", v))
		}
	case Bool, nil:
	default:
		in.fail(fmt.Errorf("cannot write a %v: use the tf value itself, not a pointer to it or a struct around it",
			reflect.TypeOf(v)))
	}
	in.depth--
}

func (in *inspection) visitString(s String) {
	if s.IsExpression() {
		in.hasExpression = true
		in.visitExpression(s.expr)
	} else if !utf8.ValidString(s.text) {
		in.fail(fmt.Errorf("%q is not UTF-8", s.text))
	}
}

func (in *inspection) visitExpression(e *expression) {
	in.refs = append(in.refs, e.refs...)
	in.hasNames = in.hasNames || e.alias != nil || e.ifTyped != nil || e.recipe != nil
	in.fail(e.err)
	for _, part := range e.parts {
		in.visitString(part)
	}
}

func (in *inspection) visitObject(o Object) {
	keys := make([]string, 0, 8)
	for _, field := range o {
		if field.Key.IsZero() {
			in.fail(errors.New("an object's field has no key"))
		}
		if key, ok := field.Key.Literal(); ok {
			keys = append(keys, norm.NFC.String(key))
		}
		in.visitString(field.Key)
		in.visit(field.Value)
		if in.tooDeep {
			return
		}
	}
	if key, found := findDuplicate(keys); found {
		in.fail(fmt.Errorf("the key %q appears twice", key))
	}
}

// findDuplicate sorts names, and returns a name that appears more than once.
func findDuplicate(names []string) (string, bool) {
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return names[i], true
		}
	}
	return "", false
}
