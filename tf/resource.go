package tf

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Resource is a pointer to a struct that embeds [Meta] and describes a resource
// or a data source. Each of its other exported fields has a tag:
//
//	Name     tf.String  `tf:"name"`           // an attribute
//	Selector []Selector `tf:"selector,block"` // nested blocks
//	Rest     tf.Object  `tf:",inline"`        // further attributes; or, as []tf.Block, blocks
//	Note     string     `tf:"-"`              // not written
//
// An attribute may be a [Value], a [Marshaler], a string, bool or number, or a
// pointer, slice, string-keyed map or tagged struct of those. A plain string is
// literal text. A zero field is left out, so write false or 0 through a pointer.
type Resource interface {
	// TerraformType returns the type as an address spells it: "aws_iam_role",
	// or "data.aws_eks_cluster" for a data source.
	TerraformType() string
	meta() *Meta
}

// Meta holds what Terraform itself knows of any resource.
type Meta struct {
	// Label is the last part of the address. Set it before taking a reference.
	Label string
	// Comment stands above the block in HCL, and under the key "//" in JSON.
	Comment string
	// Provider picks an aliased provider, as in "aws.west". A stack that configures the
	// provider at all must have the alias.
	Provider string
	// ForEach makes an instance for each field of an [Object], and none for an
	// empty one. Nil makes the one usual instance.
	ForEach Value
	// DependsOn lists resources to wait for that no attribute refers to.
	DependsOn []Resource
	// DependsOnAddresses is DependsOn for what another file declares, such as "module.eks".
	DependsOnAddresses []string
	// After is DependsOn for all that some components make, as far as it is in the stack.
	After []Component
	// Lifecycle changes how Terraform plans the resource.
	Lifecycle Lifecycle
	// Provisioners run programs when the resource is created or destroyed.
	Provisioners []LocalExec
	// Extra holds attributes that the resource's struct has no field for.
	Extra Object
	// Unique, if it is set, keeps other resources of the stack from creating the same name.
	Unique *Unique
}

func (m *Meta) meta() *Meta { return m }

// Lifecycle is a resource's lifecycle block.
type Lifecycle struct {
	CreateBeforeDestroy bool
	PreventDestroy      bool
	// IgnoreChanges names attributes whose later changes are not planned, or is "all".
	IgnoreChanges []string
	// ReplaceTriggeredBy lists attributes of other resources, each from [Ref],
	// whose change replaces this one.
	ReplaceTriggeredBy []String
	Preconditions      []Condition
	Postconditions     []Condition
}

// Condition stops Terraform with Message unless Test is true. Terraform wants Test
// to refer to something: see [String.References].
type Condition struct {
	Test    String
	Message String
}

// Trigger is Terraform's built-in terraform_data. It is replaced whenever
// TriggersReplace changes, which [Lifecycle.ReplaceTriggeredBy] can pass on.
type Trigger struct {
	Meta
	TriggersReplace Value `tf:"triggers_replace"`
	// Input is kept in state too, and is changed in place.
	Input Value `tf:"input"`
}

// TerraformType implements [Resource].
func (*Trigger) TerraformType() string { return "terraform_data" }

func references(resources []Resource) Tuple {
	tuple := make(Tuple, len(resources))
	for i, r := range resources {
		tuple[i] = keyword{new(reference(r))}
	}
	return tuple
}

func metasOf(resources []Resource) map[*Meta]bool {
	metas := make(map[*Meta]bool, len(resources))
	for _, r := range resources {
		if !isHollowResource(r) {
			metas[r.meta()] = true
		}
	}
	return metas
}

// awaited leaves out the components' data sources, which make nothing.
func (m *Meta) awaited(inStack []Resource) ([]Resource, error) {
	if slices.ContainsFunc(m.DependsOn, func(r Resource) bool { return !isHollowResource(r) && r.meta() == m }) {
		return nil, errors.New("lists itself in DependsOn")
	}
	if len(m.After) == 0 {
		return m.DependsOn, nil
	}
	var theirs Stack
	theirs.Include(m.After...)
	if err := theirs.expandErr(); err != nil {
		return nil, fmt.Errorf("field After: %w", err)
	}
	// wanted holds the resources of the stack that are not awaited yet.
	awaited, wanted := slices.Clone(m.DependsOn), metasOf(inStack)
	for meta := range metasOf(m.DependsOn) {
		delete(wanted, meta)
	}
	for _, r := range theirs.contents.resources {
		if !isHollowResource(r) && r.meta() != m && wanted[r.meta()] && !strings.HasPrefix(r.TerraformType(), "data.") {
			awaited = append(awaited, r)
			delete(wanted, r.meta())
		}
	}
	return awaited, nil
}

