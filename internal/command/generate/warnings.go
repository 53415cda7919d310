package generate

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// warnIfKindChanged warns if a module or a fragment is about to become a root only because no kind is set. The user
// has probably forgotten the --kind flag of the previous run.
func (p *clusterPlan) warnIfKindChanged(cluster *config.Cluster) {
	if old := p.OldHeader.Kind; old != "" && old != p.header.Kind && cluster.KindIsDefault {
		p.warnings = append(p.warnings, fmt.Sprintf("%s contained a %s, but this run generates a root module, "+
			"because no kind is set. To keep the %[2]s, set terraform.kind: %[2]s and run genhcl again", p.Dir, old))
	}
}

// abandonedWarning returns the warning for a folder that has generated Terraform but that the config does not write
// to. The advice depends on whether one of the plans writes the same cluster to another folder.
func abandonedWarning(folder outdir.Folder, plans []clusterPlan, configName string) string {
	moved := slices.IndexFunc(plans, func(plan clusterPlan) bool { return plan.header.Cluster == folder.Cluster })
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
