package tf

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// blocks returns the stack's top-level blocks, checked and in writing order.
func (s *Stack) blocks(c contents) ([]block, error) {
	if s == nil {
		return nil, errors.New("the stack is nil; make one with tf.NewStack")
	}
	if err := s.expandErr(); err != nil {
		return nil, err
	}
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
	names := nameOwners{}
	for _, r := range c.resources {
		if err := checkCallable(reflect.ValueOf(r), 0); err != nil {
			check.failf("%w", err)
		} else if !added[r.meta()] {
			added[r.meta()] = true
			b, err := resourceBlock(r, c.resources)
			if err == nil {
				err = names.claim(r.meta(), &b)
			}
			add(b, err)
		}
	}
	for _, i := range c.imports {
		b, err := i.block()
		add(b, err)
	}
	for _, o := range c.outputs {
		add(o.block(), nil)
	}

	for i := range blocks {
		check.block(&blocks[i], nil)
	}
	if locals := check.localsBlock(); len(locals.attrs) > 0 {
		blocks = slices.Insert(blocks, localsAt, locals)
	}
	for _, open := range check.open {
		if !check.declared[open.address] {
			check.failf("%s: refers to %s, which is not in the stack", open.where, open.address)
		}
	}
	return blocks, errors.Join(check.errs...)
}

// checker finds all that would keep Terraform from reading the blocks.
type checker struct {
	declared   map[string]bool // by address
	configured []string        // the providers that have a block
	complete   bool
	locals     []*local // those referred to so far
	open       []openRef
	errs       []error
	found      findings // of the last attribute
}

// openRef is a reference to what is not declared yet. It may be to a local value
// that a later block uses.
type openRef struct{ where, address string }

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
	return strings.Join(append([]string{p.within.String(), p.block.kind}, p.block.labels...), ".")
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
			continue
		}
		c.noteRefs(c.found.refs, here, attr.name)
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
	return checkName("attribute", a.name)
}

func (c *checker) noteRefs(refs []ref, at *place, attribute string) {
	c.noteLocals(refs)
	for i, r := range refs {
		if c.dangles(r) && !slices.Contains(refs[:i], r) {
			c.open = append(c.open, openRef{at.String() + "." + attribute, r.address})
		}
	}
}

func (c *checker) noteLocals(refs []ref) {
	for _, r := range refs {
		if r.local != nil && !slices.Contains(c.locals, r.local) {
			c.locals, c.declared[r.address] = append(c.locals, r.local), true
		}
	}
}

func (c *checker) dangles(r ref) bool {
	if c.declared[r.address] || r.startsWith("self", "each", "count", "path", "terraform") {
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
		this := c.locals[i]
		refs := inspect(this.value).refs
		b.set(this.name, this.value)
		c.noteLocals(refs)
		if slices.ContainsFunc(appendReached(nil, refs), func(r ref) bool { return r.local == this }) {
			c.failf("local.%s: refers to itself", this.name)
		}
	}
	c.block(&b, nil)
	return b
}
