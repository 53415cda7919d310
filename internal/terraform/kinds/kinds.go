// Package kinds makes a root, a fragment or a module of any cloud's parts.
package kinds

import (
	"errors"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/guard"
	"github.com/genhcl/genhcl/release"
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

	// The rest is for a module.
	Variables []tf.Variable
	// About opens the module's README. It is a format whose one argument is Release.
	About   string
	Release release.Version
	// Namespace and ServiceAccount become outputs, which tell the caller as whom the controller must run.
	Namespace, ServiceAccount string
}

// Output adds an output.
func (o *Outline) Output(name string, value tf.Value, description string) {
	o.Outputs = append(o.Outputs, tf.Output{Name: name, Value: value, Description: description})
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
