package cli

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// clusterSummary says what generate wrote for one cluster, and what the user still has to do.
func clusterSummary(plan outdir.Plan, cluster *config.Cluster) string {
	var out strings.Builder
	detail := fmt.Sprintf(": Karpenter %s on %s in %s", cluster.Release, cluster.ClusterName, cluster.Region)
	if cluster.Kind == cloud.Module {
		detail = ""
	}
	for _, path := range plan.Unchanged {
		fmt.Fprintf(&out, "%s is up to date%s.\n", path, ifTerraform(path, detail))
	}
	listChanges(&out, plan, detail)
	return out.String() + leftToDo(cluster.Steps(plan.Dir))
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

// listChanges writes a line for each changed file. It adds detail to the line of each Terraform file that was written.
func listChanges(out *strings.Builder, plan outdir.Plan, detail string) {
	for _, change := range plan.Changes {
		switch {
		case change.Content != nil:
			fmt.Fprintf(out, "Wrote %s%s.\n", change.Path, ifTerraform(change.Path, detail))
		case strings.HasSuffix(change.Path, ".yaml"):
			fmt.Fprintf(out, "Removed %s, which is no longer needed.\n", change.Path)
		default:
			fmt.Fprintf(out, "Removed %s, which the new output replaces.\n", change.Path)
		}
	}
}

// ifTerraform returns text if path is a Terraform file, and "" for any other file, such as a chart's.
func ifTerraform(path, text string) string {
	if !outdir.IsTerraform(path) {
		return ""
	}
	return text
}
