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
	file         string // the name of a manifest file, or empty for the file of the report
}

var startOfFile = position{line: 1, column: 1}

// Diagnostic is an error or a warning at a position in a file.
type Diagnostic struct {
	file    string // empty for a warning about a command's output, which has no position
	at      position
	problem problem.Problem
	alsoIn  []string // the other clusters of a fleet that have the same problem
	// part is the pool or the class of the decoded config that has the problem. A conversion may have moved the field
	// there from the part that the problem's path names. It is nil for a problem of the decoder's.
	part []string
}

// String returns FILE:LINE:COLUMN: FIELD: MESSAGE, on one line. Then come the names of the first few other clusters
// that have the same problem, and a warning's code in square brackets.
func (d Diagnostic) String() string {
	const maxNames = 3
	line := d.problem.String()
	if d.at.line > 0 {
		line = fmt.Sprintf("%s:%d:%d: %s", d.file, d.at.line, d.at.column, line)
	}
	if more := len(d.alsoIn) - maxNames; more > 0 {
		line += fmt.Sprintf(" (also in %s and %d more)", strings.Join(d.alsoIn[:maxNames], ", "), more)
	} else if len(d.alsoIn) > 0 {
		line += " (also in " + strings.Join(d.alsoIn, ", ") + ")"
	}
	if d.problem.Code != "" {
		line += " [" + d.problem.Code + "]"
	}
	return strings.ReplaceAll(line, "\n", `\n`)
}

// Problem returns the field and the message, without the position.
func (d Diagnostic) Problem() problem.Problem { return d.problem }

// Position returns the file, the line and the column of the problem.
func (d Diagnostic) Position() (file string, line, column int) { return d.file, d.at.line, d.at.column }

// Clusters returns the names of all the clusters of a fleet that have the problem, and the problem with a path that
// starts inside a cluster. There are no names if the config is not a fleet, or if the problem is in no cluster.
func (d Diagnostic) Clusters() ([]string, problem.Problem) {
	p := d.problem
	if len(p.Path) < 2 || p.Path[0] != fleetKey {
		return nil, p
	}
	names := append([]string{p.Path[1]}, d.alsoIn...)
	p.Path = p.Path[2:]
	return slices.Compact(names), p
}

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
	r.add(at, problem.Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

func (r *report) add(at position, p problem.Problem) {
	if !r.full() {
		r.diagnostics = append(r.diagnostics, Diagnostic{file: cmp.Or(at.file, r.file), at: at, problem: p})
	}
}

// sorted returns the diagnostics in order of position, with the diagnostics for the config file first, and then those
// for manifest files.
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

// child returns path with one more step. The result is a copy, because sibling fields share the same parent path.
func child(path []string, step string) []string { return append(slices.Clip(path), step) }

// fleetReport collects the diagnostics of many clusters. A problem in the shared keys occurs in every cluster, so it is
// reported once, with the names of the other clusters.
type fleetReport struct {
	report
	// indexByText finds repeats: it maps a diagnostic's text (without the cluster's name) to its index in diagnostics.
	indexByText map[string]int
	// total counts every diagnostic that was added, including the repeats.
	total int
}

func newFleetReport(file string, earlier Diagnostics) fleetReport {
	return fleetReport{report: report{file, slices.Clone(earlier)}, indexByText: map[string]int{}}
}

// addCluster adds one cluster's diagnostics. Only errors are limited in number, because a limit on warnings would save
// no time, and would hide those of the last clusters.
func (r *fleetReport) addCluster(folder string, found Diagnostics) {
	r.total += len(found)
	for _, d := range found {
		text := d.String()
		if at, repeated := r.indexByText[text]; repeated && folder != "" {
			r.diagnostics[at].alsoIn = append(r.diagnostics[at].alsoIn, folder)
		} else if !r.full() || d.problem.Code != "" {
			if folder != "" {
				d.problem.Path = slices.Concat([]string{fleetKey, folder}, d.problem.Path)
			}
			r.indexByText[text], r.diagnostics = len(r.diagnostics), append(r.diagnostics, d)
		}
	}
}

// shouldStop reports whether there are so many errors that loading more clusters would only waste time.
func (r *fleetReport) shouldStop() bool { return r.full() || r.total > maxRepeats }
