package tf

import "slices"

// Group is a component that has a name in HCL. If a resource's [Meta.After] has a Group of more than two resources, the
// HCL lists them once, in a local value, and depends_on lists the local value. In JSON depends_on lists the resources,
// because tflint would report the local value as unused there.
//
// It is not enough to list only the resources that come last in the group. Terraform 1.5 does not order two updates
// through a resource that stays unchanged.
type Group struct {
	// Name is the name of the local value. It is not used if something else has the name.
	Name    string
	Members []Component
}

// AddTo implements [Component].
func (g Group) AddTo(stack *Stack) { stack.Include(g.Members...) }

// minGroup is the fewest resources that are worth a local value.
const minGroup = 3

// groupList is a [Group] with the addresses of its resources, in the order in which they are written.
type groupList struct {
	name      string
	addresses []string
}

// useGroups replaces the resources of each group in a block's depends_on with the group's local value.
func (n *namer) useGroups(b *block) {
	if len(b.groups) == 0 || !b.has("depends_on") {
		return
	}
	listed := &b.attrs[len(b.attrs)-1]
	for _, group := range b.groups {
		all, _ := listed.value.(Tuple)
		others := slices.DeleteFunc(slices.Clone(all), func(v Value) bool {
			return slices.Contains(group.addresses, v.(keyword).source)
		})
		if len(others) < len(all) && n.declareGroup(group) {
			others = append(others, keyword{&expression{source: "local." + group.name}})
			listed.value = others
		}
	}
}

// declareGroup declares a group's local value, and reports whether the name now stands for the group.
func (n *namer) declareGroup(group groupList) bool {
	if at := slices.IndexFunc(n.groups, func(other groupList) bool { return other.name == group.name }); at >= 0 {
		return slices.Equal(n.groups[at].addresses, group.addresses)
	}
	if slices.Contains(n.taken, "local."+group.name) {
		return false
	}
	n.groups, n.taken = append(n.groups, group), append(n.taken, "local."+group.name)
	return true
}

// groupsAfter returns a block with the local value of each group whose last resource is b.
func (n *namer) groupsAfter(b *block) (blocks []block) {
	address := b.address()
	for _, group := range n.groups {
		if group.addresses[len(group.addresses)-1] == address {
			list := make(Tuple, len(group.addresses))
			for i, member := range group.addresses {
				list[i] = keyword{&expression{source: member}}
			}
			paragraph := block{comment: "The resources above under one name, for depends_on."}
			paragraph.set(group.name, list)
			blocks = append(blocks, block{kind: "locals", blocks: []block{paragraph}})
		}
	}
	return blocks
}
