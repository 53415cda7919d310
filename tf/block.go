package tf

import (
	"errors"
	"fmt"
	"strings"
)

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

// title names the block in an error: a resource by its address.
func (b *block) title() string {
	if b.kind == "resource" {
		return strings.Join(b.labels, ".")
	}
	return strings.Join(append([]string{b.kind}, b.labels...), ".")
}

// check reports all that would keep Terraform from reading the block.
// resources holds the addresses that a typed reference may name.
func (b *block) check(prefix string, resources map[string]bool) error {
	title := prefix + b.title()
	var errs []error
	fail := func(where string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", where, err))
		}
	}
	for _, label := range b.labels {
		fail(title, checkName(b.kind, label))
	}
	seen := make(map[string]bool, len(b.attrs))
	for _, attr := range b.attrs {
		err := attr.check(resources)
		if seen[attr.name] {
			err = errors.New("is set twice")
		}
		seen[attr.name] = true
		fail(title+"."+attr.name, err)
	}
	for _, nested := range b.blocks {
		fail(title, checkName("block", nested.kind))
		errs = append(errs, nested.check(title+".", resources))
	}
	return errors.Join(errs...)
}

func (a attribute) check(resources map[string]bool) error {
	found := inspect(a.value)
	if found.err != nil {
		return found.err
	}
	if a.constant && found.dynamic {
		return errors.New("must be a literal value: Terraform evaluates no expression here")
	}
	for _, address := range found.refs {
		if !resources[address] {
			return fmt.Errorf("refers to %s, which is not in the stack", address)
		}
	}
	return checkName("attribute", a.name)
}
