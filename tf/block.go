package tf

import "strings"

// block is the one model that both writers read.
type block struct {
	kind    string
	labels  []string
	comment string
	attrs   []attribute
	blocks  []block
}

type attribute struct {
	name  string
	value Value
	// constant marks an attribute that Terraform reads without a scope. It
	// cannot hold an expression, and in JSON it is not a template.
	constant bool
}

func (b *block) set(name string, value Value) {
	b.attrs = append(b.attrs, attribute{name: name, value: value})
}

func (b *block) setConstant(name string, value Value) {
	b.attrs = append(b.attrs, attribute{name: name, value: value, constant: true})
}

// setConstantText leaves the attribute out if text is empty.
func (b *block) setConstantText(name, text string) {
	if text != "" {
		b.setConstant(name, Text(text))
	}
}

// address names the block as a reference to it would, and in errors.
func (b *block) address() string {
	switch {
	case b.kind == "resource":
		return strings.Join(b.labels, ".")
	case b.kind == "variable":
		return "var." + b.labels[0]
	case b.kind == importKind && len(b.attrs) > 0:
		return "the import of " + b.attrs[0].value.(keyword).source
	case len(b.labels) == 0:
		return b.kind
	}
	return b.kind + "." + strings.Join(b.labels, ".") + b.alias()
}
