package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Pins gives each class that names no AMI the one that AWS recommends at the class's first apply.
// With @latest, each AMI release would replace every node.
//
// The state holds each pin, and takes a new one when the Kubernetes version changes. Terraform also takes
// a version that it has not read yet for a new one. So the nodes chart has the last word: it leaves a
// class's AMI as it is for as long as the reason for the pin is the same.
type Pins struct {
	scope *eks.Scope
	// request does nothing. Replacing it is how a user asks for newer AMIs.
	request, held *tf.Trigger
	parameters    []*parameter
	classes       tf.Object
}

// parameter is an SSM parameter that AWS publishes.
type parameter struct {
	tf.Meta
	Name tf.String `tf:"name"`
}

func (*parameter) TerraformType() string { return "data.aws_ssm_parameter" }

// NewPins returns an empty set. [New] adds to it.
func NewPins(scope *eks.Scope) *Pins {
	return &Pins{
		scope:   scope,
		request: &tf.Trigger{Meta: tf.Meta{Label: scope.Meta("ami").Label}},
		held:    &tf.Trigger{Meta: tf.Meta{Label: scope.Meta("class-ami").Label}},
	}
}

func (p *Pins) kubernetes() tf.String { return tf.Ref(p.scope.Lookup(), "version") }

// Resources returns what looks the AMIs up and holds them, or nothing if no class is pinned. They need [eks.Scope.Lookup].
func (p *Pins) Resources() (resources []tf.Resource) {
	if len(p.classes) == 0 {
		return nil
	}
	p.request.Comment = "To move to the newest AMIs, which replaces the nodes: terraform apply -replace=terraform_data." + p.request.Label
	p.held.Comment = "The AMI of each class that names none. It stays until the Kubernetes version changes."
	p.held.ForEach, p.held.Input = p.classes, tf.Expr("each.value.newest")
	p.held.TriggersReplace = tf.Tuple{tf.Expr("each.value.family"), p.kubernetes(), tf.Ref(p.request, "id")}
	p.held.Lifecycle.IgnoreChanges = []string{"input"}
	for _, parameter := range p.parameters {
		resources = append(resources, parameter)
	}
	return append(resources, p.request, p.held)
}

// read returns the value of a parameter whose path has %s for the Kubernetes version.
func (p *Pins) read(purpose, path string) tf.String {
	meta := p.scope.Meta("ami-" + strings.ToLower(purpose))
	at := slices.IndexFunc(p.parameters, func(other *parameter) bool { return other.Label == meta.Label })
	if at < 0 {
		at, p.parameters = len(p.parameters), append(p.parameters, &parameter{meta, tf.Format(publicParameters+path, p.kubernetes())})
	}
	return tf.Ref(p.parameters[at], "insecure_value")
}

// pin returns a class's terms, and the reason for them: text that changes when the class is to get a new AMI.
func (p *Pins) pin(class string, f family) (terms []nodeclass.AMITerm, reason tf.String) {
	held := func(index int) tf.String { return tf.Ref(p.held, fmt.Sprintf("[%q].input[%d]", class, index)) }
	form, newest := f.name+" by ID", tf.Tuple{}
	if f.pinsByAlias(p.scope.Release) {
		// The value is like 1.34.2-20260714 for Amazon Linux, and like 1.55.0-d93bb1b1 for Bottlerocket.
		parts := tf.Call("split", tf.Text("-"), p.read(f.name, f.amis.release))
		form, newest = f.name, tf.Tuple{tf.Call("element", parts, tf.Number(f.amis.releasePart))}
		terms = []nodeclass.AMITerm{f.aliasTerm(held(0))}
	} else {
		for i, path := range f.amis.images {
			newest = append(newest, p.read(f.name+"-"+architectures[i], path))
			terms = append(terms, nodeclass.AMITerm{ID: held(i)})
		}
	}
	p.classes = p.classes.With(class, tf.Object{}.With("family", tf.Text(form)).With("newest", newest))
	return terms, tf.Format("%s %s %s", tf.Text(f.name), p.kubernetes(), tf.Ref(p.request, "id"))
}

func (f family) aliasTerm(version tf.String) nodeclass.AMITerm {
	return nodeclass.AMITerm{Alias: tf.Format("%s@v%s", tf.Text(strings.ToLower(f.name)), version)}
}

// PinNow returns the fields of a class that pin the AMI which [Pins] would give it today. read returns the value
// of an SSM parameter. There are no fields if a pin would give GPU instances the wrong image.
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
			return nil, fmt.Errorf("the SSM parameter %s is %q, which names no release", parameter, value)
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
	return nodes.Fields(class.withPin(terms))
}

var architectures = []string{"amd64", "arm64"}

// published says where AWS publishes a family's newest AMIs. Each path has %s for the Kubernetes version.
type published struct {
	// release has the version that an alias takes, as the part with that index between dashes. Windows has none.
	release     string
	releasePart int
	// images have the ID for each of the architectures.
	images []string
	// accelerated says that GPU instances get other images, even before 1.0.
	accelerated bool
}

const optimized = "eks/optimized-ami/%s/amazon-linux-"

var (
	al2AMIs = published{
		release: optimized + "2/recommended/release_version", releasePart: 1, accelerated: true,
		images: []string{optimized + "2/recommended/image_id", optimized + "2-arm64/recommended/image_id"},
	}
	al2023AMIs = published{
		release: optimized + "2023/x86_64/standard/recommended/release_version", releasePart: 1,
		images: []string{optimized + "2023/x86_64/standard/recommended/image_id", optimized + "2023/arm64/standard/recommended/image_id"},
	}
	bottlerocketAMIs = published{
		release: "bottlerocket/aws-k8s-%s/x86_64/latest/image_version", accelerated: true,
		images: []string{"bottlerocket/aws-k8s-%s/x86_64/latest/image_id", "bottlerocket/aws-k8s-%s/arm64/latest/image_id"},
	}
)

func windowsAMIs(year string) published {
	return published{images: []string{"ami-windows-latest/Windows_Server-" + year + "-English-Core-EKS_Optimized-%s/image_id"}}
}

func (f family) pinsByAlias(v release.Version) bool {
	return f.amis.release != "" && v.API() == release.V1
}

// plainCategories are the instance categories that have no GPU or other accelerator.
var plainCategories = []string{"a", "c", "d", "h", "i", "m", "r", "t", "x", "z"}

// mayLaunchAccelerators reports whether a class with these pools may get instances with a GPU or other accelerator.
// A class with no pools may, because a pool from outside the config can use it.
func mayLaunchAccelerators(pools []nodepool.Spec) bool {
	return len(pools) == 0 || slices.ContainsFunc(pools, func(pool nodepool.Spec) bool { return !isPlain(pool) })
}

// isPlain reports whether a pool surely launches no instance with a GPU or other accelerator.
func isPlain(pool nodepool.Spec) bool {
	requirements := pool.Template.Spec.Requirements
	if requirements == nil { // the default ones, unless a label picks the instances
		for label := range pool.Template.Metadata.Labels.Known() {
			if strings.Contains(label, "/instance-") {
				return false
			}
		}
		return true
	}
	return slices.ContainsFunc(requirements, func(r nodepool.Requirement) bool {
		categories, known := r.Values.Items()
		return r.Key == instance+"category" && r.Operator == "In" && known &&
			!slices.ContainsFunc(categories, func(category tf.String) bool { return !slices.Contains(plainCategories, category.String()) })
	})
}
