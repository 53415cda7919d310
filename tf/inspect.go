package tf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// findings is what one walk over a value learns. The writers take only values
// whose walk found no error, so they need no error paths of their own.
type findings struct {
	dynamic bool // it holds an expression or a function call
	refs    []ref
	err     error // the first one
	depth   int
	gaveUp  bool // it has reached maxDepth
}

func inspect(v Value) findings {
	var f findings
	f.visit(v)
	return f
}

func (f *findings) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *findings) visit(v Value) {
	if f.depth > maxDepth {
		f.err, f.gaveUp = errTooDeep, true
	}
	if f.gaveUp {
		return
	}
	f.depth++
	switch v := v.(type) {
	case String:
		f.visitString(v)
	case List:
		f.visitString(v.whole)
		for _, item := range v.items {
			f.visitString(item)
		}
	case Map:
		f.visit(v.plain())
	case Tuple:
		for _, item := range v {
			f.visit(item)
		}
	case Object:
		f.visitObject(v)
	case encoded:
		f.dynamic = true
		f.visit(v.of)
	case keyword:
		f.visitExpression(v.expression)
	case Number:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			f.fail(fmt.Errorf("%v is not a number that Terraform can hold", v))
		}
	case Bool, nil:
	default:
		f.fail(fmt.Errorf("cannot write a %T: use the tf value itself, not a pointer to it or a struct around it", v))
	}
	f.depth--
}

func (f *findings) visitString(s String) {
	f.visitText(s.text)
	for _, p := range s.parts() {
		if f.visitText(p.text); p.expr != nil {
			f.dynamic = true
			f.visitExpression(p.expr)
		}
	}
}

func (f *findings) visitText(text string) {
	if !utf8.ValidString(text) {
		f.fail(fmt.Errorf("%q is not UTF-8", text))
	}
}

func (f *findings) visitExpression(e *expression) {
	f.refs = append(f.refs, e.refs...)
	f.fail(e.err)
}

func (f *findings) visitObject(o Object) {
	keys := make([]string, 0, fewNames)
	for _, field := range o {
		if field.Key.IsZero() {
			f.fail(errors.New("an object's field has no key"))
		}
		if key, ok := field.Key.Literal(); ok {
			keys = append(keys, normal(key))
		}
		f.visitString(field.Key)
		if f.visit(field.Value); f.gaveUp {
			return
		}
	}
	if key, found := repeated(keys); found {
		f.fail(fmt.Errorf("the key %q appears twice", key))
	}
}

// fewNames is as many as are quicker to compare in pairs than to put in a map.
const fewNames = 12

// repeated finds a name that is there twice.
func repeated(names []string) (string, bool) {
	if len(names) <= fewNames {
		for i, name := range names {
			if slices.Contains(names[:i], name) {
				return name, true
			}
		}
		return "", false
	}
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return name, true
		}
		seen[name] = true
	}
	return "", false
}
