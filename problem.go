package genhcl

import (
	"errors"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
)

// Problem is an error or a warning, with the place in a file that caused it.
type Problem struct {
	// Problem has the Message, the Code of a warning, and the Path to the key. In a fleet the path starts inside the
	// cluster.
	problem.Problem
	// File is the config, or a manifest that it lists. Line and Column start at 1. All three are zero for a warning
	// about the output folder.
	File         string
	Line, Column int
	// Clusters names the clusters of a fleet that have the problem. A mistake in a shared key is reported once.
	Clusters []string

	text string
}

// String returns the problem as the CLI prints it: FILE:LINE:COLUMN: PATH: MESSAGE, and then a warning's code.
func (p Problem) String() string {
	if p.text == "" {
		return p.Problem.String()
	}
	return p.text
}

// Error returns the same as [Problem.String].
func (p Problem) Error() string { return p.String() }

// Problems is the error for an invalid config, in the order of the file. Get it with [errors.As].
type Problems []Problem

// Error returns the problems as the CLI prints them, one on each line.
func (ps Problems) Error() string {
	if len(ps) == 0 {
		return ""
	}
	return errors.Join(ps.Unwrap()...).Error()
}

// Unwrap returns each problem, so that [errors.As] can also get the first [Problem].
func (ps Problems) Unwrap() (errs []error) {
	for _, p := range ps {
		errs = append(errs, p)
	}
	return errs
}

func (ps *Problems) add(d config.Diagnostic) {
	p := Problem{text: d.String()}
	p.Clusters, p.Problem = d.Clusters()
	p.File, p.Line, p.Column = d.Position()
	*ps = append(*ps, p)
}

// asProblems returns the loader's diagnostics as [Problems], and any other error as it is.
func asProblems(err error) error {
	diagnostics, ok := errors.AsType[config.Diagnostics](err)
	if !ok {
		return err
	}
	var problems Problems
	for _, d := range diagnostics {
		problems.add(d)
	}
	return problems
}

// collecting returns c set up to add its warnings to a list, and to show no progress.
func collecting(c command.Config, warnings *Problems) command.Config {
	c.Warn = warnings.add
	c.StartProgress = func(string, int) (step, finish func()) { return func() {}, func() {} }
	return c
}
