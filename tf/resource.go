package tf

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Resource is a pointer to a struct that embeds [Meta] and describes a resource or a data source.
// Every other exported field needs a tag:
//
//	Name     tf.String  `tf:"name"`           // an attribute
//	Selector []Selector `tf:"selector,block"` // nested blocks
//	Rest     tf.Object  `tf:",inline"`        // more attributes, or more blocks if the type is []tf.Block
//	Note     string     `tf:"-"`              // not written
//
// An attribute may be a [Value], a [Marshaler], a string, a bool or a number. It may also be a pointer, a slice, a map
// with string keys or a tagged struct that contains these types. A Go string is literal text. A field with its zero
// value is left out, so use a pointer to write false or 0.
type Resource interface {
	// TerraformType returns the first part of the address: "aws_iam_role", or "data.aws_eks_cluster" for a data source.
	TerraformType() string
	meta() *Meta
}

// Meta contains the settings that every resource has, such as its label and Terraform's meta-arguments.
type Meta struct {
	// Label is the last part of the address. Set it before calling [Ref].
	Label string
	// Comment is written above the block in HCL, and under the key "//" in JSON.
	Comment string
	// Provider selects a provider by its alias, as in "aws.west". If the stack has any block for that provider, it must
	// have a block with this alias.
	Provider string
	// ForEach makes one instance of the resource for each field of an [Object], and no instance for an empty Object.
	// If it is nil, the resource has a single instance.
	ForEach Value
	// DependsOn lists resources that Terraform must create first, although no attribute refers to them.
	DependsOn []Resource
	// DependsOnAddresses is like DependsOn, for addresses that another file declares, such as "module.eks".
	DependsOnAddresses []string
	// After is like DependsOn, but lists components. This resource waits for each of their resources that is in the
	// stack. Its depends_on leaves out those that it is sure to wait for anyway. See also [Group].
	After []Component
	// Lifecycle changes how Terraform plans the resource.
	Lifecycle Lifecycle
	// Provisioners run programs when the resource is created or destroyed.
	Provisioners []LocalExec
	// Extra contains attributes that the resource's struct has no field for.
	Extra Object
	// If Unique is set, writing the stack fails if another resource creates a cloud object with the same name.
	Unique *Unique
}

func (m *Meta) meta() *Meta { return m }

// Trigger is Terraform's built-in terraform_data resource. Terraform replaces it whenever TriggersReplace changes.
// List it in [Lifecycle.ReplaceTriggeredBy] to replace another resource at the same time.
type Trigger struct {
	Meta
	TriggersReplace Value `tf:"triggers_replace"`
	// Input is also stored in the state, but changing it does not replace the resource.
	Input Value `tf:"input"`
}

// TerraformType implements [Resource].
func (*Trigger) TerraformType() string { return "terraform_data" }

// resourceBlock converts a resource, data source or module call to a block. It returns the block even with an error,
// so that the caller can name the block and look for more errors.
func resourceBlock(r Resource) (block, error) {
	meta := r.meta()
	b := block{kind: "resource", labels: []string{r.TerraformType(), meta.Label}, comment: meta.Comment}
	if name, ok := strings.CutPrefix(r.TerraformType(), "data."); ok {
		b.kind, b.labels[0] = "data", name
	}
	if module, ok := r.(*Module); ok {
		b.kind, b.labels = moduleType, b.labels[1:]
		if module.Source == "" {
			return b, errors.New("needs a Source")
		}
		b.setConstant("source", Text(module.Source))
		b.setConstantText("version", module.Version)
	}
	if meta.ForEach != nil {
		b.set("for_each", meta.ForEach)
	}
	b.setProvider(meta.Provider)
	metaArguments := len(b.attrs)
	err := b.fill(reflect.ValueOf(r), 0)
	b.addAttributes(meta.Extra)
	if err == nil {
		err = rejectMetaArguments(b.attrs[metaArguments:], b.blocks)
	}
	dependencies, dependencyErr := meta.dependencies()
	if len(dependencies) > 0 {
		b.set("depends_on", dependencies)
	}
	for _, provisioner := range meta.Provisioners {
		b.blocks = append(b.blocks, provisioner.block())
	}
	if lifecycle := meta.Lifecycle.block(); !lifecycle.isEmpty() {
		b.blocks = append(b.blocks, lifecycle)
	}
	if b.kind == moduleType && len(b.blocks) > 0 {
		err = fmt.Errorf("a module cannot have a %s block", b.blocks[0].kind)
	}
	return b, cmp.Or(err, dependencyErr)
}

// rejectMetaArguments returns an error if a meta-argument is set as an ordinary attribute or block. In JSON, its
// references would then be written inside ${...}, and Terraform rejects that in a meta-argument.
func rejectMetaArguments(attrs []attribute, blocks []block) error {
	const message = "cannot set %s as an ordinary field; set it through Meta"
	for _, attr := range attrs {
		if attr.name == "depends_on" || attr.name == "provider" || attr.name == "providers" {
			return fmt.Errorf(message, attr.name)
		}
	}
	for _, nested := range blocks {
		if nested.kind == "lifecycle" || nested.kind == "provisioner" {
			return fmt.Errorf(message, nested.kind)
		}
	}
	return nil
}

// setProvider selects a provider such as "aws.west", unless source is empty.
func (b *block) setProvider(source string) {
	if source == "" {
		return
	}
	provider := *parseKeyword(source).expression
	name, _, hasAlias := strings.Cut(provider.source, ".")
	if hasAlias {
		provider.refs = []ref{{address: "provider." + provider.source}}
	}
	if b.kind == moduleType {
		b.setConstant("providers", Object{}.With(name, keyword{new(provider)}))
	} else {
		b.set("provider", keyword{new(provider)})
	}
}
