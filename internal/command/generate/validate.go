package generate

import (
	"cmp"
	"errors"
	"io"

	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
)

// Validate returns every error in the config that would stop [Write].
func Validate(c command.Config) error {
	_, err := command.Load(c, renderAndDiscard)
	return err
}

// renderAndDiscard finds the errors that show only during rendering, such as a reference to a missing resource.
func renderAndDiscard(cluster *config.Cluster) (struct{}, error) {
	return struct{}{}, cluster.Stack().WriteJSON(io.Discard)
}

// Report is what [Validate] finds, as data. Scripts read it as JSON, so the JSON names must not change.
type Report struct {
	// Problems has the errors, and then the warnings.
	Problems []Problem `json:"problems"`
}

// Problem is one error or warning, in one cluster.
type Problem struct {
	Severity string `json:"severity"`
	Code     string `json:"code"`
	// Cluster is empty if the config is not a fleet, or if the problem is with the file as a whole.
	Cluster string `json:"cluster,omitempty"`
	File    string `json:"file"`
	// Line and Column start at 1. They are 0 if the problem has no position.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

const severityError, severityWarning = "error", "warning"

// These are the codes of errors. Like the codes of warnings, they never change.
const (
	cannotRead   = "cannot-read"
	cannotParse  = "cannot-parse"
	invalid      = "invalid"
	cannotRender = "cannot-render"
)

// NewReport validates the config. readError is the error from reading and parsing it, if there was one.
func NewReport(c command.Config, readError error) *Report {
	r := &Report{Problems: []Problem{}} // never nil, so that the JSON has [] instead of null
	if readError != nil {
		r.addError(c.Name, readError, cannotParse, cannotRead)
		return r
	}
	_, warnings, err := config.Load(c.Document, c.Options, renderAndDiscard)
	if err != nil {
		r.addError(c.Name, err, invalid, invalid)
	}
	if c.Strict {
		r.addDiagnostics(warnings, severityError, "")
	} else {
		r.addDiagnostics(warnings, severityWarning, "")
	}
	return r
}

// Errors returns the number of problems that are errors.
func (r *Report) Errors() (count int) {
	for _, p := range r.Problems {
		if p.Severity == severityError {
			count++
		}
	}
	return count
}

// addError adds the problems in err. Those with a position get the code positioned, and others the code plain.
func (r *Report) addError(file string, err error, positioned, plain string) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			r.addError(file, err, positioned, plain)
		}
		return
	}
	if diagnostics, ok := errors.AsType[config.Diagnostics](err); ok {
		r.addDiagnostics(diagnostics, severityError, positioned)
		return
	}
	p := Problem{Severity: severityError, Code: plain, File: file, Message: err.Error()}
	if failed, ok := errors.AsType[config.UseError](err); ok {
		p.Code, p.Cluster, p.Message = cannotRender, failed.Folder, failed.Err.Error()
	}
	r.Problems = append(r.Problems, p)
}

// addDiagnostics adds a problem for each cluster that has a diagnostic. code is for those with no code of their own.
func (r *Report) addDiagnostics(diagnostics config.Diagnostics, severity, code string) {
	for _, d := range diagnostics {
		clusters, found := d.Clusters()
		if clusters == nil {
			clusters = []string{""}
		}
		p := Problem{Severity: severity, Code: cmp.Or(found.Code, code), Path: found.Field(), Message: found.Message}
		p.File, p.Line, p.Column = d.Position()
		for _, p.Cluster = range clusters {
			r.Problems = append(r.Problems, p)
		}
	}
}
