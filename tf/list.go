package tf

import (
	"fmt"
	"slices"
)

// List is a list of strings: either separate items, or one expression that evaluates to the whole list.
// The zero List is unset, and is left out of the output.
type List struct {
	items []String
	whole *expression
	alias *alias // set by [List.Named], unless whole is set
}

// ListOf returns a list whose items may each be text or an expression.
func ListOf(items ...String) List {
	return List{items: append(make([]String, 0, len(items)), items...)}
}

// TextList returns a list of literal text.
func TextList(items ...string) List {
	list := List{items: make([]String, len(items))}
	for i, item := range items {
		list.items[i] = Text(item)
	}
	return list
}

// ListExpr returns a Terraform expression that evaluates to a list.
func ListExpr(source string) List { return Expr(source).AsList() }

// AsList treats a reference, or any other single expression, as a list.
func (s String) AsList() List { return List{whole: s.asCollection("list")} }

// asCollection returns the expression in s, for use as a list or a map. It returns nil if s is unset, and an invalid
// expression if s is text or a template, which can only be a string.
func (s String) asCollection(kind string) *expression {
	if s.IsZero() || s.singleExpression() != nil {
		return s.expr
	}
	return &expression{err: fmt.Errorf("%q is a string, not a %s; use an expression that returns a %[2]s", s, kind)}
}

// ConcatLists returns the items of the lists, in order, as one list.
func ConcatLists(lists ...List) List {
	lists = slices.DeleteFunc(append(make([]List, 0, 8), lists...), List.IsEmpty)
	if len(lists) == 1 {
		return lists[0]
	}
	if slices.ContainsFunc(lists, func(l List) bool { return l.whole != nil }) {
		pieces := make(Tuple, len(lists))
		for i, list := range lists {
			pieces[i] = list
		}
		return Call("flatten", pieces).AsList() // unlike concat, flatten accepts sets
	}
	var joined List
	for _, list := range lists {
		joined.items = append(joined.items, list.items...)
	}
	return joined
}

// Or returns the list, or fallback if the list is empty. If the list is an expression, Terraform makes the choice.
func (l List) Or(fallback List) List {
	switch {
	case l.IsEmpty():
		return fallback
	case l.whole == nil:
		return l
	}
	return Call("coalescelist", Call("flatten", Tuple{l}), fallback).AsList()
}

// IsEmpty reports whether the list is known to have no items. It is false for an expression.
func (l List) IsEmpty() bool { return len(l.items) == 0 && l.whole == nil }

// IsZero reports whether the list is unset. An empty list counts as set.
func (l List) IsZero() bool { return l.items == nil && l.whole == nil }

// Items returns a copy of the items, or false if the whole list is an expression.
func (l List) Items() ([]String, bool) {
	items := make([]String, 0, 8) // with a constant capacity, the copy can stay on the caller's stack
	return append(items, l.items...), l.whole == nil
}

// Expression returns the expression for the whole list. The result is unset if the list has separate items.
func (l List) Expression() String { return String{expr: l.whole} }

// Err returns an error if the list contains an invalid expression, or text that is not UTF-8.
func (l List) Err() error { return inspect(l).err }
