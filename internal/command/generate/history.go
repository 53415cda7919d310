package generate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/terraform/outdir"
)

// history compares the folder with what the plan makes of it. Call it before the plan is applied.
func (p folderPlan) history() cloud.History {
	if p.OldHeader != p.header && !slices.ContainsFunc(p.Unchanged, outdir.IsTerraform) {
		return cloud.History{}
	}
	// People generate several times before the first apply, and need all of the advice until then. terraform init
	// writes the lock file, in every folder but a module's.
	_, err := os.Stat(filepath.Join(p.Dir, ".terraform.lock.hcl"))
	if err != nil && p.header.Kind != string(cloud.Module) {
		return cloud.History{}
	}
	var before, after strings.Builder
	for _, change := range p.Changes {
		old, _ := os.ReadFile(change.Path) // a file that cannot be read counts as new
		before.Write(old)
		after.Write(change.Content)
	}
	return cloud.History{Regenerated: true, Old: before.String(), New: after.String()}
}
