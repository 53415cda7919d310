// Package generate does the work of genhcl generate and genhcl validate: it renders the Terraform for each cluster of
// a config, and compares the result with the output folder.
//
// Start with [Write]. [Check] finds the same changes, but only prints them as a diff. [OneFile] and [Validate] only
// render. [Stack] does the same work for a stack that a Go program built.
package generate

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/command"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
	"github.com/genhcl/genhcl/internal/warning"
)

// Result is what [Write] did.
type Result struct {
	// Plans has the changes to each selected cluster's folder.
	Plans []outdir.Plan
	// Cluster is set only if a single cluster was selected. A fleet's clusters are not kept, to save memory.
	Cluster *config.Cluster
	// History is what changes in the folder of Cluster.
	History cloud.History
}

// Write brings the folder c.Options.Out up to date with the config. format is json, hcl, or empty for the config's own
// choice. If any cluster has an error, no file changes.
func Write(c command.Config, format string) (Result, error) {
	return write(c, func() (Result, error) { return Plan(c, format) })
}

// write locks the folder c.Options.Out, and makes the changes that plan returns.
func write(c command.Config, plan func() (Result, error)) (Result, error) {
	unlock, err := outdir.Lock(c.Options.Out)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	result, err := plan()
	if err != nil {
		return Result{}, err
	}
	step, finish := c.StartProgress("Writing", len(result.Plans))
	defer finish()
	return result, outdir.Apply(result.Plans, step)
}

// Check writes a unified diff to out, showing the changes that [Write] would make. It returns the number of files that
// are out of date. It changes nothing on the disk.
func Check(c command.Config, format string, out io.Writer) (outOfDate int, err error) {
	result, err := Plan(c, format)
	if err != nil {
		return 0, err
	}
	for _, plan := range result.Plans {
		for _, change := range plan.Changes {
			if err := printDiff(out, change); err != nil {
				return 0, err
			}
		}
		outOfDate += len(plan.Changes)
	}
	return outOfDate, nil
}

func printDiff(out io.Writer, change outdir.Change) (err error) {
	const noFile = "/dev/null"
	oldName, newName := noFile, noFile
	var old []byte
	if change.Exists {
		oldName = change.Path
		if old, err = os.ReadFile(change.Path); err != nil {
			return err
		}
	}
	if change.Content != nil {
		newName = change.Path
	}
	_, err = out.Write(diff.Diff(oldName, old, newName, change.Content))
	return err
}

// Plan returns the changes that [Write] would make, and reports the warnings. It writes nothing.
func Plan(c command.Config, format string) (result Result, err error) {
	plans, err := command.Load(c, func(cluster *config.Cluster) (folderPlan, error) {
		if c.SelectsOneCluster() {
			result.Cluster = cluster
		}
		return planCluster(cluster, filepath.Join(c.Options.Out, cluster.Folder), format)
	})
	if err != nil {
		return Result{}, err
	}
	for _, plan := range plans {
		result.Plans = append(result.Plans, plan.Plan)
	}
	if result.Cluster != nil {
		result.History = plans[0].history()
	}
	var warnings config.Diagnostics
	for _, folder := range outdir.Abandoned(c.Options.Out, c.Document.Folders()) {
		message := abandonedWarning(folder, plans, c.Name)
		warnings = append(warnings, c.Document.Warning(warning.AbandonedFolder, message)...)
	}
	return result, c.Report(warnings)
}

// planCluster renders a cluster's files, and compares them with the files in dir.
func planCluster(cluster *config.Cluster, dir, format string) (plan folderPlan, err error) {
	if plan, err = outputOf(cluster, format).plan(dir); err != nil {
		return plan, err
	}
	// The previous run wrote a module or a fragment, and this run defaults to a root module. The user has probably
	// forgotten to pass --kind again.
	if old := plan.OldHeader.Kind; old != "" && old != plan.header.Kind && cluster.KindIsDefault {
		cluster.Warnf(warning.KindChanged, "%s contained a %s, but this run generates a root module, "+
			"because no kind is set. To keep the %[2]s, set terraform.kind: %[2]s and run genhcl again", dir, old)
	}
	return plan, nil
}

// abandonedWarning returns the warning for a folder that has generated Terraform but that the config does not write
// to. The advice depends on whether one of the plans writes the same cluster to another folder.
func abandonedWarning(folder outdir.Folder, plans []folderPlan, configName string) string {
	moved := slices.IndexFunc(plans, func(plan folderPlan) bool { return plan.header.Cluster == folder.Cluster })
	if moved >= 0 && folder.Cluster != "" {
		return fmt.Sprintf("%s has Terraform for %s, which this run generates in %s; the old folder is not changed. "+
			"If both are the same cluster, destroy nothing: move the state to the new folder, "+
			"or give the new folder the old backend key. Then delete the old Terraform",
			folder.Dir, folder.Cluster, plans[moved].Dir)
	}
	return fmt.Sprintf("%s has Terraform for a cluster that is not in %s; the folder is not changed. "+
		"Run terraform destroy there before you delete it. "+
		"If the cluster has only moved to another folder, move its state instead", folder.Dir, configName)
}
