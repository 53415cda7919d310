package tf

import (
	"errors"
	"slices"
)

// dependencies returns the part of depends_on that is written as the caller listed it. [validator.addWaits] adds
// the rest.
func (m *Meta) dependencies() (Tuple, error) {
	var addresses Tuple
	for _, r := range m.DependsOn {
		if isCallable(r) && r.meta() == m {
			return nil, errors.New("lists itself in DependsOn")
		}
		addresses = append(addresses, keyword{reference(r)})
	}
	for _, address := range m.DependsOnAddresses {
		addresses = append(addresses, parseAddress(address))
	}
	return addresses, nil
}

// addWaits adds the resources of each [Meta.After] to depends_on. The blocks must have been validated.
func (v *validator) addWaits(resources []Resource, positions map[*Meta]int, blocks []block) {
	g := graph{
		resources: resources, blocks: blocks, positions: positions,
		byAddress: make(map[string]int, len(blocks)), after: make([][]int, len(blocks)),
	}
	for i := range blocks {
		g.byAddress[blocks[i].address()] = i
	}
	for i := range blocks {
		if err := g.expandAfter(i); err != nil {
			v.failf("%s: field After: %w", blocks[i].address(), err)
		}
	}
	for i := range blocks {
		// A data source, also one in a module, is read at apply if a resource in depends_on has pending changes. There
		// a resource that is only implied does not count, so the list must stay complete.
		if len(g.after[i]) > 0 && blocks[i].kind == "resource" {
			implied := g.implied(i)
			g.after[i] = slices.DeleteFunc(g.after[i], func(other int) bool { return implied[other] })
		}
		g.write(i)
	}
}

// expandAfter finds the resources of [Meta.After], and notes its groups in the block. Data sources are left out,
// because they create nothing.
func (g *graph) expandAfter(i int) error {
	b, listed := &g.blocks[i], g.listed(i)
	for _, component := range g.resources[i].meta().After {
		var stack Stack
		stack.Include(component)
		if err := stack.cycleErr(); err != nil {
			return err
		}
		members := make([]int, 0, len(stack.contents.resources))
		for _, r := range stack.contents.resources {
			other, inStack := g.position(r)
			if inStack && other != i && g.blocks[other].kind != "data" && !slices.Contains(members, other) {
				members = append(members, other)
			}
		}
		if group, isGroup := component.(Group); isGroup && b.kind == "resource" && len(members) >= minGroup {
			if err := checkName("group", group.Name); err != nil {
				return err
			}
			list := groupList{group.Name, make([]string, len(members))}
			for at, member := range slices.Sorted(slices.Values(members)) {
				list.addresses[at] = g.blocks[member].address()
			}
			b.groups = append(b.groups, list)
		}
		for _, other := range members {
			if !slices.Contains(listed, other) {
				g.after[i], listed = append(g.after[i], other), append(listed, other)
			}
		}
	}
	return nil
}

// write appends what remains of [Meta.After] to depends_on, which is a block's last attribute.
func (g *graph) write(i int) {
	b := &g.blocks[i]
	if len(g.after[i]) == 0 {
		return
	}
	if !b.has("depends_on") {
		b.set("depends_on", Tuple{})
	}
	attr := &b.attrs[len(b.attrs)-1]
	addresses, _ := attr.value.(Tuple)
	addresses = slices.Grow(slices.Clip(addresses), len(g.after[i]))
	for _, other := range g.after[i] {
		addresses = append(addresses, keyword{&expression{source: g.blocks[other].address()}})
	}
	attr.value = addresses
}
