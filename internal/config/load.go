package config

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/parallel"
)

// Options is what the command line adds to a config.
type Options struct {
	// Kind overrides terraform.kind.
	Kind cloud.Kind
	// Only picks clusters of a fleet. The others are checked too, and not used.
	Only []string
	// Dir is the config's folder, where the relative paths in it start. Out is where the
	// Terraform will be, or a fleet's folders. Both default to the current folder.
	Dir, Out string
	// Progress, if set, is called as each cluster is done, from several goroutines.
	Progress func()
}

// batch is how many clusters are read between two looks at what has gone wrong.
const batch = 256

// Load checks every cluster, on all cores, and returns the warnings and what use makes
// of each, in the order of the file. Only that is kept, so a fleet takes little memory.
//
// Mistakes come all at once, as [Diagnostics]. Some clusters may have been used by
// then, so use must change nothing.
func Load[T any](doc *Document, options Options, use func(*Cluster) (T, error)) ([]T, Diagnostics, error) {
	picked, err := doc.pick(options.Only)
	if err != nil {
		return nil, nil, err
	}
	doc = new(*doc)
	doc.files = &files{dir: options.Dir, out: options.Out}
	var (
		results  = make([]T, len(picked))
		failures = make([]error, len(picked))
		outcomes = make([]outcome, min(batch, len(picked)))
		mistakes = tally{report: report{file: doc.parsed.file, found: slices.Clone(doc.parsed.found)}}
		warnings = tally{report: report{file: doc.parsed.file}}
		owners   = newRegistry()
	)
	for start := 0; start < len(picked) && !mistakes.enough(); start += batch {
		count, sound := min(batch, len(picked)-start), len(mistakes.found) == 0
		parallel.Each(count, func(i int) {
			var cluster *Cluster
			if cluster, outcomes[i] = doc.load(start+i, options.Kind); cluster != nil && sound && picked[start+i] {
				results[start+i], failures[start+i] = use(cluster)
			}
			if options.Progress != nil {
				options.Progress()
			}
		})
		for i, o := range outcomes[:count] {
			if failure := &failures[start+i]; *failure != nil && o.folder != "" {
				*failure = fmt.Errorf("%s.%s: %w", fleetKey, o.folder, *failure)
			}
			mistakes.add(o.folder, o.mistakes)
			if picked[start+i] {
				warnings.add(o.folder, o.warnings)
			}
			if clashes := owners.add(o.folder, o.owned); len(clashes) > 0 {
				mistakes.add(o.folder, doc.place(start+i, clashes))
			}
		}
	}
	if len(mistakes.found) > 0 {
		return nil, nil, mistakes.sorted()
	}
	if err := joinSome(failures); err != nil {
		return nil, nil, err
	}
	kept := results[:0]
	for i, result := range results {
		if picked[i] {
			kept = append(kept, result)
		}
	}
	return kept, warnings.sorted(), nil
}

// outcome is what must be known of a cluster to judge the fleet.
type outcome struct {
	folder             string
	mistakes, warnings Diagnostics
	owned              cloud.Holdings
}

func (doc *Document) load(index int, kind cloud.Kind) (*Cluster, outcome) {
	d, f := doc.open(index)
	o, cluster := outcome{folder: d.folder}, d.build(f, kind)
	if cluster == nil {
		o.mistakes = d.found
		return nil, o
	}
	if o.warnings = d.found; len(doc.members) > 1 {
		o.owned = cluster.holdings()
	}
	return cluster, o
}

// place finds where problems are, for a cluster that has been read and let go.
func (doc *Document) place(index int, problems check.Problems) Diagnostics {
	d, _ := doc.open(index)
	d.place(problems)
	return d.found
}

// pick says of each cluster whether it is to be used.
func (doc *Document) pick(only []string) ([]bool, error) {
	if len(only) > 0 && doc.members == nil {
		return nil, fmt.Errorf("--only picks from a fleet, but %s has no key %s", doc.parsed.file, fleetKey)
	}
	picked, folders := slices.Repeat([]bool{len(only) == 0}, doc.Size()), doc.Folders()
	for _, name := range only {
		at := slices.Index(folders, name)
		if at < 0 {
			nearest, _ := check.Nearest(name, folders)
			return nil, fmt.Errorf("%s has no cluster %q; the nearest is %s", doc.parsed.file, name, nearest)
		}
		picked[at] = true
	}
	return picked, nil
}
