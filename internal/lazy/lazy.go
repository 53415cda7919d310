// Package lazy keeps work out of start-up, which is most of a run for one cluster.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression that is compiled when it is first used.
type Pattern struct {
	source   string
	compiled func() *regexp.Regexp
}

// Regexp stands in for [regexp.MustCompile] in a package's variables.
func Regexp(source string) Pattern {
	return Pattern{source, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })}
}

// String returns the source.
func (p Pattern) String() string { return p.source }

// MatchString reports whether text holds a match.
func (p Pattern) MatchString(text string) bool { return p.compiled().MatchString(text) }

// Get returns the compiled expression.
func (p Pattern) Get() *regexp.Regexp { return p.compiled() }
