package cli

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// summary says what generate wrote for one cluster, and what the user still has to do.
func summary(plan outdir.Plan, cluster *config.Cluster) string {
	var out strings.Builder
	subject := fmt.Sprintf(": Karpenter %s on %s in %s", cluster.Release, cluster.ClusterName, cluster.Region)
	if cluster.Kind == cloud.Module {
		subject = ""
	}
	for _, path := range plan.Unchanged {
		fmt.Fprintf(&out, "%s is up to date%s.\n", path, about(path, subject))
	}
	listChanges(&out, plan, subject)
	return out.String() + leftToDo(cluster.Steps(plan.Dir))
}

func leftToDo(steps []string) string {
	return listed("Left to do", steps, func(i int) string { return fmt.Sprint(i+1, ". ") })
}

func bulleted(heading string, items []string) string {
	return listed(heading, items, func(int) string { return "- " })
}

// listed returns nothing for no items. An item may have several lines.
func listed(heading string, items []string, mark func(index int) string) string {
	if len(items) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s:\n", heading)
	for i, item := range items {
		fmt.Fprintf(&out, "  %s%s\n", mark(i), strings.ReplaceAll(item, "\n", "\n  "+strings.Repeat(" ", len(mark(i)))))
	}
	return out.String()
}

// about leaves the subject off the files of the chart.
func about(path, subject string) string {
	if !outdir.IsTerraform(path) {
		return ""
	}
	return subject
}

func listChanges(out *strings.Builder, plan outdir.Plan, subject string) {
	for _, change := range plan.Changes {
		switch {
		case change.Content != nil:
			fmt.Fprintf(out, "Wrote %s%s.\n", change.Path, about(change.Path, subject))
		case strings.HasSuffix(change.Path, ".yaml"):
			fmt.Fprintf(out, "Removed %s, which is no longer needed.\n", change.Path)
		default:
			fmt.Fprintf(out, "Removed %s, which it replaces.\n", change.Path)
		}
	}
}

// fleetSummary is [summary] for several clusters.
func fleetSummary(plans []outdir.Plan, dir string) string {
	var out strings.Builder
	changed := 0
	for _, plan := range plans {
		listChanges(&out, plan, "")
		changed += min(1, len(plan.Changes))
	}
	fmt.Fprintf(&out, "%s in %s: %d written, %d up to date.\n", counted(len(plans), "cluster"), dir, changed, len(plans)-changed)
	if changed > 0 {
		out.WriteString("\nEach folder is applied on its own. With --only NAME, genhcl lists what is left to do for one.\n")
	}
	return out.String()
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
