package kinds

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/tf"
)

// ModuleConfig is what [NewModule] needs from a cloud's config.
type ModuleConfig struct {
	Inputs []Input
	// Own is the user's declarations of the variables that the config's expressions refer to.
	Own []tf.Variable
	// Provider is the name of the cloud's Terraform provider, and Alias is terraform.provider.alias.
	Provider, Alias string
	Install         *chart.Config
}

// NewModule implements each cloud's NewModule. It sets each field that the config leaves out to a variable, and then
// calls build with the module's variables. It also reports the keys that a module cannot have, because only the
// module's caller can set them.
func NewModule[P any](config ModuleConfig, build func(Variables) (*P, error)) (*P, error) {
	const why = "cannot be set in a module; remove it, " +
		"and have the caller pick the provider with providers = {%s = %[1]s.ALIAS}"
	var problems check.Problems
	if config.Alias != "" {
		problems.Addf("terraform.provider.alias", why, config.Provider)
	}
	install := cmp.Or(config.Install, &chart.Config{})
	if install.ProviderAlias != "" {
		problems.Addf("install.providerAlias", why, "helm")
	}
	if len(install.DependsOn) > 0 {
		problems.Addf("install.dependsOn",
			"cannot be set in a module, which cannot see its caller's resources; put depends_on in the module block")
	}
	parts, err := build(declare(config.Inputs, config.Own))
	problems.Nest("", err)
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	return parts, nil
}

// Module returns a reusable module: the variables, the resources, the outputs and the text of its README.
func (o Outline) Module() *tf.Stack {
	stack := &tf.Stack{Complete: true, Description: o.description()}
	o.Output("namespace", tf.Text(o.Namespace), "The namespace that the chart must be installed in.")
	o.Output("service_account", tf.Text(o.ServiceAccount), "The name that the chart's service account must have.")
	return o.addWithOutputs(stack, guard.Prefix(o.Prefix, ""), "")
}
