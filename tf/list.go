package tf

import (
	"fmt"
	"slices"
)

// List is a list of strings: either its items, or one expression that yields
// them all. The zero List is unset, and is left out of the output.
type List struct {
	items []String
	whole String
}

// ListOf returns a list whose items may each be text or an expression.
func ListOf(items ...String) List {
	return List{items: append([]String{}, items...)}
}

// TextList returns a list of literal text.
func TextList(items ...string) List {
	list := List{items: make([]String, len(items))}
	for i, item := range items {
		list.items[i] = Text(item)
	}
	return list
}

// ListExpr returns the list that a Terraform expression yields.
func ListExpr(source string) List { return Expr(source).AsList() }

// AsList takes a reference, or any other expression, to yield a list.
func (s String) AsList() List { return List{whole: s.yielding("list")} }

// yielding refuses what can only be a string. An unset value stays unset.
func (s String) yielding(kind string) String {
	if s.IsZero() || s.sole() != nil {
		return s
	}
	return Invalid(fmt.Errorf("%q is a string, and no %s", s, kind))
}

// ConcatLists returns the items of the lists, in order, as one list.
func ConcatLists(lists ...List) List {
	lists = slices.DeleteFunc(slices.Clone(lists), List.IsEmpty)
	if len(lists) == 1 {
		return lists[0]
	}
	var joined List
	pieces, known := make(Tuple, len(lists)), true
	for i, list := range lists {
		joined.items = append(joined.items, list.items...)
		pieces[i], known = list, known && list.whole.IsZero()
	}
	if !known {
		return List{whole: Call("flatten", pieces)} // unlike concat, it takes sets
	}
	return joined
}

// Or returns the list, or fallback if it has no item. For an expression, Terraform decides.
func (l List) Or(fallback List) List {
	switch {
	case l.IsEmpty():
		return fallback
	case l.whole.IsZero():
		return l
	}
	return List{whole: Call("coalescelist", Call("flatten", Tuple{l}), fallback)}
}

// IsEmpty reports whether the list is known to have no item.
func (l List) IsEmpty() bool { return len(l.items) == 0 && l.whole.IsZero() }

// IsZero reports whether the list is unset. An empty list is set.
func (l List) IsZero() bool { return l.items == nil && l.whole.IsZero() }

// Items returns a copy of the items, or false if the whole list is an expression.
func (l List) Items() ([]String, bool) {
	items := make([]String, 0, 8) // which, inlined, stays on the caller's stack
	return append(items, l.items...), l.whole.IsZero()
}

// Expression returns the one expression that yields the list. It is unset if there is none.
func (l List) Expression() String { return l.whole }

// Err reports a malformed expression in the list.
func (l List) Err() error { return inspect(l).err }

// plain returns the list as the simpler value that it stands for.
func (l List) plain() Value {
	if !l.whole.IsZero() {
		return l.whole
	}
	tuple := make(Tuple, len(l.items))
	for i, item := range l.items {
		tuple[i] = item
	}
	return tuple
}
