package infra

import (
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// NewModule is like [New], but builds the parts for [Parts.Module]. Each cluster identifier that config leaves out
// becomes a variable of the module, so only Karpenter.Version is required.
//
// own declares the variables that the expressions in config refer to. If one of them has the same name as a variable
// that the module declares anyway, the two are one variable, and it cannot be null.
func NewModule(config Config, own ...tf.Variable) (*Parts, error) {
	if config.Fargate != nil {
		config.Fargate = new(*config.Fargate) // copy it, since inputs sets its subnets
	}
	module := kinds.ModuleConfig{
		Inputs: config.inputs(), Own: own, Provider: "aws", Alias: config.Provider.Alias, Install: config.Install,
	}
	return kinds.NewModule(module, func(variables []tf.Variable) (*Parts, error) { return build(config, variables) })
}

// Module returns a reusable module, with the variables from [NewModule], the parts and the outputs. It configures no
// provider. [tf.Stack.ModuleHCL] returns its files.
func (p *Parts) Module() *tf.Stack {
	outline := p.outline()
	p.orZero().addModuleOutputs(&outline)
	return outline.Module()
}

const moduleAbout = "# Karpenter %s on EKS\n\n" +
	"The IAM roles and other AWS resources that Karpenter %[1]s needs for one cluster. The AWS provider\n" +
	"that the module gets must be for the cluster's region and account."
