package older

import (
	"slices"
	"strings"
)

// Paths maps the path of a field in a converted spec to the path of the field that the user wrote. The paths start at
// the top of the config. A field that has no entry follows its nearest parent that has one.
type Paths map[string][]string

// separator ends each step of a key in [Paths]. It is not a dot, because a step may contain a dot.
const separator = "\x00"

func keyOf(path []string) string { return strings.Join(path, separator) + separator }

func (p Paths) set(path, written []string) { p[keyOf(path)] = written }

// Written returns the path at which the user wrote a field. That is path itself, unless a conversion has moved it.
func (p Paths) Written(path []string) []string {
	for n := len(path); n > 0 && len(p) > 0; n-- {
		if written, moved := p[keyOf(path[:n])]; moved {
			return slices.Concat(written, path[n:])
		}
	}
	return path
}

// copyClass records that each field of the class called name was written where that of the class from was.
func (p Paths) copyClass(name, from string) {
	source, target := []string{ClassesKey, from}, []string{ClassesKey, name}
	for key, written := range p { // the loop may visit the keys that it adds, and skips them
		if field, inClass := strings.CutPrefix(key, keyOf(source)); inClass {
			p[keyOf(target)+field] = written
		}
	}
	p.set(target, p.Written(source))
}
