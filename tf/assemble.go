package tf

import (
	"errors"
	"reflect"
	"slices"
)

// blocks converts a snapshot of the stack to top-level blocks, in the order in which they are written, and validates
// them. It returns all errors together.
func (s *Stack) blocks(c contents) ([]block, error) {
	if s == nil {
		return nil, errors.New("the stack is nil; make one with tf.NewStack")
	}
	if err := s.cycleErr(); err != nil {
		return nil, err
	}
	resources, positions, errs := distinctResources(c.resources)
	const settingsAndLocals = 2
	count := settingsAndLocals + len(c.providers) + len(c.variables) + len(resources) + len(c.imports) + len(c.outputs)
	blocks := make([]block, 0, count)
	check := validator{declared: make(map[string]bool, count), complete: s.Complete, errs: errs}
	add := func(b block, err error) {
		check.declare(b.address(), err)
		blocks = append(blocks, b)
	}

	if settings, err := c.settingsBlock(s.Backend); !s.Fragment && (err != nil || !settings.isEmpty()) {
		add(settings, err)
	} else if s.Backend != nil {
		check.failf("a fragment cannot have a backend; set the backend in the module that contains the fragment")
	}
	for _, p := range c.providers {
		b, err := providerBlock(p)
		add(b, err)
		check.providers = append(check.providers, b.labels...)
	}
	for _, v := range c.variables {
		add(v.block(), nil)
	}
	localsIndex, names := len(blocks), nameOwners{}
	for _, r := range resources {
		b, err := resourceBlock(r)
		if err == nil {
			err = names.claim(r.meta(), &b)
		}
		add(b, err)
	}
	for _, i := range c.imports {
		add(i.block())
	}
	for _, o := range c.outputs {
		add(o.block(), nil)
	}

	for i := range blocks {
		check.block(&blocks[i])
	}
	resourceBlocks := blocks[localsIndex:][:len(resources)]
	check.addWaits(resources, positions, resourceBlocks)
	c.placeHeadings(positions, resourceBlocks)
	if locals := check.localsBlock(); !locals.isEmpty() {
		blocks = slices.Insert(blocks, localsIndex, locals)
	}
	return blocks, check.finish()
}

// distinctResources returns the resources without duplicates, in their original order, and the position of each in
// that slice. It returns an error for each resource that is nil.
func distinctResources(added []Resource) (distinct []Resource, positions map[*Meta]int, errs []error) {
	distinct, positions = make([]Resource, 0, len(added)), make(map[*Meta]int, len(added))
	for _, r := range added {
		if err := checkCallable(reflect.ValueOf(r), 0); err != nil {
			errs = append(errs, err)
		} else if _, seen := positions[r.meta()]; !seen {
			positions[r.meta()] = len(distinct)
			distinct = append(distinct, r)
		}
	}
	return distinct, positions, errs
}

// Addresses returns the address of everything that the stack declares, in the order in which it is written: for
// example aws_iam_role.node, data.aws_partition.current, module.vpc, var.region, local.issuer and output.queue_name.
// The names from [String.Named] are left out, because they give way to [Stack.Elsewhere].
// If the stack is not valid, Addresses returns the same error as writing the stack would.
func (s *Stack) Addresses() ([]string, error) {
	blocks, err := s.blocks(s.snapshot())
	if err != nil {
		return nil, err
	}
	var addresses []string
	for _, b := range blocks {
		switch b.kind {
		case "resource", "data", moduleType, "variable", "output":
			addresses = append(addresses, b.address())
		case "locals":
			for _, local := range b.attrs {
				addresses = append(addresses, "local."+local.name)
			}
		}
	}
	return addresses, nil
}
