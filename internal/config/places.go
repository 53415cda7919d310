package config

import (
	"cmp"

	"github.com/genhcl/genhcl/internal/config/older"
)

// Places knows where each field of one cluster was written.
type Places struct {
	file      string
	start     position
	positions map[string]position
	moved     older.Paths
}

func (d *decoder) places() Places {
	places := Places{file: d.file, start: d.start, positions: d.positions}
	if d.older != nil {
		places.moved = d.older.Paths
	}
	return places
}

// Locate returns the file and the line of the field at path, or else of its nearest parent. depth is how many steps of
// the path are in the file.
func (p Places) Locate(path []string) (file string, line, depth int) {
	written := p.moved.Written(path)
	at, depth := p.nearest(written)
	if depth > len(PartOf(written)) { // the steps inside a converted spec are counted from the end
		depth = max(len(PartOf(path)), len(path)-(len(written)-depth))
	}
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
