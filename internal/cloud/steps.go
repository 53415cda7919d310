package cloud

import (
	"fmt"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/tf"
)

// Steps lists, in order, what the user still has to do after genhcl has written the cluster's Terraform to dir.
func (c *Cluster) Steps(dir string) []string { return c.steps(c, dir) }

func terraformCommand(dir string) string { return "terraform -chdir=" + shellescape.Quote(dir) }

// outputName returns the full name of a Terraform output, which in a fragment starts with the prefix.
func (c *Cluster) outputName(name string) string {
	if c.Kind == Fragment {
		return c.Prefix + "_" + name
	}
	return name
}

// helmAccessSteps returns what to check so that the Helm provider can reach the cluster. withoutKubeconfig is the step
// for a root module whose config does not set install.kubeconfig.
func (c *Cluster) helmAccessSteps(withoutKubeconfig string) []string {
	switch {
	case !c.installsController():
	case c.Kind != Root:
		return []string{"Check that the root module has a Helm provider, version 3, for this cluster."}
	case !hasKubeconfig(c.installConfig):
		return []string{withoutKubeconfig}
	case c.install.Provider.Cluster.Context.IsZero():
		return []string{"Check that the kubeconfig's current context can sign in to this cluster\n" +
			"(or set install.context to use another)."}
	}
	return nil
}

// applySteps returns the steps that run Terraform in dir. A fragment uses the provider of the user's root module, so
// its first step is checkProvider, a text that asks the user to check that provider.
func (c *Cluster) applySteps(dir, checkProvider string) []string {
	commands := fmt.Sprintf("%s init\n%[1]s apply", terraformCommand(dir))
	switch c.Kind {
	case Module:
		readme := filepath.Join(dir, "README.md")
		return []string{"Call the module from your root module, as " + readme + " shows, and apply that."}
	case Fragment:
		return []string{checkProvider, commands}
	default:
		return []string{commands}
	}
}

const installWithValues = "Install the chart with genhcl manifests --values"

// installSteps returns the steps that install whatever Terraform does not: the chart, the node pools, or both.
// manualInstall is the step for a config with no install section, pool or overlay. minimalInstall is the shortest valid
// install section for this cloud, such as {}.
func (c *Cluster) installSteps(manualInstall, minimalInstall string) []string {
	has := func(key string) bool {
		return slices.ContainsFunc(c.Objects(), func(object tf.Object) bool { return nodes.ConfigKey(object) == key })
	}
	hasPools, objects := has("nodePools"), ""
	if hasPools {
		objects = "pools"
	} else if has("nodeOverlays") {
		objects = "overlays"
	}
	withInstall := "With install: " + minimalInstall + " in the config, apply does "
	switch {
	case !c.installsController() && objects != "":
		return []string{
			installWithValues + ", and then the " + objects + " from\ngenhcl manifests. " + withInstall + "both.",
		}
	case !c.installsController():
		return []string{manualInstall + ".\n" + withInstall + "it."}
	case objects != "" && c.installConfig.Pools == chart.Skip:
		return []string{"Apply the " + objects + " that genhcl manifests prints: install.pools is skip."}
	case !hasPools && c.installConfig.Pools != chart.Skip:
		return []string{"Add a node pool, or no node will launch: nodePools: {default: {}} is enough."}
	}
	return nil
}
