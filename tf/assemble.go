package tf

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// blocks returns the stack's top-level blocks, checked and in writing order.
func (s *Stack) blocks(c contents) ([]block, error) {
	blocks := make([]block, 0, 2+len(c.providers)+len(c.variables)+len(c.resources)+len(c.outputs))
	check := checker{declared: make(map[string]bool, cap(blocks)), complete: s.Complete}
	add := func(b block, err error) {
		address := b.address()
		if err != nil {
			check.failf("%s: %w", address, err)
		}
		if check.declared[address] {
			check.failf("%s is declared twice", address)
		}
		check.declared[address], blocks = true, append(blocks, b)
	}

	if settings, err := c.settingsBlock(s.Backend); !s.Fragment && (err != nil || len(settings.attrs)+len(settings.blocks) > 0) {
		add(settings, err)
	} else if s.Backend != nil {
		check.failf("a fragment cannot have a backend")
	}
	for _, p := range c.providers {
		b, err := providerBlock(p)
		add(b, err)
		check.configured = append(check.configured, b.labels...)
	}
	for _, v := range c.variables {
		add(v.block(), nil)
	}
	localsAt, added := len(blocks), make(map[*Meta]bool, len(c.resources))
	for _, r := range c.resources {
		if isHollowResource(r) {
			check.failf("%w", errNil)
		} else if !added[r.meta()] {
			added[r.meta()] = true
			add(resourceBlock(r))
		}
	}
	for _, o := range c.outputs {
		add(o.block(), nil)
	}

	checkAll := func() block {
		for i := range blocks {
			check.block(&blocks[i], nil)
		}
		return check.localsBlock()
	}
	before := len(check.errs)
	locals := checkAll()
	if len(check.errs) > before && len(locals.attrs) > 0 {
		// Only now is it known which local values an expression may name.
		for _, local := range locals.attrs {
			check.declared["local."+local.name] = true
		}
		check.errs = check.errs[:before]
		checkAll()
	}
	if len(locals.attrs) > 0 {
		blocks = slices.Insert(blocks, localsAt, locals)
	}
	return blocks, errors.Join(check.errs...)
}

// checker finds all that would keep Terraform from reading the blocks.
type checker struct {
	declared   map[string]bool // by address
	configured []string        // the providers that have a block
	complete   bool
	locals     []*local // those referred to so far
	errs       []error
	found      findings // kept for its memory
}

func (c *checker) failf(format string, args ...any) {
	c.errs = append(c.errs, fmt.Errorf(format, args...))
}

// place is a block and those around it.
type place struct {
	block  *block
	within *place
}

func (p *place) String() string {
	if p.within == nil {
		return p.block.address()
	}
	return p.within.String() + "." + p.block.address()
}

func (c *checker) block(b *block, within *place) {
	here := &place{b, within}
	fail := func(field string, err error) {
		if err != nil {
			c.failf("%s%s: %w", here.String(), field, err)
		}
	}
	fail("", checkName("block", b.kind))
	for _, label := range b.labels {
		fail("", checkName(b.kind, label))
	}
	names := make([]string, 0, fewNames)
	for _, attr := range b.attrs {
		names = append(names, attr.name)
		if err := c.attribute(attr); err != nil {
			fail("."+attr.name, err)
		}
	}
	if name, found := repeated(names); found {
		fail("."+name, errors.New("is set twice"))
	}
	for i := range b.blocks {
		nested := &b.blocks[i]
		if slices.Contains(names, nested.kind) {
			fail("."+nested.kind, errors.New("is both an attribute and a block"))
		}
		c.block(nested, here)
	}
}

func (c *checker) attribute(a attribute) error {
	c.found = findings{refs: c.found.refs[:0]}
	if c.found.visit(a.value); c.found.err != nil {
		return c.found.err
	}
	if a.constant && c.found.dynamic {
		return errors.New("must be a literal value: Terraform evaluates no expression here")
	}
	for _, r := range c.found.refs {
		if r.local != nil && !slices.Contains(c.locals, r.local) {
			c.locals = append(c.locals, r.local)
		}
		if c.dangles(r) {
			return fmt.Errorf("refers to %s, which is not in the stack", r.address)
		}
	}
	return checkName("attribute", a.name)
}

func (c *checker) dangles(r ref) bool {
	if r.local != nil || c.declared[r.address] || r.startsWith("self", "each", "count", "path", "terraform") {
		return false
	}
	if alias, ok := strings.CutPrefix(r.address, "provider."); ok {
		// A stack with no block for the provider leaves them all to another file.
		name, _, _ := strings.Cut(alias, ".")
		return c.complete || slices.Contains(c.configured, name)
	}
	return r.typed || c.complete
}

// localsBlock declares the local values that the checked blocks use, and those that they use.
func (c *checker) localsBlock() block {
	b := block{kind: "locals"}
	for i := 0; i < len(c.locals); i++ {
		b.set(c.locals[i].name, c.locals[i].value)
		_ = c.attribute(b.attrs[i]) // to find the further ones; the mistakes come next
	}
	c.block(&b, nil)
	return b
}
