// Package check holds a config against its validate tags, and describes what is
// wrong in a form that can be traced back to a place in a file.
package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Problems gathers what is wrong with a config.
type Problems []problem.Problem

// Err returns the problems as a [problem.List], or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return problem.List(ps)
}

// Addf adds a problem with a field, given as keys joined by dots. A field keeps
// its first problem only: a second is nearly always the first over again.
func (ps *Problems) Addf(field, format string, args ...any) {
	ps.Nest(field, fmt.Errorf(format, args...))
}

// Refuse adds the same problem with each field that is marked as given.
func (ps *Problems) Refuse(given map[string]bool, message string) {
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if given[field] {
			ps.Addf(field, "%s", message)
		}
	}
}

// mostProblems is more than anyone reads, and keeps a huge, wrong list cheap to refuse.
const mostProblems = 500

// Nest adds the problems in err, whose paths start at field. An error of any
// other type is a problem with field itself, and nil is none.
func (ps *Problems) Nest(field string, err error) {
	if err != nil {
		ps.At(strings.FieldsFunc(field, func(r rune) bool { return r == '.' }), err)
	}
}

// NestList is [Problems.Nest] for the error of a part's constructor. It leaves out an error that is not a
// [problem.List]: such an error only says that something the part needs has failed, which is reported elsewhere.
func (ps *Problems) NestList(field string, err error) {
	if _, isList := errors.AsType[problem.List](err); isList {
		ps.Nest(field, err)
	}
}

// At is [Problems.Nest] for a path whose keys may hold dots.
func (ps *Problems) At(prefix []string, err error) {
	if err == nil {
		return
	}
	nested, ok := errors.AsType[problem.List](err)
	if !ok {
		nested = problem.List{{Message: err.Error()}}
	}
	for _, p := range nested {
		if len(*ps) >= mostProblems {
			return
		}
		p.Path = slices.Concat(prefix, p.Path)
		if !slices.ContainsFunc(*ps, func(q problem.Problem) bool { return slices.Equal(p.Path, q.Path) }) {
			*ps = append(*ps, p)
		}
	}
}

// AtKey is [Problems.At] for one key of a map.
func (ps *Problems) AtKey(key string, err error) {
	if err != nil {
		ps.At([]string{key}, err)
	}
}

// Under returns the problems in err with their paths starting at field, or nil.
func Under(field string, err error) error {
	var problems Problems
	problems.Nest(field, err)
	return problems.Err()
}

// Each judges every item of a list, and reports problems at their indexes.
func Each[T any](items []T, judge func(T) error) error {
	var problems Problems
	for i, item := range items {
		problems.Nest(Index(i), judge(item))
	}
	return problems.Err()
}

// Items is [Each] for a list that may be one expression, and then passes.
func Items(list tf.List, judge func(tf.String) error) error {
	items, _ := list.Items()
	return Each(items, judge)
}

// Index returns the step of a path that picks an item of a list.
func Index(i int) string { return values.Index(i) }
