// Package command has what the commands share: [Load] and [LoadOne] run a function on the clusters of a [Config].
//
// The work of each command is in a package below this one: generate (which also has validate), manifests, scaffold
// (for init), adopt, audit, doctor, diff and awsauth. Flags, exit codes and printing are in package cli.
package command

import (
	"fmt"

	"github.com/genhcl/genhcl/internal/config"
)

// DefaultOut is the output folder if the user names none.
const DefaultOut = "terraform"

// Config is a parsed config file, the options for loading it, and the functions that report to the user.
type Config struct {
	// Name is the file's name in messages.
	Name     string
	Document *config.Document
	Options  config.Options
	// Loaded, if it is not nil, has the clusters of an earlier [Load], which a Go program may have adjusted since. Load
	// then uses them instead of building new ones.
	Loaded []*config.Cluster
	// Strict makes every warning an error.
	Strict bool
	// Warn shows a warning. Commands call [Config.Report] or [config.Cluster.Warnf] instead.
	Warn func(config.Diagnostic)
	// StartProgress shows the progress of an action on total clusters. The caller calls step after each cluster, from
	// any goroutine, and finish at the end.
	StartProgress func(action string, total int) (step, finish func())
}

// SelectsOneCluster reports whether the config has only one cluster, or --only names exactly one.
func (c Config) SelectsOneCluster() bool { return c.Document.Size() == 1 || len(c.Options.Only) == 1 }

// Load validates the config, reports its warnings, and calls the callback use for each selected cluster. It returns the
// callback's results. The callback runs in parallel, and possibly before another cluster turns out to be invalid, so it
// must not write anything.
func Load[T any](c Config, use func(*config.Cluster) (T, error)) ([]T, error) {
	if c.Loaded != nil {
		results, warnings, err := config.Reuse(c.Loaded, use)
		if err != nil {
			return nil, err
		}
		return results, c.Report(warnings)
	}
	step, finish := c.StartProgress("Checking", c.Document.Size())
	c.Options.Progress = step
	results, warnings, err := config.Load(c.Document, c.Options, use)
	finish()
	if err != nil {
		return nil, err
	}
	return results, c.Report(warnings)
}

// Report shows warnings. With --strict it returns them as an error instead, so call it before anything is written.
func (c Config) Report(warnings config.Diagnostics) error {
	if c.Strict && len(warnings) > 0 {
		return fmt.Errorf("%w\ngenhcl: --strict makes every warning an error; "+
			"fix each one, or list its code under the key allow in %s", warnings, c.Name)
	}
	for _, warning := range warnings {
		c.Warn(warning)
	}
	return nil
}

// LoadOne is [Load] for a command that works on a single cluster. If more are selected, it returns an error that
// starts with commandName.
func LoadOne[T any](c Config, commandName string, use func(*config.Cluster) (T, error)) (result T, err error) {
	if !c.SelectsOneCluster() {
		return result, fmt.Errorf("%s takes one cluster, and %s has %d; pick one with --only NAME",
			commandName, c.Name, c.Document.Size())
	}
	results, err := Load(c, use)
	if err != nil {
		return result, err
	}
	return results[0], nil
}
