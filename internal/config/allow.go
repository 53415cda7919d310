package config

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/warning"
)

// This file has the config key "allow", and the warnings about a command's output, which that key silences too.

const allowKey = "allow"

func warningCodes() (codes []string) {
	for _, kind := range warning.All() {
		codes = append(codes, kind.Code)
	}
	return codes
}

// readWarningCode reads an item of allow. Like [cursor.readChoice], it accepts other spellings.
func (c cursor) readWarningCode() cloud.WarningCode {
	const want = "a warning's code"
	if !c.expect(scalar, want) {
		return ""
	}
	codes := warningCodes()
	if at := slices.IndexFunc(codes, func(code string) bool { return fold(code) == fold(c.text) }); at >= 0 {
		return cloud.WarningCode(codes[at])
	}
	nearest, _ := check.Nearest(c.text, codes)
	c.reject("%q is not %s; the nearest is %s, and docs/reference/warnings.md lists them all", c.text, want, nearest)
	return ""
}

func (c *Cluster) allows(code string) bool {
	return slices.Contains(*c.Keys().Allow, cloud.WarningCode(code))
}

// Warn adds warnings about the config's keys, except those that the cluster allows. Call it from the callback of
// [Load].
func (c *Cluster) Warn(warnings []problem.Problem) {
	// The allowed warnings are removed here, so that they do not count towards the limit on diagnostics.
	c.decoder.addProblems(slices.DeleteFunc(warnings, func(p problem.Problem) bool { return c.allows(p.Code) }))
}

// Warnf adds a warning about a command's output for the cluster, unless the cluster allows that kind. Call it from the
// callback of [Load], which returns it with the config's own warnings.
func (c *Cluster) Warnf(kind warning.Kind, format string, args ...any) {
	if !c.allows(kind.Code) {
		c.outputWarnings = append(c.outputWarnings, OutputWarning(kind, fmt.Sprintf(format, args...)))
	}
}

// Warning returns a warning about a command's output that belongs to no one cluster. It returns nothing if the key
// allow at the top of the file lists that kind.
func (doc *Document) Warning(kind warning.Kind, message string) Diagnostics {
	at := slices.IndexFunc(doc.shared.entries, func(e entry) bool { return fold(e.key) == allowKey })
	isCode := func(item *node) bool { return fold(item.text) == fold(kind.Code) }
	if at >= 0 && slices.ContainsFunc(doc.shared.entries[at].value.items, isCode) {
		return nil
	}
	return Diagnostics{OutputWarning(kind, message)}
}

// OutputWarning returns a warning about a command's output, which has no position.
func OutputWarning(kind warning.Kind, message string) Diagnostic {
	return Diagnostic{problem: problem.Problem{Code: kind.Code, Message: message}}
}
