package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// tally gathers the diagnostics of many clusters. One in the shared keys would come
// again for each, so it is told once, with the names of the others.
type tally struct {
	report
	index map[string]int // into found, by what a diagnostic says without its cluster
	total int
}

// namedOthers is how many further clusters a diagnostic names.
const namedOthers = 3

func (t *tally) add(folder string, found Diagnostics) {
	t.total += len(found)
	for _, d := range found {
		said := d.String()
		if at, again := t.index[said]; again && folder != "" {
			if t.found[at].others++; t.found[at].others <= namedOthers {
				t.found[at].named = append(t.found[at].named, folder)
			}
			continue
		}
		if t.full() {
			continue
		}
		if folder != "" {
			d.problem.Path = slices.Concat([]string{fleetKey, folder}, d.problem.Path)
		}
		if t.index == nil {
			t.index = map[string]int{}
		}
		t.index[said], t.found = len(t.found), append(t.found, d)
	}
}

// enough reports that reading further clusters would only cost time.
func (t *tally) enough() bool { return t.full() || t.total > maxRepeats }

// alsoIn names the further clusters that a diagnostic holds for.
func (d Diagnostic) alsoIn() string {
	if d.others == 0 {
		return ""
	}
	names := strings.Join(d.named, ", ")
	if more := d.others - len(d.named); more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return " (also in " + names + ")"
}

// joinSome joins the errors that are not nil, up to the limit.
func joinSome(errs []error) error {
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	return errors.Join(errs[:min(len(errs), maxDiagnostics)]...)
}
