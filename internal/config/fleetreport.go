package config

import (
	"fmt"
	"slices"
	"strings"
)

// fleetReport collects the diagnostics of many clusters. A problem in the shared keys occurs in every cluster, so it is
// reported once, with the names of the other clusters.
type fleetReport struct {
	report
	index map[string]int // from a diagnostic's text, without the cluster's name, to its index
	total int            // including repeats
}

// maxOtherNames is how many other clusters a diagnostic names.
const maxOtherNames = 3

func (r *fleetReport) add(folder string, found Diagnostics) {
	r.total += len(found)
	for _, d := range found {
		text := d.String()
		if at, repeated := r.index[text]; repeated && folder != "" {
			first := &r.diagnostics[at]
			first.otherCount++
			if first.otherCount <= maxOtherNames {
				first.otherNames = append(first.otherNames, folder)
			}
			continue
		}
		if r.full() {
			continue
		}
		if folder != "" {
			d.problem.Path = slices.Concat([]string{fleetKey, folder}, d.problem.Path)
		}
		if r.index == nil {
			r.index = map[string]int{}
		}
		r.index[text], r.diagnostics = len(r.diagnostics), append(r.diagnostics, d)
	}
}

// shouldStop reports whether there are so many errors that loading more clusters would only waste time.
func (r *fleetReport) shouldStop() bool { return r.full() || r.total > maxRepeats }

// alsoIn returns the end of a message, which names the other clusters that have the same problem.
func (d Diagnostic) alsoIn() string {
	if d.otherCount == 0 {
		return ""
	}
	names := strings.Join(d.otherNames, ", ")
	if more := d.otherCount - len(d.otherNames); more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return " (also in " + names + ")"
}
