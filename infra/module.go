package infra

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Module is [Parts] whose cluster is named by variables.
type Module struct {
	*Parts
	variables []tf.Variable
}

// NewModule is [New] for a reusable module. What config leaves out of the cluster's
// identifiers becomes a variable, so Karpenter.Version alone is enough.
//
// own declares the variables that the config's expressions refer to. One that is named
// like the module's own is that input, and then cannot be left null.
func NewModule(config Config, own ...tf.Variable) (*Module, error) {
	if config.Fargate != nil {
		config.Fargate = new(*config.Fargate) // the caller's stays as it is
	}
	var variables []tf.Variable
	own = slices.Clone(own)
	for _, input := range inputs() {
		variable := input.Variable
		taken := slices.IndexFunc(own, func(v tf.Variable) bool { return v.Name == variable.Name })
		if taken >= 0 && variable.Ref().Optional() { // the config's expression has no use for null
			variable.Default, variable.NotNull, variable.Description = own[taken].Default, own[taken].Default == nil, input.meaning
		}
		if stands := taken >= 0 && input.isSetTo(&config, variable.Ref()); !stands && !input.fill(&config, variable.Ref()) {
			continue
		}
		if variables = append(variables, variable); taken >= 0 {
			own = slices.Delete(own, taken, taken+1)
		}
	}

	var problems check.Problems
	if config.Provider.Alias != "" {
		problems.Addf("terraform.provider.alias", "has no place in a module, whose caller picks the provider with providers = {aws = aws.ALIAS}")
	}
	if config.Install != nil && config.Install.ProviderAlias != "" {
		problems.Addf("install.providerAlias", "has no place in a module, whose caller picks the provider with providers = {helm = helm.ALIAS}")
	}
	parts, err := New(config)
	if problems.Nest("", err); len(problems) > 0 {
		return nil, problems
	}
	return &Module{Parts: parts, variables: append(variables, own...)}, nil
}

// Stack returns the module: variables, the parts and outputs, and no provider.
// [tf.Stack.ModuleHCL] gives its files.
func (m *Module) Stack() *tf.Stack {
	if m.Parts == nil || m.Scope.Err() != nil {
		return unwritable()
	}
	stack := &tf.Stack{Complete: true, Description: m.description()}
	for _, variable := range m.variables {
		stack.Variable(variable)
	}
	stack.Include(m.Parts)
	m.addOutputs(stack, "")
	m.addModuleOutputs(stack)
	return stack
}

func (m *Module) description() string {
	var call strings.Builder
	required := slices.DeleteFunc(slices.Clone(m.variables), func(v tf.Variable) bool { return v.Default != nil })
	width := len("source")
	for _, v := range required {
		width = max(width, len(v.Name))
	}
	fmt.Fprintf(&call, "  %-*s = %q\n", width, "source", "./PATH/TO/THIS/FOLDER")
	for _, v := range required {
		fmt.Fprintf(&call, "  %-*s = var.%[2]s\n", width, v.Name)
	}
	var helm string
	if m.Install != nil {
		helm = " The module installs Karpenter\ntoo, so its Helm provider must be for that very cluster."
	}
	return fmt.Sprintf("# Karpenter %s on EKS\n\n"+
		"The IAM roles and other AWS resources that Karpenter %[1]s needs for one cluster. The AWS provider\n"+
		"that the module gets must be for the cluster's region and account.%s\n\n"+
		"```hcl\nmodule \"karpenter\" {\n%s}\n```", m.Scope.Release, helm, &call)
}
