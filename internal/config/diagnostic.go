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
	file         string // empty for the file that the report is about
}

var startOfFile = position{line: 1, column: 1}

// Diagnostic is an error or a warning at a position in a file.
type Diagnostic struct {
	file    string
	at      position
	problem problem.Problem
	// In a fleet, otherCount is how many other clusters have the same problem. otherNames lists the first few.
	otherCount int
	otherNames []string
}

// String returns FILE:LINE:COLUMN: FIELD: MESSAGE, on one line.
func (d Diagnostic) String() string {
	line := fmt.Sprintf("%s:%d:%d: %s%s", d.file, d.at.line, d.at.column, d.problem, d.alsoIn())
	return strings.ReplaceAll(line, "\n", `\n`)
}

// Problem returns the field and the message, without the position.
func (d Diagnostic) Problem() problem.Problem { return d.problem }

// Diagnostics is a list of problems in the order of the file.
type Diagnostics []Diagnostic

// Error returns the problems, one per line.
func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// report collects the diagnostics of one file, up to [maxDiagnostics].
type report struct {
	file        string
	diagnostics Diagnostics
}

func (r *report) full() bool { return len(r.diagnostics) >= maxDiagnostics }

func (r *report) setTwice(at position, path []string, first position) {
	r.addf(at, path, "is already set on line %d; remove one", first.line)
}

func (r *report) addf(at position, path []string, format string, args ...any) {
	if r.full() {
		return
	}
	problem := problem.Problem{Path: path, Message: fmt.Sprintf(format, args...)}
	r.diagnostics = append(r.diagnostics, Diagnostic{file: cmp.Or(at.file, r.file), at: at, problem: problem})
}

// sorted returns the diagnostics in order of position, with the config's own before those of the files that it
// includes.
func (r *report) sorted() Diagnostics {
	otherFile := func(d Diagnostic) string {
		if d.file == r.file {
			return ""
		}
		return d.file
	}
	slices.SortStableFunc(r.diagnostics, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(otherFile(a), otherFile(b)), a.at.line-b.at.line, a.at.column-b.at.column)
	})
	return r.diagnostics
}

// child returns path with one more step. It never writes to the array of path, which other fields share.
func child(path []string, step string) []string { return append(slices.Clip(path), step) }
