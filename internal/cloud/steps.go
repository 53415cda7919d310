package cloud

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/shell"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Steps lists what the user still has to do with the Terraform in a folder.
func (s *Setup) Steps(dir string) []string { return s.steps(todo{s, dir}) }

// todo gives the steps that every cloud has.
type todo struct {
	*Setup
	dir string
}

func (t todo) terraform() string { return "terraform -chdir=" + shell.Word(t.dir) }

// output returns what an output is called in this kind.
func (t todo) output(name string) string {
	if t.Kind == Fragment {
		return t.Prefix + "_" + name
	}
	return name
}

// reach says what Helm needs to reach the cluster. byDefault is for a root that names no kubeconfig.
func (t todo) reach(givesKubeconfig bool, byDefault string) []string {
	switch {
	case !t.installs():
	case t.Kind != Root:
		return []string{"Check that the root module has a Helm provider, version 3, for this cluster."}
	case !givesKubeconfig:
		return []string{byDefault}
	case t.Install.Provider.Cluster.Context.IsZero():
		return []string{"Check that the kubeconfig's current context can sign in to this cluster\n(install.context names another)."}
	}
	return nil
}

// apply has Terraform run. forFragment is what to check of the root module's own provider.
func (t todo) apply(forFragment string) []string {
	commands := fmt.Sprintf("%s init\n%[1]s apply", t.terraform())
	switch t.Kind {
	case Module:
		return []string{fmt.Sprintf("Call the module from your root module, as %s shows, and apply that.", filepath.Join(t.dir, "README.md"))}
	case Fragment:
		return []string{forFragment, commands}
	default:
		return []string{commands}
	}
}

const withValues = "Install the chart with genhcl manifests --values"

// afterApply lists what Terraform does not install. byHand says how to install the chart
// alone, and least is the least that the key install takes.
func (t todo) afterApply(byHand, least string) []string {
	hasPools := slices.ContainsFunc(t.Objects(), func(object tf.Object) bool {
		return strings.HasPrefix(values.Text(values.Get(object, "apiVersion")), "karpenter.sh/")
	})
	switch {
	case t.installs() && t.installConfig.Pools != chart.Skip && hasPools:
		return nil
	case t.installs() && hasPools:
		return []string{"Apply the pools that genhcl manifests prints: install.pools is skip."}
	case t.installs() && t.installConfig.Pools == chart.Skip:
		return nil
	case t.installs():
		return []string{"Add a node pool, or no node will launch: nodePools: {default: {}} will do."}
	case hasPools:
		return []string{withValues + ", and then the pools from\ngenhcl manifests. With install: " + least + " in the config, apply does both."}
	}
	return []string{byHand + ".\nWith install: " + least + " in the config, apply does it."}
}
