// Package problem describes the mistakes in a config, and what is doubtful in it.
package problem

import "strings"

// Problem is one thing wrong with one field.
type Problem struct {
	// Path leads to the field: config keys, and "[2]" for an item of a list.
	Path []string
	// Message gives the rule and the way out.
	Message string
}

// Field returns the path as in "fargate.subnetIds[2]".
func (p Problem) Field() string {
	return strings.ReplaceAll(strings.Join(p.Path, "."), ".[", "[")
}

// String returns the field and the message.
func (p Problem) String() string {
	if len(p.Path) == 0 {
		return p.Message
	}
	return p.Field() + ": " + p.Message
}

// List is every mistake in a config. It is the error that each New returns for one.
type List []Problem

// Error lists the problems, one a line.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
