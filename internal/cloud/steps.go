package cloud

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/tf"
)

// Steps lists, in order, what the user still has to do after genhcl has written the cluster's Terraform to dir.
func (c *Cluster) Steps(dir string, history History) []string {
	return append(c.steps(run{Cluster: c, History: history, dir: dir}), c.poolSteps()...)
}

// withList returns a step that has a list beneath it, or no step if the list is empty.
func withList(step string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	for _, item := range items {
		step += "\n- " + strings.ReplaceAll(item, "\n", "\n  ")
	}
	return []string{step}
}

// aroundApply puts the steps that run Terraform between those before and after. A module's publisher applies nothing,
// so for a module the other steps become lists to pass on to its callers.
//
// A fragment uses the provider of the user's root module. checkProvider asks the user to check that provider.
func (r run) aroundApply(before []string, checkProvider string, after []string) []string {
	if r.Kind == Module {
		publish := "Publish the folder. " + filepath.Join(r.dir, "README.md") + " shows how to call the module."
		return slices.Concat([]string{publish},
			withList("Tell the module's callers what to do before they apply:", before),
			withList("Tell the module's callers what to do after they apply:", after))
	}
	if r.Kind == Fragment && r.isNew() {
		before = append(before, checkProvider)
	}
	return slices.Concat(before, []string{fmt.Sprintf("%s init\n%[1]s apply", terraformCommand(r.dir))}, after)
}

func terraformCommand(dir string) string { return "terraform -chdir=" + shellescape.Quote(dir) }

// outputName returns the full name of a Terraform output, which in a fragment starts with the prefix.
func (c *Cluster) outputName(name string) string {
	if c.Kind == Fragment {
		return c.Prefix + "_" + name
	}
	return name
}

// helmRelease is in the output only if Terraform installs Karpenter.
const helmRelease = "helm_release"

// helmAccessSteps returns what to check so that the Helm provider can reach the cluster. withoutKubeconfig is the step
// for a root module whose config does not set install.kubeconfig.
func (r run) helmAccessSteps(withoutKubeconfig string) []string {
	switch {
	case !r.installsController() || !r.isNew(helmRelease, "config_path", "config_context"):
	case r.Kind != Root:
		return []string{"Check that the root module has a Helm provider, version 3, for this cluster."}
	case !hasKubeconfig(r.installConfig):
		return []string{withoutKubeconfig}
	case r.install.Provider.Cluster.Context.IsZero():
		return []string{"Check that the kubeconfig's current context can sign in to this cluster\n" +
			"(or set install.context to use another)."}
	}
	return nil
}

const installWithValues = "Install the chart with genhcl manifests --values"

// has reports whether the config has an object under a key, such as nodePools.
func (c *Cluster) has(key string) bool {
	return slices.ContainsFunc(c.Objects(), func(object tf.Object) bool { return nodes.ConfigKey(object) == key })
}

// userHasChart reports whether the chart was already the user's to install before this run. Karpenter may be running
// by now, so it must not be installed again, and the key install would need take-over.
func (r run) userHasChart() bool {
	return !r.installsController() && r.Regenerated && !r.changed(helmRelease)
}

// installSteps returns the steps that install whatever Terraform does not: the chart, the node pools, or both.
// manualInstall is the step for a config with no install section, pool or overlay. minimalInstall is the shortest valid
// install section for this cloud, such as {}.
func (r run) installSteps(manualInstall, minimalInstall string) []string {
	objects := ""
	if r.has("nodePools") {
		objects = "pools"
	} else if r.has("nodeOverlays") {
		objects = "overlays"
	}
	withInstall := "With install: " + minimalInstall + " in the config, apply does "
	switch {
	case r.userHasChart() && objects != "":
		return []string{"Apply the " + objects + " that genhcl manifests prints, if they have changed."}
	case r.userHasChart():
	case !r.installsController() && objects != "":
		return []string{
			installWithValues + ", and then the " + objects + " from\ngenhcl manifests. " + withInstall + "both.",
		}
	case !r.installsController():
		return []string{manualInstall + ".\n" + withInstall + "it. Skip this step if Karpenter already runs."}
	case objects != "" && r.installConfig.Pools == chart.Skip:
		return []string{"Apply the " + objects + " that genhcl manifests prints: install.pools is skip."}
	}
	return nil
}

// poolSteps asks for a node pool if Terraform installs a Karpenter that has none.
func (c *Cluster) poolSteps() []string {
	if !c.installsController() || c.installConfig.Pools == chart.Skip || c.has("nodePools") {
		return nil
	}
	return []string{"Add a node pool, or no node will launch: nodePools: {default: {}} is enough."}
}
