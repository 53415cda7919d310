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
	// Dir is the config's folder, where its relative paths start. Out is the folder that the Terraform, or a fleet's
	// folders, will be written to. Both default to the current folder.
	Dir, Out string
	// Progress, if set, is called once for each finished cluster, from several goroutines.
	Progress func()
}

// batchSize is how many clusters are loaded in parallel before Load checks whether there are too many errors to go on.
const batchSize = 256

// Load validates and builds every cluster in parallel, and calls use with each selected cluster. It returns the results
// of use in the order of the file, and the warnings. The clusters are not kept, so a large fleet takes little memory.
//
// If the config is invalid, the error is a [Diagnostics] with all the problems. By then use may have been called for
// some clusters, so it must have no side effects.
func Load[T any](doc *Document, options Options, use func(*Cluster) (T, error)) ([]T, Diagnostics, error) {
	selected, err := doc.selectClusters(options.Only)
	if err != nil {
		return nil, nil, err
	}
	doc = new(*doc)
	doc.files = &files{dir: options.Dir, out: options.Out}
	var (
		results   = make([]T, len(selected))
		useErrors = make([]error, len(selected))
		outcomes  = make([]outcome, min(batchSize, len(selected)))
		errs      = fleetReport{report: report{doc.parsed.file, slices.Clone(doc.parsed.diagnostics)}}
		warnings  = fleetReport{report: report{file: doc.parsed.file}}
		owners    = newRegistry()
	)
	for start := 0; start < len(selected) && !errs.shouldStop(); start += batchSize {
		count, validSoFar := min(batchSize, len(selected)-start), len(errs.diagnostics) == 0
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i := range count {
			group.Go(func() error {
				var cluster *Cluster
				cluster, outcomes[i] = doc.loadCluster(start+i, options.Kind)
				if cluster != nil && validSoFar && selected[start+i] {
					results[start+i], useErrors[start+i] = use(cluster)
				}
				if options.Progress != nil {
					options.Progress()
				}
				return nil
			})
		}
		_ = group.Wait() // Each cluster's errors are in outcomes and failures.
		for i, o := range outcomes[:count] {
			if err := useErrors[start+i]; err != nil && o.folder != "" {
				useErrors[start+i] = fmt.Errorf("%s.%s: %w", fleetKey, o.folder, err)
			}
			errs.add(o.folder, o.errors)
			if selected[start+i] {
				warnings.add(o.folder, o.warnings)
			}
			if conflicts := owners.add(o.folder, o.claims); len(conflicts) > 0 {
				// The positions of the cluster's keys were not kept, so it is decoded again.
				d := doc.decodeCluster(start + i)
				d.addProblems(conflicts)
				errs.add(o.folder, d.diagnostics)
			}
		}
	}
	if len(errs.diagnostics) > 0 {
		return nil, nil, errs.sorted()
	}
	useErrors = slices.DeleteFunc(useErrors, func(err error) bool { return err == nil })
	if len(useErrors) > 0 {
		return nil, nil, errors.Join(useErrors[:min(len(useErrors), maxDiagnostics)]...)
	}
	kept := results[:0]
	for i, result := range results {
		if selected[i] {
			kept = append(kept, result)
		}
	}
	return kept, warnings.sorted(), nil
}

// outcome is what Load keeps of each cluster, in order to validate the fleet as a whole.
type outcome struct {
	folder           string
	errors, warnings Diagnostics
	claims           cloud.Claims
}

// loadCluster decodes and builds the cluster at index. The cluster is nil if the outcome has errors.
func (doc *Document) loadCluster(index int, kindFlag cloud.Kind) (*Cluster, outcome) {
	d := doc.decodeCluster(index)
	cluster := d.build(kindFlag)
	if cluster == nil {
		return nil, outcome{folder: d.folder, errors: d.diagnostics}
	}
	o := outcome{folder: d.folder, warnings: d.diagnostics}
	if len(doc.members) > 1 {
		o.claims = cluster.allClaims()
	}
	return cluster, o
}

// selectClusters returns, for each cluster, whether only names it. An empty only selects every cluster.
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
