// Package fields lets a Terraform expression stand for a plain field of a spec, such as an int or a list of structs.
//
// A spec keeps such expressions in its field Expressions, each under the path of the field that it stands for. Start
// at [WithStandIns], which prepares a spec for validation, and [Put], which puts the expressions into the finished
// object. types.go maps a field's Go type to Terraform's, convert.go converts an expression to that type, and [Uses]
// finds the expressions of a whole config.
package fields

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Expressions is the type of a spec's field Expressions. Each key is a path such as template.spec.taints[0].value.
type Expressions = map[string]tf.String

// In returns the field Expressions of a struct. The result is not valid if the struct has none.
func In(spec reflect.Value) reflect.Value {
	for _, field := range spec.Fields() {
		if field.Type() == reflect.TypeFor[Expressions]() {
			return field
		}
	}
	return reflect.Value{}
}

func of(spec reflect.Value) Expressions {
	if field := In(spec); field.IsValid() {
		expressions, _ := reflect.TypeAssert[Expressions](field)
		return expressions
	}
	return nil
}

// Key returns the key in [Expressions] for a path.
func Key(path []string) string { return problem.Problem{Path: path}.Field() }

// Path is the reverse of [Key].
func Path(key string) []string { return strings.Split(strings.ReplaceAll(key, "[", ".["), ".") }

// Has reports whether an expression stands for the field at one of the dotted paths, or for a part of that field. In a
// path, * stands for any item of a list.
func Has(expressions Expressions, paths ...string) bool {
	for key := range expressions {
		if slices.ContainsFunc(paths, func(path string) bool { return Within(Path(key), path) }) {
			return true
		}
	}
	return false
}

// Within reports whether a path is at or below a dotted pattern, in which * stands for any one step.
func Within(path []string, pattern string) bool {
	steps := strings.Split(pattern, ".")
	matches := func(step, wanted string) bool { return step == wanted || wanted == "*" }
	return len(path) >= len(steps) && slices.EqualFunc(path[:len(steps)], steps, matches)
}

// IsPlain reports whether a field of type t needs [Expressions] to take an expression.
func IsPlain(t reflect.Type) bool { return t.PkgPath() != reflect.TypeFor[tf.String]().PkgPath() }

// Refusal returns why a plain field takes no expression, or nil if it takes one. The struct tag "literal" gives the
// reason for a key that genhcl must read. A section takes an expression only if it has the tag `expr:"whole"`.
func Refusal(t reflect.Type, tag reflect.StructTag) error {
	if why := tag.Get("literal"); why != "" {
		return fmt.Errorf("takes no {expr: ...}, because %s; write the value itself", why)
	}
	if t.Kind() == reflect.Struct && tag.Get("expr") != "whole" {
		return errors.New("takes no {expr: ...} as a whole; write its keys, each of which may be {expr: ...}")
	}
	return nil
}

// find returns the field at a path, and its tag. An item of a list has the list's tag. If spec can be set, find copies
// each list on the way, so that the field can be set without changing another spec.
func find(spec reflect.Value, path []string) (field reflect.Value, tag reflect.StructTag, err error) {
	field = spec
	for _, step := range path {
		next := reflect.Value{}
		index, err := strconv.Atoi(strings.Trim(step, "[]"))
		if isItem := err == nil && index >= 0 && step == check.Index(index); isItem && field.Kind() == reflect.Slice {
			if index < field.Len() && field.CanSet() {
				field.Set(reflect.AppendSlice(reflect.Zero(field.Type()), field))
			}
			if index < field.Len() {
				next = field.Index(index)
			}
		} else if field.Kind() == reflect.Struct && step != "" {
			for f, value := range field.Fields() {
				if f.Tag.Get("yaml") == step {
					next, tag = value, f.Tag
				}
			}
		}
		if !next.IsValid() {
			return next, "", errors.New("is in Expressions, but the spec has no such field or item; " +
				"write a path such as template.spec.taints[0].value")
		}
		field = next
	}
	if !IsPlain(field.Type()) {
		return field, tag, errors.New("is in Expressions, but the field takes an expression itself; set it there")
	}
	return field, tag, Refusal(field.Type(), tag)
}

// WithStandIns returns a copy of spec that is ready for validation, and reports the expressions that stand for no
// field. The copy lacks those. See [SetStandIns].
func WithStandIns[T any](spec T) (T, error) {
	err := SetStandIns(reflect.ValueOf(&spec).Elem())
	return spec, err
}

// SetStandIns gives each field that has an expression a value which shows that it is set, so that it gets no default.
// Text becomes the expression's source, which equals no real value. A list becomes empty but not nil, and an *int
// becomes 0. Any other field becomes unset. A check that a stand-in would mislead must ask [Has], or use [Excuse].
func SetStandIns(spec reflect.Value) error {
	expressions := maps.Clone(of(spec))
	if len(expressions) == 0 {
		return nil
	}
	var problems check.Problems
	for _, key := range slices.Sorted(maps.Keys(expressions)) {
		field, _, err := find(spec, Path(key))
		switch expression := expressions[key]; {
		case err != nil:
		case !expression.IsExpression():
			err = errors.New("is in Expressions, but is not an expression; set the field itself, or use tf.Expr")
		case expression.Err() != nil:
			err = expression.Err()
		case field.Kind() == reflect.String:
			field.SetString(expression.String())
		case field.Kind() == reflect.Slice:
			field.Set(reflect.MakeSlice(field.Type(), 0, 0))
		case field.Type() == reflect.TypeFor[*int]():
			field.Set(reflect.ValueOf(new(0)))
		default:
			field.SetZero()
		}
		if err != nil {
			problems.At(Path(key), err)
			delete(expressions, key)
		}
	}
	In(spec).Set(reflect.ValueOf(expressions))
	return problems.Err()
}

// Excuse returns the problems without those of the fields that have an expression, since they are about a stand-in.
func Excuse[T any](spec T, problems check.Problems) check.Problems {
	if len(problems) == 0 {
		return nil
	}
	expressions := of(reflect.ValueOf(spec))
	return slices.DeleteFunc(problems, func(p problem.Problem) bool { return !expressions[p.Field()].IsZero() })
}

// With returns a copy of expressions with one key set.
func With(expressions Expressions, key string, value tf.String) Expressions {
	changed := Expressions{}
	maps.Copy(changed, expressions)
	changed[key] = value
	return changed
}

// OrDefault returns expressions with a default for the field at key, if that is a variable which may be null.
func OrDefault(expressions Expressions, key string, fallback tf.Value) Expressions {
	if !expressions[key].Optional() {
		return expressions
	}
	return With(expressions, key, tf.Call("coalesce", expressions[key], fallback))
}
