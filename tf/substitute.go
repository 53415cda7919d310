package tf

import (
	"slices"
	"strings"
)

// value returns a copy of v with a reference in place of each named value.
func (n *namer) value(v Value) Value { return mapLeaves(v, n.leaf) }

func (n *namer) leaf(v Value) Value {
	switch leaf := simplify(v).(type) {
	case String:
		if leaf.IsExpression() {
			return n.string(leaf)
		}
	case List:
		if leaf.alias != nil {
			if reference, ok := n.refer(leaf.alias, List{items: leaf.items}); ok {
				return reference
			}
		}
		if slices.ContainsFunc(leaf.items, String.IsExpression) {
			return List{items: n.strings(leaf.items)}
		}
	case Map:
		if leaf.alias != nil {
			if reference, ok := n.refer(leaf.alias, Map{entries: leaf.entries}); ok {
				return reference
			}
		}
		return Map{entries: n.value(leaf.entries).(Object)}
	}
	return v
}

func (n *namer) strings(all []String) []String {
	named := make([]String, len(all))
	for i, s := range all {
		named[i] = n.string(s)
	}
	return named
}

func (n *namer) string(s String) String {
	if !s.IsExpression() {
		return s
	}
	e := s.expr
	if e.alias != nil {
		unnamed := *e
		unnamed.alias = nil
		if reference, ok := n.refer(e.alias, String{expr: &unnamed}); ok {
			return reference
		}
	}
	switch {
	case e.ifTyped != nil && e.ifTyped.holds(n.variables):
		return n.string(e.ifTyped.short)
	case e.recipe != nil:
		return e.recipe.build(n.value(e.recipe.operands).(Tuple))
	case e.parts != nil:
		return Concat(n.strings(e.parts)...)
	}
	n.visitLocals(e.refs)
	return s
}

// refer returns a reference to a named value, which it declares the first time. It returns false if the value must be
// spelled out.
func (n *namer) refer(as *alias, value Value) (String, bool) {
	address, source := "local."+as.name, buildText(func(out []byte) []byte { return appendSource(out, value) })
	if source == address {
		n.comments[as.name] = as.comment
	}
	declared, isDeclared := n.sources[as.name]
	if slices.Contains(n.taken, address) || (isDeclared && declared != source) || isOwnName(source) {
		return String{}, false
	}
	if (!isDeclared || n.inData) && slices.ContainsFunc(inspect(value).refs, n.mustStayInBlock) {
		return String{}, false
	}
	if !isDeclared {
		n.sources[as.name], n.comments[as.name] = source, as.comment
		n.declare(as.name, value)
	}
	return String{expr: &expression{source: address, refs: []ref{{address: address}}}}, true
}

// isOwnName reports whether source is only a variable or a local value, which needs no second name.
func isOwnName(source string) bool {
	root, name, _ := strings.Cut(source, ".")
	return (root == "var" || root == "local") && isIdentifier(name)
}

// mustStayInBlock reports whether moving a reference from the current block to a local value would change its meaning.
func (n *namer) mustStayInBlock(r ref) bool {
	return r.startsWith("self", "each", "count") || (n.inData && r.isResource())
}
