package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Pins keeps each class that selects no AMI on one AMI: the AMI that AWS recommends when the class is first applied.
// Without a pin the class would follow @latest, and each AMI release would replace every node.
//
// Terraform's state stores each pin, and Terraform picks a new AMI when the cluster's Kubernetes version changes. But
// Terraform also picks a new AMI when it cannot read the version at plan. So the nodes chart makes the final decision:
// it keeps a class's installed AMI for as long as the class's pin key, [nodes.Object.AMIPin], stays the same.
type Pins struct {
	scope *eks.Scope
	// request is an empty resource, which a user replaces to ask for newer AMIs. stored keeps each class's pin in the
	// state.
	request, stored *tf.Trigger
	parameters      []*parameter
	classes         tf.Object
}

// parameter is an SSM parameter that AWS publishes.
type parameter struct {
	tf.Meta
	Name tf.String `tf:"name"`
}

func (*parameter) TerraformType() string { return "data.aws_ssm_parameter" }

// NewPins returns an empty set of pins. [New] adds each class that needs a pin.
func NewPins(scope *eks.Scope) *Pins {
	return &Pins{
		scope:   scope,
		request: &tf.Trigger{Meta: tf.Meta{Label: scope.Meta("ami").Label}},
		stored:  &tf.Trigger{Meta: tf.Meta{Label: scope.Meta("class-ami").Label}},
	}
}

func (p *Pins) kubernetes() tf.String { return tf.Ref(p.scope.Lookup(), "version") }

// Resources returns the data sources that look up the AMIs and the resources that store them, or nil if no class is
// pinned. The stack must include [eks.Scope.Lookup].
func (p *Pins) Resources() (resources []tf.Resource) {
	if len(p.classes) == 0 {
		return nil
	}
	p.request.Comment = "To move to the newest AMIs, which replaces the nodes: " +
		"terraform apply -replace=terraform_data." + p.request.Label
	p.stored.Comment = "The AMI of each class that selects no AMI. It is kept until the Kubernetes version changes."
	p.stored.ForEach, p.stored.Input = p.classes, tf.Expr("each.value.newest")
	p.stored.TriggersReplace = tf.Tuple{tf.Expr("each.value.family"), p.kubernetes(), tf.Ref(p.request, "id")}
	p.stored.Lifecycle.IgnoreChanges = []string{"input"}
	for _, parameter := range p.parameters {
		resources = append(resources, parameter)
	}
	return append(resources, p.request, p.stored)
}

// read returns a reference to the value of a public SSM parameter, and adds the parameter's data source on first use.
// path has %s for the Kubernetes version.
func (p *Pins) read(purpose, path string) tf.String {
	meta := p.scope.Meta("ami-" + strings.ToLower(purpose))
	at := slices.IndexFunc(p.parameters, func(other *parameter) bool { return other.Label == meta.Label })
	if at < 0 {
		at = len(p.parameters)
		p.parameters = append(p.parameters, &parameter{meta, tf.Format(publicParameters+path, p.kubernetes())})
	}
	return tf.Ref(p.parameters[at], "insecure_value")
}

// pin adds a class, and returns its pinned amiSelectorTerms and its pin key: text that changes when the class should
// get a new AMI.
func (p *Pins) pin(class string, f family) (terms []nodeclass.AMITerm, pinKey tf.String) {
	stored := func(index int) tf.String { return tf.Ref(p.stored, fmt.Sprintf("[%q].input[%d]", class, index)) }
	form, newest := f.name+" by ID", tf.Tuple{}
	if f.pinsByAlias(p.scope.Release) {
		// The value is like 1.34.2-20260714 for Amazon Linux, and like 1.55.0-d93bb1b1 for Bottlerocket.
		parts := tf.Call("split", tf.Text("-"), p.read(f.name, f.amis.release))
		form, newest = f.name, tf.Tuple{tf.Call("element", parts, tf.Number(f.amis.releasePart))}
		terms = []nodeclass.AMITerm{f.aliasTerm(stored(0))}
	} else {
		for i, path := range f.amis.images {
			newest = append(newest, p.read(f.name+"-"+architectures[i], path))
			terms = append(terms, nodeclass.AMITerm{ID: stored(i)})
		}
	}
	p.classes = p.classes.With(class, tf.Object{}.With("family", tf.Text(form)).With("newest", newest))
	return terms, tf.Format("%s %s %s", tf.Text(f.name), p.kubernetes(), tf.Ref(p.request, "id"))
}

func (f family) aliasTerm(version tf.String) nodeclass.AMITerm {
	return nodeclass.AMITerm{Alias: tf.Format("%s@v%s", tf.Text(strings.ToLower(f.name)), version)}
}

// PinNow returns the class fields that select the AMI which [Pins] would choose today, for writing into a new config.
// read returns the value of an SSM parameter. PinNow returns nil if a pin would give GPU instances the wrong image.
func PinNow(v release.Version, kubernetes string, read func(parameter string) (string, error)) (tf.Object, error) {
	class := classSpec{}.withAMI(v)
	f := class.family()
	var terms []nodeclass.AMITerm
	switch {
	case f.pinsByAlias(v):
		parameter := publicParameters + fmt.Sprintf(f.amis.release, kubernetes)
		value, err := read(parameter)
		if err != nil {
			return nil, err
		}
		parts := strings.Split(value, "-")
		if len(parts) <= f.amis.releasePart {
			return nil, fmt.Errorf("the SSM parameter %s is %q, which contains no AMI version", parameter, value)
		}
		terms = append(terms, f.aliasTerm(tf.Text(parts[f.amis.releasePart])))
	case f.amis.accelerated:
		return nil, nil
	default:
		for _, path := range f.amis.images {
			id, err := read(publicParameters + fmt.Sprintf(path, kubernetes))
			if err != nil {
				return nil, err
			}
			terms = append(terms, nodeclass.AMITerm{ID: tf.Text(id)})
		}
	}
	return nodes.SpecObject(class.withPin(terms))
}

// pinsByAlias reports whether the family can be pinned with an alias such as al2023@v20260714. Otherwise it is pinned
// by AMI IDs.
func (f family) pinsByAlias(v release.Version) bool {
	return f.amis.release != "" && v.API() == release.V1
}
