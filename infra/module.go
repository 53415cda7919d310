package infra

import (
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// NewModule is [New] for [Parts.Module]. What config leaves out of the cluster's
// identifiers becomes a variable, so Karpenter.Version alone is enough.
//
// own declares the variables that the config's expressions refer to. One that is named
// like the module's own is that input, and then cannot be left null.
func NewModule(config Config, own ...tf.Variable) (*Parts, error) {
	if config.Fargate != nil {
		config.Fargate = new(*config.Fargate) // the caller's stays as it is
	}
	module := kinds.ModuleConfig{
		Inputs: config.inputs(), Own: own, Provider: "aws", Alias: config.Provider.Alias, Install: config.Install,
	}
	return kinds.NewModule(module, func(variables []tf.Variable) (*Parts, error) { return build(config, variables) })
}

// Module returns a reusable module: the variables of [NewModule], the parts and the outputs,
// and no provider. [tf.Stack.ModuleHCL] gives its files.
func (p *Parts) Module() *tf.Stack {
	outline := p.outline()
	p.orZero().addModuleOutputs(&outline)
	return outline.Module()
}

const moduleAbout = "# Karpenter %s on EKS\n\n" +
	"The IAM roles and other AWS resources that Karpenter %[1]s needs for one cluster. The AWS provider\n" +
	"that the module gets must be for the cluster's region and account."
