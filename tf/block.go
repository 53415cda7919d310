package tf

import (
	"slices"
	"strings"
)

// block is a Terraform block, in the form that both the JSON writer and the HCL writer read.
type block struct {
	kind    string
	labels  []string
	comment string
	attrs   []attribute
	// blocks are the nested blocks. In HCL, a nested block with no kind is a paragraph of its parent's attributes.
	blocks []block

	heading string      // see [Stack.Heading]
	groups  []groupList // the groups in a resource's [Meta.After]
	uses    []ref       // for a top-level block that is validated: the resources and local values that it refers to

	resourceAddress string // kept by [block.address], which each resource needs several times
}

type attribute struct {
	name  string
	value Value
	// constant marks an attribute that Terraform reads before it evaluates anything, such as a variable's default.
	// The value cannot contain an expression, and in JSON its text is not a template.
	constant bool
	// hasNames is set by validation, if the value contains a named value or a reference to a local value.
	hasNames bool
}

func (b *block) isEmpty() bool { return len(b.attrs) == 0 && len(b.blocks) == 0 }

func (b *block) has(name string) bool {
	return slices.ContainsFunc(b.attrs, func(attr attribute) bool { return attr.name == name })
}

func (b *block) set(name string, value Value) {
	b.attrs = append(b.attrs, attribute{name: name, value: value})
}

func (b *block) setConstant(name string, value Value) {
	b.attrs = append(b.attrs, attribute{name: name, value: value, constant: true})
}

// setConstantText sets a constant attribute, unless text is empty.
func (b *block) setConstantText(name, text string) {
	if text != "" {
		b.setConstant(name, Text(text))
	}
}

// setIfTrue sets an attribute to true, unless on is false.
func (b *block) setIfTrue(name string, on bool) {
	if on {
		b.setConstant(name, Bool(true))
	}
}

// address returns the name of a top-level block in references and in errors, such as aws_vpc.main.
func (b *block) address() string {
	switch {
	case b.kind == "resource":
		if b.resourceAddress == "" {
			b.resourceAddress = b.labels[0] + "." + b.labels[1]
		}
		return b.resourceAddress
	case b.kind == "variable":
		return "var." + b.labels[0]
	case b.kind == importKind:
		return "the import of " + b.attrs[0].value.(keyword).source
	case len(b.labels) == 0:
		return b.kind
	}
	return b.kind + "." + strings.Join(b.labels, ".") + b.aliasSuffix()
}
