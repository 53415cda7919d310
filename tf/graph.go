package tf

import "slices"

// graph says which of a stack's resources wait for which. A resource is its position in resources and blocks. The graph
// is used to leave out of depends_on what the other dependencies imply.
//
// Every path orders a first apply and a destroy, but not every path orders an update. Terraform 1.5 drops a resource
// that does not change from an apply, and with it the ordering of its neighbours, unless the resource has a condition.
// A new policy could then reach IAM after the controller that needs it, because the attachment between them is
// unchanged. So only a resource with a condition counts as passing an ordering on. A local value always does.
type graph struct {
	resources []Resource
	blocks    []block
	positions map[*Meta]int
	byAddress map[string]int
	after     [][]int // for each resource, the resources from its [Meta.After]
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

// implied marks the resources that a resource waits for even if its depends_on does not list them.
func (g *graph) implied(start int) []bool {
	implied, expanded := make([]bool, len(g.blocks)), make([]bool, len(g.blocks))
	expanded[start] = true
	queue := g.waitsFor(start)
	for _, other := range queue {
		implied[other] = true
	}
	for queue = append(queue, g.after[start]...); len(queue) > 0; queue = queue[1:] {
		if current := queue[0]; !expanded[current] && g.passesOrderOn(current) {
			expanded[current] = true
			for _, other := range append(g.waitsFor(current), g.after[current]...) {
				if !implied[other] {
					implied[other], queue = true, append(queue, other)
				}
			}
		}
	}
	return implied
}

func isRepetition(attr attribute) bool { return attr.name == "count" || attr.name == "for_each" }

// passesOrderOn reports whether a resource takes part in every apply: it has a condition, and is known to have an
// instance.
func (g *graph) passesOrderOn(i int) bool {
	b, lifecycle := &g.blocks[i], &g.resources[i].meta().Lifecycle
	if b.kind != "resource" || len(lifecycle.Preconditions)+len(lifecycle.Postconditions) == 0 {
		return false
	}
	at := slices.IndexFunc(b.attrs, isRepetition)
	if at < 0 {
		return true
	}
	instances, _ := b.attrs[at].value.(Object)
	return len(instances) > 0
}
