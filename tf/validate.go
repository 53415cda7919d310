package tf

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// validator finds the errors that would stop Terraform from reading a stack's blocks.
type validator struct {
	complete  bool            // see [Stack.Complete]
	declared  map[string]bool // the addresses that the stack declares
	providers []string        // the names of the providers that have a block
	locals    []*local        // the local values used so far
	pending   []pendingRef
	errs      []error

	path []*block // the nesting of blocks, from the top-level block to the block that is being validated
	refs []ref    // a buffer that is reused for the references of each attribute
}

// pendingRef is a reference to an address that is not declared yet. It is an error unless it turns out to be a local
// value, which is declared only when a block uses it.
type pendingRef struct{ location, address string }

func (v *validator) failf(format string, args ...any) {
	v.errs = append(v.errs, fmt.Errorf(format, args...))
}

// declare records the address of a top-level block, and the error from building the block, if there was one.
func (v *validator) declare(address string, buildErr error) {
	if buildErr != nil {
		v.failf("%s: %w", address, buildErr)
	}
	if v.declared[address] {
		v.failf("%s is declared twice", address)
	}
	v.declared[address] = true
}

// location returns the path of the current block, or of one of its fields, such as aws_vpc.main.timeouts.create.
func (v *validator) location(field ...string) string {
	names := []string{v.path[0].address()}
	for _, nested := range v.path[1:] {
		names = append(append(names, nested.kind), nested.labels...)
	}
	return strings.Join(append(names, field...), ".")
}

// report records err at [validator.location], unless err is nil.
func (v *validator) report(err error, field ...string) {
	if err != nil {
		v.failf("%s: %w", v.location(field...), err)
	}
}

func (v *validator) block(b *block) {
	v.path = append(v.path, b)
	v.report(checkName("block", b.kind))
	for _, label := range b.labels {
		v.report(checkName(b.kind, label))
	}
	names := make([]string, 0, 16)
	for i := range b.attrs {
		attr := &b.attrs[i]
		names = append(names, attr.name)
		v.report(v.attribute(attr), attr.name)
	}
	if name, found := findDuplicate(names); found {
		v.report(errors.New("is set twice"), name)
	}
	for i := range b.blocks {
		nested := &b.blocks[i]
		if slices.Contains(names, nested.kind) {
			v.report(errors.New("is both an attribute and a block"), nested.kind)
		}
		v.block(nested)
	}
	v.path = v.path[:len(v.path)-1]
}

// attribute validates an attribute's name and value, and records its references.
func (v *validator) attribute(attr *attribute) error {
	found := inspection{refs: v.refs[:0]}
	found.visit(attr.value)
	v.refs = found.refs
	if found.err != nil {
		return found.err
	}
	if attr.constant && found.hasExpression {
		return errors.New("must be a literal value: Terraform does not evaluate expressions here")
	}
	if err := checkName("attribute", attr.name); err != nil {
		return err
	}
	v.declareLocals(found.refs)
	attr.hasNames = found.hasNames
	for i, r := range found.refs {
		attr.hasNames = attr.hasNames || r.local != nil
		if top := v.path[0]; (r.startsWith("local") || r.isResource()) && !slices.Contains(top.uses, r) {
			top.uses = append(top.uses, r)
		}
		if v.isMissing(r) && !slices.Contains(found.refs[:i], r) {
			v.pending = append(v.pending, pendingRef{v.location(attr.name), r.address})
		}
	}
	return nil
}

func (v *validator) declareLocals(refs []ref) {
	for _, r := range refs {
		if r.local != nil && !slices.Contains(v.locals, r.local) {
			v.locals = append(v.locals, r.local)
			v.declared[r.address] = true
		}
	}
}

// isMissing reports whether the stack should declare the address of r, but has not done so yet.
func (v *validator) isMissing(r ref) bool {
	if v.declared[r.address] || r.startsWith("self", "each", "count", "path", "terraform") {
		return false
	}
	if alias, ok := strings.CutPrefix(r.address, "provider."); ok {
		// If the stack has no block for the provider, another file declares all of its aliases.
		name, _, _ := strings.Cut(alias, ".")
		return v.complete || slices.Contains(v.providers, name)
	}
	return r.mustBeInStack || v.complete
}

// localsBlock returns a validated block with the local values that the other blocks use, directly or indirectly.
func (v *validator) localsBlock() block {
	b := block{kind: "locals"}
	for i := 0; i < len(v.locals); i++ { // the slice grows during the loop
		current := v.locals[i]
		refs := inspect(current.value).refs
		b.set(current.name, current.value)
		v.declareLocals(refs)
		if slices.ContainsFunc(appendReachable(nil, refs), func(r ref) bool { return r.local == current }) {
			v.failf("local.%s: refers to itself", current.name)
		}
	}
	v.block(&b)
	return b
}

// finish returns all errors, including the references that are still not declared.
func (v *validator) finish() error {
	for _, r := range v.pending {
		if !v.declared[r.address] {
			v.failf("%s: refers to %s, which is not in the stack", r.location, r.address)
		}
	}
	return errors.Join(v.errs...)
}
