package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
)

type position struct {
	line, column int
	file         string // empty for the file that is being read
}

var startOfFile = position{line: 1, column: 1}

// Diagnostic is a problem at a place in a file.
type Diagnostic struct {
	file    string
	at      position
	problem problem.Problem
	// others counts the further clusters that it holds for, and named has the first few.
	others int
	named  []string
}

// String returns FILE:LINE:COLUMN: FIELD: MESSAGE, on one line.
func (d Diagnostic) String() string {
	line := fmt.Sprintf("%s:%d:%d: %s%s", d.file, d.at.line, d.at.column, d.problem, d.alsoIn())
	return strings.ReplaceAll(line, "\n", `\n`)
}

// Problem returns what is wrong, without the place.
func (d Diagnostic) Problem() problem.Problem { return d.problem }

// Diagnostics is a list of problems in the order of the file.
type Diagnostics []Diagnostic

// Error lists the problems, one a line.
func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// report gathers the diagnostics of one file.
type report struct {
	file  string
	found Diagnostics
}

func (r *report) full() bool { return len(r.found) >= maxDiagnostics }

func (r *report) setTwice(at position, path []string, first position) {
	r.addf(at, path, "is already set on line %d; remove one", first.line)
}

func (r *report) addf(at position, path []string, format string, args ...any) {
	if r.full() {
		return
	}
	problem := problem.Problem{Path: path, Message: fmt.Sprintf(format, args...)}
	r.found = append(r.found, Diagnostic{file: cmp.Or(at.file, r.file), at: at, problem: problem})
}

// sorted puts the config's own diagnostics before those of the files that it names.
func (r *report) sorted() Diagnostics {
	elsewhere := func(d Diagnostic) string {
		if d.file == r.file {
			return ""
		}
		return d.file
	}
	slices.SortStableFunc(r.found, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(elsewhere(a), elsewhere(b)), cmp.Compare(a.at.line, b.at.line), cmp.Compare(a.at.column, b.at.column))
	})
	return r.found
}

// child returns a longer path that shares no memory with its siblings.
func child(path []string, step string) []string { return append(slices.Clip(path), step) }
