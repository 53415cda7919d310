package launch

import (
	"math"
	"slices"
	"strconv"
)

// constraint is the values that some terms on one key allow together.
type constraint struct {
	// open says that every value within the bounds is allowed, except values. Otherwise only values are.
	open   bool
	values []string // sorted
	// bounded says that only the numbers from least to most are allowed.
	bounded     bool
	least, most int
}

var anyValue = constraint{open: true, most: math.MaxInt}

// constraint returns what the term allows. An expression is taken to allow as much as it could.
func (t Term) constraint() constraint {
	c := anyValue
	switch {
	case t.Operator == "DoesNotExist":
		return constraint{}
	case t.Operator == "NotIn":
		// An expression's source is no label's value, so it excludes nothing, but still makes the list not empty.
		c.values = sortedSet(slices.Concat(t.Values, t.Expressions))
	case t.Operator == "Exists" || len(t.Expressions) > 0:
	case t.Operator == "In":
		return constraint{values: sortedSet(slices.Clone(t.Values))}
	case len(t.Values) == 1:
		bound, _ := strconv.Atoi(t.Values[0])
		c.bounded = true
		switch t.Operator {
		case "Gt":
			c.least = bound + 1
		case "Gte":
			c.least = bound
		case "Lt":
			c.most = bound - 1
		case "Lte":
			c.most = bound
		}
	}
	return c
}

func sortedSet(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}

// intersect returns what all of the terms, which must have one key, allow together.
func intersect(terms []Term) constraint {
	c := anyValue
	for _, t := range terms {
		c = c.and(t.constraint())
	}
	return c
}

func (c constraint) and(other constraint) constraint {
	if c.open && !other.open {
		c, other = other, c
	}
	if !c.open {
		return constraint{values: slices.DeleteFunc(slices.Clone(c.values), other.lacks)}
	}
	both := constraint{
		open: true, bounded: c.bounded || other.bounded,
		least: max(c.least, other.least), most: min(c.most, other.most),
	}
	if both.least > both.most {
		return constraint{}
	}
	both.values = slices.DeleteFunc(sortedSet(slices.Concat(c.values, other.values)), both.lacks)
	return both
}

func (c constraint) has(value string) bool {
	if _, listed := slices.BinarySearch(c.values, value); listed == c.open {
		return false
	}
	if !c.bounded {
		return true
	}
	number, err := strconv.Atoi(value)
	return err == nil && c.least <= number && number <= c.most
}

func (c constraint) lacks(value string) bool { return !c.has(value) }

// isEmpty reports whether the constraint allows no value.
func (c constraint) isEmpty() bool { return !c.open && len(c.values) == 0 }

// allowsAbsence reports whether a node without the label meets the constraint. Karpenter decides this from the
// intersection alone: one that excludes a value acts as NotIn, even if another term said Exists or Gt.
func (c constraint) allowsAbsence() bool { return c.open == (len(c.values) > 0) }

// within reports whether other allows every value that c allows.
func (c constraint) within(other constraint) bool {
	if !c.open {
		return !slices.ContainsFunc(c.values, other.lacks)
	}
	inBounds := !other.bounded || (c.bounded && other.least <= c.least && c.most <= other.most)
	return other.open && inBounds && !slices.ContainsFunc(other.values, c.has)
}

// contradict reports whether no node can meet all of the terms, which must have one key: they allow no value, and one
// of them needs the label.
func contradict(terms []Term) bool {
	needsLabel := func(t Term) bool { return t.Operator != "DoesNotExist" && t.Operator != "NotIn" }
	return slices.ContainsFunc(terms, needsLabel) && intersect(terms).isEmpty()
}
