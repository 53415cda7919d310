// Package kinds makes a root, a fragment or a module of any cloud's parts.
package kinds

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/tf"
)

// Terraform holds the versions of it that the output works with.
const Terraform = ">= 1.5.7"

// ErrNotBuilt is the error for parts that are nil, as after a failed New, or that New did not make.
var ErrNotBuilt = errors.New("the parts must come from New or NewModule; check the error that it returned")

// Outline is what the three kinds are made of. The zero Outline, which is of parts that
// were never built, gives stacks that it is an error to write.
type Outline struct {
	Prefix string
	// Base and Region tell a fragment from any other in its folder. Base is the base of derived names.
	Base, Region tf.String
	// PrefixGuard is the [guard.Prefix] for a stack that may hold other clusters too, even of the same name.
	PrefixGuard *tf.Trigger
	// Resources adds the cluster's resources and version constraints.
	Resources func(*tf.Stack)
	Provider  tf.Provider
	// Install may be nil.
	Install *chart.Install
	Outputs []tf.Output
}

// Output adds an output.
func (o *Outline) Output(name string, value tf.Value, description string) {
	o.Outputs = append(o.Outputs, tf.Output{Name: name, Value: value, Description: description})
}

// Account adds the outputs that tell a module's caller as whom the controller must run.
func (o *Outline) Account(namespace, serviceAccount string) {
	o.Output("namespace", tf.Text(namespace), "The namespace that the chart must be installed in.")
	o.Output("service_account", tf.Text(serviceAccount), "The name that the chart's service account must have.")
}

// AddTo adds the resources to a stack that may hold other clusters too.
func (o Outline) AddTo(stack *tf.Stack) { o.add(stack, o.PrefixGuard) }

func (o Outline) add(stack *tf.Stack, prefixGuard *tf.Trigger) {
	if o.Resources == nil {
		stack.Add(&tf.Trigger{Meta: tf.Meta{Label: "parts"}, Input: tf.Invalid(ErrNotBuilt)})
		return
	}
	o.Resources(stack)
	stack.Add(prefixGuard)
}

func (o Outline) fill(stack *tf.Stack, prefixGuard *tf.Trigger, start string) *tf.Stack {
	o.add(stack, prefixGuard)
	for _, output := range o.Outputs {
		stack.Output(start+output.Name, output.Value).Description = output.Description
	}
	return stack
}

// Root returns the parts, their providers and the outputs.
func (o Outline) Root() *tf.Stack {
	stack := tf.NewStack()
	if stack.Provider(o.Provider); o.Install != nil {
		stack.Provider(o.Install.Provider)
	}
	return o.fill(stack, guard.Prefix(o.Prefix, ""), "")
}

// Fragment returns the parts, and the outputs with the prefix before their names.
func (o Outline) Fragment() *tf.Stack {
	prefixGuard := guard.Prefix(o.Prefix, o.Region.String()+"/"+o.Base.String())
	return o.fill(&tf.Stack{Fragment: true}, prefixGuard, o.Prefix+"_")
}

// Module returns the variables, the parts and the outputs. about opens its README.
func (o Outline) Module(variables []tf.Variable, about string) *tf.Stack {
	if o.Install != nil {
		about += " The module installs Karpenter\ntoo, so its Helm provider must be for that very cluster."
	}
	stack := &tf.Stack{Complete: true, Description: about + "\n\n" + call(variables)}
	for _, variable := range variables {
		stack.Variable(variable)
	}
	return o.fill(stack, guard.Prefix(o.Prefix, ""), "")
}

// call returns a module block with the required variables, in Markdown.
func call(variables []tf.Variable) string {
	var arguments strings.Builder
	required := slices.DeleteFunc(slices.Clone(variables), func(v tf.Variable) bool { return v.Default != nil })
	width := len("source")
	for _, v := range required {
		width = max(width, len(v.Name))
	}
	fmt.Fprintf(&arguments, "  %-*s = %q\n", width, "source", "./PATH/TO/THIS/FOLDER")
	for _, v := range required {
		fmt.Fprintf(&arguments, "  %-*s = var.%[2]s\n", width, v.Name)
	}
	return "```hcl\nmodule \"karpenter\" {\n" + arguments.String() + "}\n```"
}
