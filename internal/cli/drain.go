package cli

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/internal/outdir"
)

const releaseType = "helm_release"

// helmRelease is what a generated file says of a Helm release. The description lists its objects.
type helmRelease struct{ namespace, description string }

var releaseFields = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "namespace"}, {Name: "description"}}}

// noteReleases adds those in a file, by address.
func noteReleases(releases map[string]helmRelease, path string, content []byte) {
	if !outdir.IsTerraform(path) || !bytes.Contains(content, []byte(releaseType)) {
		return
	}
	for _, block := range blocksIn(path, content) {
		if block.Type != "resource" || block.Labels[0] != releaseType {
			continue
		}
		body, _, _ := block.Body.PartialContent(releaseFields)
		text := func(name string) string {
			if attribute := body.Attributes[name]; attribute != nil {
				if value, problems := attribute.Expr.Value(nil); !problems.HasErrors() && value.Type() == cty.String {
					return value.AsString()
				}
			}
			return ""
		}
		releases[strings.Join(block.Labels, ".")] = helmRelease{text("namespace"), text("description")}
	}
}

// drainWarning says what a plan takes away that holds nodes. The next apply then drains
// them, which is a lot to follow from changing a line.
func drainWarning(cluster *config.Cluster, plan outdir.Plan) string {
	before, after := map[string]helmRelease{}, map[string]helmRelease{}
	for _, change := range plan.Changes {
		if change.Replaces {
			old, _ := os.ReadFile(change.Path)
			noteReleases(before, change.Path, old)
		}
	}
	if len(before) == 0 {
		return ""
	}
	for _, change := range plan.Changes {
		noteReleases(after, change.Path, change.Content)
	}

	var dropped, pools []string
	for _, address := range slices.Sorted(maps.Keys(before)) {
		old := before[address]
		switch now, kept := after[address]; {
		case !kept:
			dropped = append(dropped, address)
		case now.namespace != old.namespace:
			return fmt.Sprintf("this moves the releases in %s from the namespace %s to %s. If they were applied, the next apply replaces them, which drains the nodes",
				plan.Dir, old.namespace, now.namespace)
		default:
			pools = append(pools, slices.DeleteFunc(strings.Fields(old.description), func(object string) bool {
				isPool := strings.HasPrefix(object, "NodePool/") || strings.HasPrefix(object, "Provisioner/")
				return !isPool || slices.Contains(strings.Fields(now.description), object)
			})...)
		}
	}
	taken := fmt.Sprintf("this takes %s out of %s. ", strings.Join(slices.Concat(dropped, pools), ", "), plan.Dir)
	keep := ". To delete nothing, first run: terraform state rm " + strings.Join(dropped, " ")
	switch {
	case len(dropped)+len(pools) == 0:
		return ""
	case len(dropped) == 0:
		return taken + "The next apply drains the nodes"
	case cluster.Kind == cloud.Root && cluster.Install == nil:
		return taken + "The Helm provider's settings go too, so the next apply may drain the nodes or leave them running unmanaged; " +
			"to uninstall in order, first apply with install.enabled: false" + keep
	}
	return taken + "The next apply uninstalls what is still in the state, which drains the nodes" + keep
}
