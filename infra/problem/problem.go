// Package problem has the type of the errors and warnings for a config. Each [Problem] names the field that it is
// about. Use errors.As to get the [List] from the error of a New function.
package problem

import "strings"

// Problem is one error or warning about one field of a config.
type Problem struct {
	// Path is the path to the field. Each element is a config key, or an index such as "[2]".
	Path []string
	// Message says what is wrong and how to fix it.
	Message string
	// Code names the kind of a warning, and stays the same in later releases. It is empty for an error. See
	// docs/reference/warnings.md.
	Code string
}

// Field returns the path as one string, such as "fargate.subnetIds[2]".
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

// List is all the errors in a config. Every New function returns a List for an invalid config.
type List []Problem

// Error returns the problems, one on each line.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
