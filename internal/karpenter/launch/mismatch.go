package launch

import (
	"slices"
	"strings"
)

// Mismatch is a label on which nodes that are running no longer meet their pool's requirements.
type Mismatch struct {
	// Path is the requirement's path, relative to the pool's spec.
	Path    []string
	Message string
	// All says that no running node can meet the pool's requirements. Otherwise it depends on the nodes.
	All bool
}

// Mismatches returns the requirements of p that a node which old launched may not meet. Karpenter counts such a node as
// drifted. The labels of p play no part, because Karpenter compares those by a hash.
func (p Pool) Mismatches(old Pool) (found []Mismatch) {
	p.Terms = slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool { return t.Origin != Requirement })
	for _, key := range p.keys() {
		terms := p.on(key)
		effect, all := old.failing(key, terms)
		if effect == "" {
			continue
		}
		shown := make([]string, len(terms))
		for i, t := range terms {
			shown[i] = t.String()
		}
		message := "the pool now requires " + strings.Join(shown, " and ") + ", " + effect
		found = append(found, Mismatch{Path: terms[len(terms)-1].Path, Message: message, All: all})
	}
	// Each requirement alone may leave some types, and all of them together none.
	if len(found) > 1 && p.Catalog != nil && old.Catalog != nil && !old.awaitsNewTypes() && !old.admitsNone() {
		matches := p.matcher()
		if !old.admitsAny(func(t Type) bool { return matches(t) != no }) {
			found[0].Message += "; no instance type that the pool admitted meets all of its requirements"
			found[0].All = true
		}
	}
	return found
}

// failing says which of the pool's nodes do not meet some terms on one key, as a clause. It returns "" if every node
// meets them, and true if no node does.
func (p Pool) failing(key string, terms []Term) (effect string, all bool) {
	const (
		some = "which some of its nodes may not meet"
		none = "which none of its nodes meets"
	)
	before := p.on(key)
	isNewExpression := func(t Term) bool { return len(t.Expressions) > 0 && !slices.ContainsFunc(before, t.equals) }
	wanted, had := intersect(terms), intersect(before)
	_, isClouds := p.Label(key)
	isAlwaysSet := func(t Term) bool { return t.Origin == Fact && t.Operator == "Exists" }
	mayLack := len(before) == 0 || (had.allowsAbsence() && !slices.ContainsFunc(before, isAlwaysSet))
	switch {
	case slices.ContainsFunc(terms, isNewExpression):
		return "and only Terraform knows whether its nodes meet that", false
	case len(before) == 0 && !isClouds && !p.Opaque && wanted.allowsAbsence():
		return "", false
	case len(before) == 0 && !isClouds && !p.Opaque:
		return "but its nodes do not have that label", true
	case had.within(wanted) && (!mayLack || wanted.allowsAbsence()):
		return "", false
	case had.and(wanted).isEmpty() && (!mayLack || !wanted.allowsAbsence()):
		return none, true
	case !p.Catalog.has(key) || key == CapacityLabel || p.admitsNone():
		return some, false
	}

	// answers has the first type with each answer.
	answers, asksForNew, meets := map[answer]Type{}, p.asksForNewTypes(), p.Catalog.test(key, wanted)
	for t := range p.Types() {
		a := meets(t)
		if _, found := answers[a]; !found && (a != perhaps || asksForNew) {
			answers[a] = t
		}
		if len(answers) > 1 {
			break
		}
	}
	example, fails := answers[no]
	_, undecided := answers[perhaps]
	switch {
	case undecided || p.namesNewTypes():
		return some, false
	case fails && len(answers) == 1:
		return none, true
	case fails:
		return "which some of its instance types do not meet, such as " + example.Name(), false
	case p.mayExcludeNewTypes(key, wanted):
		return some, false
	}
	return "", false
}

// mayExcludeNewTypes reports whether the pool may run a type that is newer than the catalog, and that wanted excludes
// by its name or its generation.
func (p Pool) mayExcludeNewTypes(key string, wanted constraint) bool {
	label, _ := p.Label(key)
	if wanted.open && !label.Number {
		return slices.ContainsFunc(wanted.values, func(value string) bool { return p.isNew(key, value) })
	}
	excludesLater := key == p.Catalog.generation && (!wanted.open || wanted.most < anyValue.most)
	return (label.PicksTypes || excludesLater) && !p.picksTypes()
}
