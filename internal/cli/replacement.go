package cli

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/compat"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/outdir"
	"github.com/genhcl/genhcl/release"
)

// replacementWarnings says what an apply of the new files would do to what the old ones made,
// where that is more than the change to the config suggests.
func replacementWarnings(cluster *config.Cluster, plan outdir.Plan) (warnings []string) {
	old, now := plan.Replaced, plan.Header
	add := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if old.Subject != "" && now.Subject != "" && old.Subject != now.Subject {
		add("%s was for %s, and is now for %s (the key name, or else the cluster's). If it was applied, the next apply destroys the old resources: "+
			"to keep both, restore the file, and choose another folder or terraform.prefix", plan.Dir, old.Subject, now.Subject)
	}
	if old.Kind != "" && old.Kind != now.Kind && cluster.KindIsDefault {
		add("%s held a %s, and now gets a root, since no kind is given. If that is a slip, set terraform.kind: %[2]s and run genhcl again", plan.Dir, old.Kind)
	}
	if skipped := skippedUpgrade(cluster, old.Release); skipped != "" {
		add("%s was for Karpenter %s. If that runs, %s (docs/upgrading.md)", plan.Dir, old.Release, skipped)
	}
	if old.Prefix != "" && old.Prefix != now.Prefix {
		add("this changes terraform.prefix in %s from %s to %s, and with it every address. If it was applied, the next apply destroys every resource and "+
			"drains the nodes: restore the prefix, or add a moved block for each resource", plan.Dir, old.Prefix, now.Prefix)
	} else if drain := drainWarning(cluster, plan); drain != "" {
		add("%s", drain)
	}
	return warnings
}

// skippedUpgrade says what is wrong with going from an earlier run's release to the config's, or is empty.
func skippedUpgrade(cluster *config.Cluster, earlier string) string {
	_, parts, onAWS := cluster.OnAWS()
	if !onAWS || earlier == "" {
		return ""
	}
	from, err := release.Parse(earlier)
	if err != nil || from.Minor() == cluster.Release.Minor() || from.Minor() == parts.Scope.UpgradeFrom.Minor() {
		return ""
	}
	if stops := compat.Stops(from, cluster.Release); len(stops) > 0 {
		return fmt.Sprintf("it cannot go straight to %s: set karpenter.version to %s first, with upgradeFrom: %s", cluster.Release, stops[0].Version, from)
	}
	return "set karpenter.upgradeFrom: " + earlier + " for this apply, so that it keeps its permissions until its pods are gone"
}

// abandonedWarning is about a folder with Terraform of ours that the config no longer writes to.
func abandonedWarning(folder outdir.Folder, plans []outdir.Plan, config string) string {
	if at := slices.IndexFunc(plans, func(plan outdir.Plan) bool { return plan.Header.Subject == folder.Subject }); at >= 0 && folder.Subject != "" {
		return fmt.Sprintf("%s is for %s, as %s now is, and is left as it is. If both are one cluster, destroy nothing: move the state to the new folder, "+
			"or give that the old backend key, and then delete the old Terraform", folder.Dir, folder.Subject, plans[at].Dir)
	}
	return fmt.Sprintf("%s holds a cluster that is not in %s, and is left as it is. Destroy what was applied from it before you delete it; "+
		"if the cluster has only moved to another folder, move its state instead", folder.Dir, config)
}