func resourceBlock(r Resource, inStack []Resource) (block, error) {
	meta := r.meta()
	b := block{kind: "resource", labels: []string{r.TerraformType(), meta.Label}, comment: meta.Comment}
	if name, ok := strings.CutPrefix(r.TerraformType(), "data."); ok {
		b.kind, b.labels[0] = "data", name
	}
	if module, ok := r.(*Module); ok {
		if b.kind, b.labels = moduleType, b.labels[1:]; module.Source == "" {
			return b, errors.New("needs a Source")
		}
		b.setConstant("source", Text(module.Source))
		b.setConstantText("version", module.Version)
	}
	if meta.ForEach != nil {
		b.set("for_each", meta.ForEach)
	}
	b.setProvider(meta.Provider)
	own := len(b.attrs)
	err := b.fill(reflect.ValueOf(r), 0)
	if b.addAttributes(meta.Extra); err == nil {
		err = refuseMetaArguments(b.attrs[own:], b.blocks)
	}
	resources, awaitErr := meta.awaited(inStack)
	awaited := references(resources)
	for _, address := range meta.DependsOnAddresses {
		awaited = append(awaited, parseAddress(address))
	}
	if len(awaited) > 0 {
		b.set("depends_on", awaited)
	}
	for _, provisioner := range meta.Provisioners {
		b.blocks = append(b.blocks, provisioner.block())
	}
	if lifecycle := meta.Lifecycle.block(); len(lifecycle.attrs)+len(lifecycle.blocks) > 0 {
		b.blocks = append(b.blocks, lifecycle)
	}
	if b.kind == moduleType && len(b.blocks) > 0 {
		err = fmt.Errorf("a module takes no %s block", b.blocks[0].kind)
	}
	return b, cmp.Or(err, awaitErr)
}

// refuseMetaArguments finds those that, written as values, Terraform would not take in JSON.
func refuseMetaArguments(attrs []attribute, blocks []block) error {
	for _, attr := range attrs {
		if attr.name == "depends_on" || attr.name == "provider" || attr.name == "providers" {
			return fmt.Errorf("set %s through Meta", attr.name)
		}
	}
	for _, nested := range blocks {
		if nested.kind == "lifecycle" || nested.kind == "provisioner" {
			return fmt.Errorf("set %s through Meta", nested.kind)
		}
	}
	return nil
}

func (b *block) setProvider(source string) {
	if source == "" {
		return
	}
	provider := parseKeyword(source)
	name, _, aliased := strings.Cut(provider.source, ".")
	if aliased {
		provider.refs = []ref{{address: "provider." + provider.source}}
	}
	if b.kind == moduleType {
		b.setConstant("providers", Object{}.With(name, provider))
	} else {
		b.set("provider", provider)
	}
}

func (l Lifecycle) block() block {
	b := block{kind: "lifecycle"}
	if l.CreateBeforeDestroy {
		b.set("create_before_destroy", Bool(true))
	}
	if l.PreventDestroy {
		b.set("prevent_destroy", Bool(true))
	}
	if slices.Contains(l.IgnoreChanges, "all") {
		b.set("ignore_changes", parseKeyword("all"))
	} else if len(l.IgnoreChanges) > 0 {
		names := make(Tuple, len(l.IgnoreChanges))
		for i, name := range l.IgnoreChanges {
			names[i] = parseKeyword(name)
		}
		b.set("ignore_changes", names)
	}
	if len(l.ReplaceTriggeredBy) > 0 {
		refs := make(Tuple, len(l.ReplaceTriggeredBy))
		for i, ref := range l.ReplaceTriggeredBy {
			refs[i] = keyword{ref.sole()}
			if ref.sole() == nil {
				refs[i] = keyword{&expression{err: fmt.Errorf("%q is not a reference to a resource", ref)}}
			}
		}
		b.set("replace_triggered_by", refs)
	}
	b.addConditions("precondition", l.Preconditions)
	b.addConditions("postcondition", l.Postconditions)
	return b
}

func (b *block) addConditions(kind string, conditions []Condition) {
	for _, condition := range conditions {
		nested := block{kind: kind}
		nested.set("condition", condition.Test)
		nested.set("error_message", condition.Message)
		b.blocks = append(b.blocks, nested)
	}
}
