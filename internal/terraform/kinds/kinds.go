// Package kinds turns a cloud's parts into one of the three kinds of output: a root module, a fragment to add to an
// existing root module, or a reusable module.
//
// Start at [Outline], which each cloud fills in. [NewModule] and [Input] give a reusable module its variables.
package kinds

import (
	"errors"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// TerraformVersions is the constraint on Terraform's own version that all output declares.
const TerraformVersions = ">= 1.5.7"

// ErrNotBuilt is the error for using parts that New did not return, such as the nil result of a failed New.
var ErrNotBuilt = errors.New("the parts must come from New or NewModule; check the error that it returned")

// Outline has everything from which a cluster's root, fragment or module is built. The zero Outline stands for parts
// that were never built: writing any of its stacks returns [ErrNotBuilt].
type Outline struct {
	Prefix string
	// Base is the text that resource names are derived from, usually the cluster's name. Base and Region distinguish
	// the cluster's fragment from the fragments of other clusters in the same folder.
	Base, Region tf.String
	// PrefixGuard is the [guard.Prefix] that [Outline.AddTo] uses. Its label must be unique even in a stack that has
	// several clusters of the same name.
	PrefixGuard *tf.Trigger
	// Resources adds the cluster's resources and version constraints.
	Resources func(*tf.Stack)
	Provider  tf.Provider
	// Install is nil if the config installs no Helm releases.
	Install *chart.Install
	Outputs []tf.Output
	// Variables is the result of [Declare].
	Variables []tf.Variable

	// The remaining fields are used only by [Outline.Module].
	Readme  Readme
	Release release.Version
	// Namespace and ServiceAccount become outputs, which tell the module's caller where and as which account the
	// controller must run.
	Namespace, ServiceAccount string
}

// Output adds an output.
func (o *Outline) Output(name string, value tf.Value, description string) {
	o.Outputs = append(o.Outputs, tf.Output{Name: name, Value: value, Description: description})
}

// AddTo adds the resources to a stack that may contain other clusters too.
func (o Outline) AddTo(stack *tf.Stack) { o.add(stack, o.PrefixGuard) }

func (o Outline) add(stack *tf.Stack, prefixGuard *tf.Trigger) {
	if o.Resources == nil {
		stack.Add(&tf.Trigger{Meta: tf.Meta{Label: "parts"}, Input: tf.Invalid(ErrNotBuilt)})
		return
	}
	o.Resources(stack)
	stack.Add(prefixGuard)
}

// addWithOutputs adds the variables, the resources and the outputs to the stack, and returns the stack.
func (o Outline) addWithOutputs(stack *tf.Stack, prefixGuard *tf.Trigger, outputPrefix string) *tf.Stack {
	for _, variable := range o.Variables {
		stack.Variable(variable)
	}
	o.add(stack, prefixGuard)
	for _, output := range o.Outputs {
		stack.Output(outputPrefix+output.Name, output.Value).Description = output.Description
	}
	return stack
}

// Root returns a root module with the resources, their providers and the outputs.
func (o Outline) Root() *tf.Stack {
	stack := tf.NewStack()
	stack.Provider(o.Provider)
	if o.Install != nil {
		stack.Provider(o.Install.Provider)
	}
	return o.addWithOutputs(stack, guard.Prefix(o.Prefix, ""), "")
}

// Fragment returns the resources and the outputs, without providers. Each output's name starts with the prefix.
func (o Outline) Fragment() *tf.Stack {
	prefixGuard := guard.Prefix(o.Prefix, o.Region.String()+"/"+o.Base.String())
	return o.addWithOutputs(&tf.Stack{Fragment: true}, prefixGuard, o.Prefix+"_")
}
