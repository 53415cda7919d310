// Package config reads a YAML or JSON config file, for one cluster or a fleet, and returns each cluster validated and
// built. Every error and warning has the line and column of its cause.
//
// Start with [Parse], which turns bytes into a tree of nodes, and then [Load]. For each cluster, Load merges the shared
// keys with the cluster's own (merge.go), decodes them into the cloud's structs (decode.go), and builds the resources
// (cluster.go). The keys of a config are the fields of [cloud.File].
package config

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
)

// Options contains the settings that come from the command line, not from the config.
type Options struct {
	// Kind overrides terraform.kind.
	Kind cloud.Kind
	// Only selects clusters of a fleet by name. The other clusters are still validated, but are left out of the
	// results.
	Only []string
	// Dir is the config's folder, where its relative paths start. Out is the output folder. Both default to the current
	// folder.
	Dir, Out string
	// Progress, if set, is called once for each finished cluster, from several goroutines.
	Progress func()
}

// batchSize is how many clusters are loaded in parallel before Load checks whether there are too many errors to go on.
const batchSize = 256

// Load validates and builds every cluster in parallel, and passes each selected cluster to the callback use. It returns
// the callback's results in the order of the file, and the warnings that the config does not allow. The clusters are
// not kept, so a large fleet takes little memory.
//
// If the config is invalid, the error is a [Diagnostics] with all the problems, and the warnings are those of the valid
// clusters. The callback may already have run for some clusters, so it must have no side effects. If only the callback
// fails, the error joins a [UseError] for each cluster.
func Load[T any](doc *Document, options Options, use func(*Cluster) (T, error)) ([]T, Diagnostics, error) {
	selected, err := doc.selectClusters(options.Only)
	if err != nil {
		return nil, nil, err
	}
	var (
		results        = make([]T, 0, len(selected))
		useErrors      []error
		outputWarnings Diagnostics
		files          = &files{dir: options.Dir, out: options.Out}
		errs           = newFleetReport(doc.parsed.file, doc.parsed.diagnostics)
		warnings       = newFleetReport(doc.parsed.file, nil)
		owners         = newRegistry()
	)
	for start := 0; start < len(selected) && !errs.shouldStop(); start += batchSize {
		outcomes, validSoFar := make([]outcome[T], min(batchSize, len(selected)-start)), len(errs.diagnostics) == 0
		// One goroutine for each core is faster than one for each cluster, whose stack would have to grow again.
		var workers sync.WaitGroup
		var next atomic.Int64
		for range min(len(outcomes), runtime.GOMAXPROCS(0)) {
			workers.Go(func() {
				for i := int(next.Add(1)) - 1; i < len(outcomes); i = int(next.Add(1)) - 1 {
					o, d := &outcomes[i], doc.decodeCluster(start+i, files)
					cluster := d.build(options.Kind)
					o.folder, o.diagnostics, o.valid = d.folder, d.diagnostics, cluster != nil
					if o.valid && len(selected) > 1 {
						o.claims = cluster.allClaims()
					}
					if o.valid && validSoFar && selected[start+i] {
						o.result, o.useError = use(cluster)
						o.diagnostics, o.outputWarnings = d.diagnostics, cluster.outputWarnings
					}
					if options.Progress != nil {
						options.Progress()
					}
				}
			})
		}
		workers.Wait()
		for i, o := range outcomes {
			if o.useError != nil && len(useErrors) < maxDiagnostics {
				useErrors = append(useErrors, UseError{o.folder, o.useError})
			}
			if !o.valid {
				errs.addCluster(o.folder, o.diagnostics)
			} else if selected[start+i] {
				results = append(results, o.result)
				warnings.addCluster(o.folder, o.diagnostics)
				outputWarnings = append(outputWarnings, o.outputWarnings...)
			}
			if conflicts := owners.add(o.folder, o.claims); len(conflicts) > 0 {
				// The positions of the cluster's keys were not kept, so it is decoded again.
				d := doc.decodeCluster(start+i, files)
				d.addProblems(conflicts)
				errs.addCluster(o.folder, d.diagnostics)
			}
		}
	}
	allWarnings := append(warnings.sorted(), outputWarnings...)
	if len(errs.diagnostics) > 0 {
		return nil, allWarnings, errs.sorted()
	}
	if len(useErrors) > 0 {
		return nil, allWarnings, errors.Join(useErrors...)
	}
	return results, allWarnings, nil
}

// Reuse is like [Load] for clusters that were kept from an earlier Load. The warnings are only those that the callback
// adds with [Cluster.Warnf].
func Reuse[T any](clusters []*Cluster, use func(*Cluster) (T, error)) ([]T, Diagnostics, error) {
	results, errs := make([]T, len(clusters)), make([]error, len(clusters))
	warnings := make([]Diagnostics, len(clusters))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, kept := range clusters {
		workers.Go(func() (err error) {
			cluster := *kept // a copy, so that each use has its own warnings
			cluster.outputWarnings = nil
			if results[i], err = use(&cluster); err != nil {
				errs[i] = UseError{cluster.Folder, err}
			}
			warnings[i] = cluster.outputWarnings
			return nil
		})
	}
	_ = workers.Wait() // The errors are kept in errs instead, in the order of the file.
	return results, slices.Concat(warnings...), errors.Join(errs...)
}

// outcome is what Load keeps of a cluster until the end of its batch.
type outcome[T any] struct {
	folder         string
	valid          bool
	diagnostics    Diagnostics // warnings if the cluster is valid, and otherwise errors
	claims         cloud.Claims
	result         T
	useError       error
	outputWarnings Diagnostics
}

// UseError is an error that the callback of [Load] returned for a cluster.
type UseError struct {
	// Folder is the cluster's name in a fleet. It is empty if the config is not a fleet.
	Folder string
	Err    error
}

func (e UseError) Error() string {
	if e.Folder == "" {
		return e.Err.Error()
	}
	return fmt.Sprintf("%s.%s: %v", fleetKey, e.Folder, e.Err)
}

func (e UseError) Unwrap() error { return e.Err }

// selectClusters reports, for each cluster, whether its name is in the list from --only. An empty list selects every
// cluster.
func (doc *Document) selectClusters(only []string) ([]bool, error) {
	if len(only) > 0 && doc.members == nil {
		return nil, fmt.Errorf("--only picks from a fleet, but %s has no key %s", doc.parsed.file, fleetKey)
	}
	selected, folders := slices.Repeat([]bool{len(only) == 0}, doc.Size()), doc.Folders()
	for _, name := range only {
		at := slices.Index(folders, name)
		if at < 0 {
			nearest, _ := check.Nearest(name, folders)
			return nil, fmt.Errorf("%s has no cluster %q; the nearest is %s", doc.parsed.file, name, nearest)
		}
		selected[at] = true
	}
	return selected, nil
}
