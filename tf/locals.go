package tf

import (
	"slices"
	"strings"
)

// namer replaces the named values in a stack's blocks with references, and declares all local values in the order in
// which a reader needs them.
type namer struct {
	taken    []string          // the addresses of the local values that are not the namer's to declare
	sources  map[string]string // the source of each named value that is declared
	declared []attribute       // the local values, each after the local values that it uses
	comments map[string]string
	visited  []*local
	groups   []groupList
	// variables are those that the stack declares, for [IfTyped].
	variables []Variable
	// inData is set inside a data source. Terraform delays reading a data source that refers to a resource with pending
	// changes, but not if the reference goes through a local value.
	inData bool
}

// withNames returns valid blocks as they are written in HCL. It changes the blocks.
func (s *Stack) withNames(blocks []block) []block {
	n := namer{taken: slices.Clone(s.Elsewhere), sources: map[string]string{}, comments: map[string]string{}}
	n.variables = s.snapshot().variables
	for i := range blocks {
		for _, r := range blocks[i].uses {
			if r.startsWith("local") && !slices.Contains(n.taken, r.address) {
				n.taken = append(n.taken, r.address)
			}
		}
	}
	for i := range blocks {
		n.useGroups(&blocks[i])
	}
	named, sharedIndex := make([]block, 0, len(blocks)+4), 0
	for _, b := range blocks {
		if b.kind == "locals" {
			continue
		}
		start := len(n.declared)
		n.inData = b.kind == "data"
		n.block(&b)
		switch b.kind {
		case "terraform", "provider", "variable":
			sharedIndex = len(named) + 1
		case "resource":
			if own := n.takeObjects(start); !own.isEmpty() {
				own.heading, b.heading = b.heading, ""
				named = append(named, own)
			}
		}
		named = append(append(named, b), n.groupsAfter(&b)...)
	}
	if len(n.declared) == 0 {
		return named
	}
	return slices.Insert(named, sharedIndex, n.localsBlock(n.declared))
}

// takeObjects removes the objects from the local values that were declared since start, and returns them as a block.
// An object is long, so it reads best next to the resource that uses it.
func (n *namer) takeObjects(start int) block {
	var objects []attribute
	rest := slices.DeleteFunc(n.declared[start:], func(local attribute) bool {
		_, isObject := local.value.(Object)
		if isObject {
			objects = append(objects, local)
		}
		return isObject
	})
	n.declared = n.declared[:start+len(rest)]
	return n.localsBlock(objects)
}

// localsBlock returns a block with one paragraph for each comment. A paragraph follows the paragraphs that it uses, and
// has its lists last.
func (n *namer) localsBlock(locals []attribute) block {
	b, started := block{kind: "locals"}, map[string]bool{}
	var add func(comment string)
	add = func(comment string) {
		if started[comment] {
			return
		}
		started[comment] = true
		var others, lists []attribute
		for _, local := range locals {
			if n.comments[local.name] != comment {
				continue
			}
			for _, r := range inspect(local.value).refs {
				if name, isLocal := strings.CutPrefix(r.address, "local."); isLocal {
					add(n.comments[name])
				}
			}
			if spansLines(local.value) {
				lists = append(lists, local)
			} else {
				others = append(others, local)
			}
		}
		if attrs := slices.Concat(others, lists); len(attrs) > 0 {
			b.blocks = append(b.blocks, block{comment: comment, attrs: attrs})
		}
	}
	for _, local := range locals {
		add(n.comments[local.name])
	}
	return b
}

func (n *namer) block(b *block) {
	// Neither a variable's validation nor a destroy provisioner may refer to a local value.
	if b.kind == "variable" || b.kind == "provisioner" {
		n.visitLocalsIn(b)
		return
	}
	for i, attr := range b.attrs {
		if attr.hasNames && !attr.constant {
			b.attrs[i].value = n.value(attr.value)
		}
	}
	for i := range b.blocks {
		n.block(&b.blocks[i])
	}
}

func (n *namer) visitLocalsIn(b *block) {
	for _, attr := range b.attrs {
		if attr.hasNames {
			n.visitLocals(inspect(attr.value).refs)
		}
	}
	for i := range b.blocks {
		n.visitLocalsIn(&b.blocks[i])
	}
}

// visitLocals declares each result of [Local] among the references.
func (n *namer) visitLocals(refs []ref) {
	for _, r := range refs {
		if r.local != nil && !slices.Contains(n.visited, r.local) {
			n.visited = append(n.visited, r.local)
			n.declare(r.local.name, r.local.value)
		}
	}
}

func (n *namer) declare(name string, value Value) {
	inData := n.inData
	n.inData = false
	value = n.value(value)
	n.declared, n.inData = append(n.declared, attribute{name: name, value: value}), inData
}
