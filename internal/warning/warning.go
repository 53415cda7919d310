// Package warning lists every kind of warning that genhcl gives, each with its code and its line in the manual. A file
// has the warnings about one part of the config.
//
// Users write the codes in the config key "allow", and scripts read them. So a code is never renamed, removed or given
// to another kind of warning. After you add one, run make golden, which writes docs/reference/warnings.md.
package warning

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra/problem"
)

// Kind is one kind of warning.
type Kind struct {
	// Code names the kind, in lower case with hyphens.
	Code string
	// Meaning says when genhcl gives the warning. It is Markdown.
	Meaning string
}

var kinds []Kind

func define(code, meaning string) Kind {
	kinds = append(kinds, Kind{code, meaning})
	return kinds[len(kinds)-1]
}

// All returns every kind of warning, sorted by code.
func All() []Kind {
	return slices.SortedFunc(slices.Values(kinds), func(a, b Kind) int { return cmp.Compare(a.Code, b.Code) })
}

// Errorf returns one warning of this kind, in the form that the methods of check.Problems take.
func (k Kind) Errorf(format string, args ...any) error {
	return problem.List{{Code: k.Code, Message: fmt.Sprintf(format, args...)}}
}
