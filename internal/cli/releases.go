package cli

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/outdir"
)

const releaseType = "helm_release"

// droppedReleases warns of the Helm releases that a folder has and a plan takes away. The
// next apply then drains nodes, which is a lot to follow from deleting a line.
func droppedReleases(cluster *config.Cluster, plan outdir.Plan) string {
	var dropped []string
	for _, change := range plan.Changes {
		if !change.Replaces || !outdir.IsTerraform(change.Path) {
			continue
		}
		if old, _ := os.ReadFile(change.Path); bytes.Contains(old, []byte(releaseType)) {
			kept := cluster.Stack().Has
			dropped = append(dropped, slices.DeleteFunc(declared(change.Path, old), func(address string) bool {
				return !strings.HasPrefix(address, releaseType+".") || kept(address)
			})...)
		}
	}
	if len(dropped) == 0 {
		return ""
	}
	effect := "The next apply uninstalls what is still in the state, which drains the nodes"
	if cluster.Kind == config.Root && cluster.Parts.Install == nil {
		effect = "The Helm provider's settings go too, so the next apply may drain the nodes or leave them running unmanaged; " +
			"to uninstall in order, first apply with install.enabled: false"
	}
	return fmt.Sprintf("this takes %s out of %s. %s. To delete nothing, first run: terraform state rm %s",
		strings.Join(dropped, ", "), plan.Dir, effect, strings.Join(dropped, " "))
}
