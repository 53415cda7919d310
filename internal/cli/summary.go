package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// clusterSummary says what generate wrote for one cluster, and what the user still has to do.
func clusterSummary(plan outdir.Plan, cluster *config.Cluster, history cloud.History) string {
	var out strings.Builder
	detail := fmt.Sprintf(": Karpenter %s on %s in %s", cluster.Release, cluster.ClusterName, cluster.Region)
	if cluster.Kind == cloud.Module {
		detail = ""
	}
	for _, path := range plan.Unchanged {
		// Beside a changed pool, "karpenter.tf is up to date" would suggest that there is nothing to apply.
		if len(plan.Changes) == 0 && subfolder(plan, path) == "" {
			fmt.Fprintf(&out, "%s is up to date%s.\n", path, ifTerraform(path, detail))
		}
	}
	listChanges(&out, plan, detail)
	return out.String() + leftToDo(cluster.Steps(plan.Dir, history))
}

// fleetSummary says what generate wrote for several clusters.
func fleetSummary(plans []outdir.Plan, dir string) string {
	var out strings.Builder
	changed := 0
	for _, plan := range plans {
		listChanges(&out, plan, "")
		changed += min(1, len(plan.Changes))
	}
	fmt.Fprintf(&out, "%s in %s: %d written, %d up to date.\n",
		countOf(len(plans), "cluster"), dir, changed, len(plans)-changed)
	if changed > 0 {
		out.WriteString("\nApply each folder separately. To list the steps for one cluster, run genhcl --only NAME.\n")
	}
	return out.String()
}

// listChanges writes a line for each changed file, or for each subfolder in which several files were written. It adds
// detail to the line of each Terraform file that was written.
func listChanges(out *strings.Builder, plan outdir.Plan, detail string) {
	written := map[string]int{}
	for _, change := range plan.Changes {
		if change.Content != nil {
			written[subfolder(plan, change.Path)]++
		}
	}
	listed := map[string]bool{}
	for _, change := range plan.Changes {
		folder := subfolder(plan, change.Path)
		switch {
		case change.Content == nil && helm.IsPoolFile(change.Path):
			fmt.Fprintf(out, "Removed %s. Unless install.pools is skip,\n"+
				"the next apply deletes this pool, and drains its nodes.\n", change.Path)
		case change.Content == nil && folder != "":
			fmt.Fprintf(out, "Removed %s, which is no longer needed.\n", change.Path)
		case change.Content == nil:
			fmt.Fprintf(out, "Removed %s, which the new output replaces.\n", change.Path)
		case folder == "" || written[folder] == 1:
			fmt.Fprintf(out, "Wrote %s%s.\n", change.Path, ifTerraform(change.Path, detail))
		case !listed[folder]:
			fmt.Fprintf(out, "Wrote %d files in %s.\n", written[folder], folder)
			listed[folder] = true
		}
	}
}

// subfolder returns the folder directly under the plan's folder that contains path, or "" if path is in no subfolder.
func subfolder(plan outdir.Plan, path string) string {
	relative, _ := filepath.Rel(plan.Dir, path) // every path of a plan is under its folder
	if top, _, nested := strings.Cut(relative, string(filepath.Separator)); nested {
		return filepath.Join(plan.Dir, top)
	}
	return ""
}

// ifTerraform returns text if path is a Terraform file, and "" for any other file, such as a chart's.
func ifTerraform(path, text string) string {
	if !outdir.IsTerraform(path) {
		return ""
	}
	return text
}
