package cli

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// kindWarnings notices a run without the --kind that the folder was last written with.
func kindWarnings(cluster *config.Cluster, plan outdir.Plan) []string {
	old := plan.Replaced.Kind
	if old == "" || old == plan.Header.Kind || !cluster.KindIsDefault {
		return nil
	}
	return []string{fmt.Sprintf("%s held a %s, and now gets a root, since no kind is given. "+
		"If that is a slip, set terraform.kind: %[2]s and run genhcl again", plan.Dir, old)}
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
