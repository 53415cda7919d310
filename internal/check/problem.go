// Package check validates config structs by their validate tags, and collects the errors. Each error has the path of
// its field, which the config loader turns into a line number.
//
// Start with [Struct], which validates a struct, and [Problems], which collects errors. rules.go lists the validate
// tags that more than one cloud uses.
package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// Problems collects the errors or the warnings for a config. It keeps only the first error of each field, because a
// second error nearly always has the same cause. Likewise it keeps a field's first warning of each kind.
type Problems []problem.Problem

// Err returns the problems as a [problem.List], or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return problem.List(ps)
}

// Addf adds a problem with a formatted message. field is a path of keys joined by dots, such as "queue.name".
func (ps *Problems) Addf(field, format string, args ...any) {
	ps.Nest(field, fmt.Errorf(format, args...))
}

// Warnf is like [Problems.Addf] for a warning.
func (ps *Problems) Warnf(kind warning.Kind, field, format string, args ...any) {
	ps.Nest(field, kind.Errorf(format, args...))
}

// Refuse adds a problem with the same message for each field whose value in isSet is true.
func (ps *Problems) Refuse(isSet map[string]bool, message string) {
	for _, field := range slices.Sorted(maps.Keys(isSet)) {
		if isSet[field] {
			ps.Addf(field, "%s", message)
		}
	}
}

// maxProblems limits how many problems are kept. Nobody reads more, and the limit keeps validation fast for a huge list
// of invalid items. The first warning of each kind is kept even so: the user may allow all the kinds before it, and
// --strict must still see it.
const maxProblems = 500

// Nest adds err as a problem of field, which is a path of keys joined by dots. If err is a [problem.List], Nest adds
// each of its problems, with field put before the problem's path. If err is nil, Nest does nothing.
func (ps *Problems) Nest(field string, err error) {
	if err != nil {
		ps.At(strings.FieldsFunc(field, func(r rune) bool { return r == '.' }), err)
	}
}

// NestList is like [Problems.Nest], but ignores an error that is not a [problem.List]. Use it for the error of a part's
// constructor: any other kind of error only says that something which the part depends on is invalid, which is reported
// elsewhere.
func (ps *Problems) NestList(field string, err error) {
	if _, isList := errors.AsType[problem.List](err); isList {
		ps.Nest(field, err)
	}
}

// At is like [Problems.Nest], but takes the path as a slice, so that its keys may contain dots.
func (ps *Problems) At(prefix []string, err error) {
	if err == nil {
		return
	}
	nested, ok := errors.AsType[problem.List](err)
	if !ok {
		nested = problem.List{{Message: err.Error()}}
	}
	for _, p := range nested {
		p.Path = slices.Concat(prefix, p.Path)
		full := len(*ps) >= maxProblems
		repeats := func(q problem.Problem) bool { return p.Code == q.Code && (full || slices.Equal(p.Path, q.Path)) }
		if !slices.ContainsFunc(*ps, repeats) {
			*ps = append(*ps, p)
		}
	}
}

// AtKey is like [Problems.At] for a path of one key, such as a key of a map.
func (ps *Problems) AtKey(key string, err error) { ps.At([]string{key}, err) }

// Under returns err as a [problem.List], with field put before each problem's path. It returns nil if err is nil.
func Under(field string, err error) error {
	var problems Problems
	problems.Nest(field, err)
	return problems.Err()
}

// Each validates every item of a slice. The path of each problem starts with the item's index.
func Each[T any](items []T, validate func(T) error) error {
	var problems Problems
	for i, item := range items {
		problems.Nest(Index(i), validate(item))
	}
	return problems.Err()
}

// Items is like [Each] for a tf.List. If the whole list is a Terraform expression, there is nothing to validate.
func Items(list tf.List, validate func(tf.String) error) error {
	items, _ := list.Items()
	return Each(items, validate)
}

// Index returns the path element for item i of a list, such as "[2]".
func Index(i int) string { return values.Index(i) }
