package config

import "cmp"

// Places knows where each field of one cluster was written.
type Places struct {
	file      string
	start     position
	positions map[string]position
}

func (d *decoder) places() Places { return Places{d.file, d.start, d.positions} }

// Locate returns the file and the line of the field at path, or else of its nearest parent. depth is how many steps of
// the path are in the file.
func (p Places) Locate(path []string) (file string, line, depth int) {
	at, depth := p.nearest(path)
	return cmp.Or(at.file, p.file), at.line, depth
}

func (p Places) nearest(path []string) (at position, depth int) {
	at = p.start
	for n := range path {
		if found, ok := p.positions[pathKey(path[:n+1])]; ok {
			at, depth = found, n+1
		}
	}
	return at, depth
}
