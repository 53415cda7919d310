package tf

import (
	"errors"
	"fmt"
	"slices"
)

// dependencies returns the part of depends_on that is written as the caller listed it. [addWaits] adds the rest.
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

// graph says which of a stack's resources wait for which. A resource is its position in resources and blocks.
//
// It is used to leave out of depends_on what the other dependencies imply. That loses no ordering: Terraform orders
// creates and updates by every path in the configuration, even through a resource that does not change, and orders
// destroys by the dependencies in the state, which are every resource at the end of such a path.
type graph struct {
	resources []Resource
	blocks    []block
	positions map[*Meta]int
	byAddress map[string]int
	after     [][]int // for each resource, the resources from its [Meta.After]
}

// addWaits adds the resources of each [Meta.After] to depends_on. The blocks must have been validated.
func addWaits(resources []Resource, positions map[*Meta]int, blocks []block) (errs []error) {
	g := graph{
		resources: resources, blocks: blocks, positions: positions,
		byAddress: make(map[string]int, len(blocks)), after: make([][]int, len(blocks)),
	}
	for i := range blocks {
		if blocks[i].kind == "resource" {
			g.byAddress[blocks[i].address()] = i
		}
		if err := g.expandAfter(i); err != nil {
			errs = append(errs, fmt.Errorf("%s: field After: %w", blocks[i].address(), err))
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
	return errs
}

// expandAfter finds the resources of [Meta.After]. Data sources are left out, because they create nothing.
func (g *graph) expandAfter(i int) error {
	meta := g.resources[i].meta()
	if len(meta.After) == 0 {
		return nil
	}
	var stack Stack
	stack.Include(meta.After...)
	skipped := append(g.listed(i), i)
	for _, r := range stack.contents.resources {
		other, inStack := g.position(r)
		if inStack && g.blocks[other].kind != "data" && !slices.Contains(skipped, other) {
			g.after[i], skipped = append(g.after[i], other), append(skipped, other)
		}
	}
	return stack.cycleErr()
}

func (g *graph) position(r Resource) (position int, inStack bool) {
	if isCallable(r) {
		position, inStack = g.positions[r.meta()]
	}
	return position, inStack
}

// listed returns the resources in [Meta.DependsOn].
func (g *graph) listed(i int) (listed []int) {
	for _, r := range g.resources[i].meta().DependsOn {
		if other, inStack := g.position(r); inStack {
			listed = append(listed, other)
		}
	}
	return listed
}

// waitsFor returns the resources that a resource waits for directly, apart from those of its [Meta.After]. A reference
// to a resource with count or for_each does not count, because it may be to only one of the instances.
func (g *graph) waitsFor(i int) []int {
	others := g.listed(i)
	for _, r := range appendReachable(nil, g.blocks[i].uses) {
		if other, found := g.byAddress[r.address]; found && !slices.ContainsFunc(g.blocks[other].attrs, isRepetition) {
			others = append(others, other)
		}
	}
	return others
}

// implied returns the resources that a resource waits for even if its depends_on does not list them.
func (g *graph) implied(start int) map[int]bool {
	implied, expanded := map[int]bool{}, map[int]bool{start: true}
	queue := g.waitsFor(start)
	for _, other := range queue {
		implied[other] = true
	}
	for queue = append(queue, g.after[start]...); len(queue) > 0; queue = queue[1:] {
		if current := queue[0]; !expanded[current] && g.blocks[current].surelyExists() {
			expanded[current] = true
			for _, other := range append(g.waitsFor(current), g.after[current]...) {
				implied[other], queue = true, append(queue, other)
			}
		}
	}
	return implied
}

// write appends what remains of [Meta.After] to depends_on, which is a block's last attribute.
func (g *graph) write(i int) {
	if len(g.after[i]) == 0 {
		return
	}
	b := &g.blocks[i]
	if last := len(b.attrs) - 1; last < 0 || b.attrs[last].name != "depends_on" {
		b.set("depends_on", Tuple{})
	}
	attr := &b.attrs[len(b.attrs)-1]
	addresses, _ := attr.value.(Tuple)
	for _, other := range g.after[i] {
		addresses = append(slices.Clip(addresses), keyword{reference(g.resources[other])})
	}
	attr.value = addresses
}

func isRepetition(attr attribute) bool { return attr.name == "count" || attr.name == "for_each" }

// surelyExists reports whether the block is a resource that is known to have an instance. Only such a block is relied
// on to pass an ordering on.
func (b *block) surelyExists() bool {
	at := slices.IndexFunc(b.attrs, isRepetition)
	if at < 0 {
		return b.kind == "resource"
	}
	instances, _ := b.attrs[at].value.(Object)
	return b.kind == "resource" && len(instances) > 0
}
