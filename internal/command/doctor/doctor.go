// Package doctor does the work of genhcl doctor: it compares a live AWS account and cluster with a config, and says how
// to fix each difference. It only reads.
//
// checks.go lists every check: start there. A check is a method of [exam]. It returns a sentence that says what is
// right, or an error: a [finding] if something is wrong, and any other error if the check could not tell. All checks
// run at the same time, and share their reads (reads.go).
package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
)

// Options says how to reach AWS and Kubernetes, and which checks to leave out.
type Options struct {
	Inputs command.Inputs
	// Profile, Kubeconfig and Context may be empty.
	Profile, Kubeconfig, Context string
	// Timeout limits each read, with its retries and pages.
	Timeout time.Duration
	// Skip has names from [Names].
	Skip []string
}

// clustersAtOnce is how many clusters of a fleet are checked at the same time.
const clustersAtOnce = 4

// Run checks each selected cluster of a config. The error is about the config: what is wrong in AWS or Kubernetes, or
// could not be read there, is in the report.
func Run(ctx context.Context, c command.Config, options Options) (Report, error) {
	if (options.Inputs.Cluster != "" || options.Inputs.Name != "") && !c.SelectsOneCluster() {
		return Report{}, fmt.Errorf("--cluster and --name are for one cluster, and %s has %d; "+
			"pick one with --only NAME", c.Name, c.Document.Size())
	}
	exams, err := command.Load(c, func(cluster *config.Cluster) (*exam, error) {
		return newExam(ctx, cluster, options)
	})
	if err != nil {
		return Report{}, err
	}
	return Report{slices.Concat(inParallel(exams, clustersAtOnce, (*exam).run)...)}, nil
}

// run makes every check of one cluster.
func (e *exam) run() []Result {
	selected := slices.DeleteFunc(slices.Clone(checks), func(c check) bool {
		return slices.Contains(e.options.Skip, c.name)
	})
	if _, err := e.cluster(); isFinding(err) || e.unlocated() != nil {
		// The config's cluster is not found, so every other check would look in the wrong place.
		selected = checks[:1]
	}
	return slices.Concat(inParallel(selected, len(selected), func(c check) []Result {
		results := c.run(e)
		for i := range results {
			results[i].Cluster, results[i].Name = e.folder, c.name
		}
		return results
	})...)
}
