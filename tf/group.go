package tf

import "slices"

// Group is a component that stands in depends_on under one name. If a resource's [Meta.After] has a Group of more than
// two resources, the stack lists them once, in a local value, and depends_on lists the local value.
//
// It is not enough to list only the resources that come last in the group. Terraform 1.5 does not order two updates
// through a resource that stays unchanged.
type Group struct {
	// Name is the name of the local value.
	Name    string
	Members []Component
}

// AddTo implements [Component].
func (g Group) AddTo(stack *Stack) { stack.Include(g.Members...) }

// minGroup is the fewest resources that are worth a local value.
const minGroup = 3

// groupLocal is the local value that lists a group's resources.
type groupLocal struct {
	members []int
	address keyword
}

// localFor returns the local value that lists the members of a group. It returns false if they must be listed one by
// one.
func (g *graph) localFor(name string, members []int) (keyword, bool) {
	if known, found := g.groups[name]; found {
		return known.address, slices.Equal(known.members, members)
	}
	if len(members) < minGroup {
		return keyword{}, false
	}
	inOrder, list := slices.Sorted(slices.Values(members)), make(Tuple, len(members))
	for i, member := range inOrder {
		list[i] = String{expr: reference(g.resources[member])}
	}
	address := keyword{Local(name, list).expr}
	address.refs[0].local.follows = g.blocks[inOrder[len(inOrder)-1]].address()
	g.groups[name] = groupLocal{members, address}
	return address, true
}

// groupsAfter returns the block of each group whose last resource is b. groups has the local values of all groups.
func groupsAfter(b *block, groups []*local) (blocks []block) {
	for _, group := range groups {
		if len(b.labels) > 0 && group.follows == b.address() {
			paragraph := block{comment: "The resources above as one name, for depends_on."}
			paragraph.set(group.name, group.value)
			blocks = append(blocks, block{kind: "locals", blocks: []block{paragraph}})
		}
	}
	return blocks
}
