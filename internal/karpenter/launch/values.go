package launch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
)

func (t Term) isBound() bool { return slices.Contains([]string{"Gt", "Gte", "Lt", "Lte"}, t.Operator) }

// valuePath returns the path of one of the term's values, relative to the term.
func (t Term) valuePath(index int) []string {
	switch {
	case t.Origin == NodeLabel:
		return nil
	case len(t.Expressions) > 0: // index does not count the expressions
		return []string{"values"}
	}
	return []string{"values", check.Index(index)}
}

// checkForm reports a term that no node can meet, whatever instance types there are: it compares a word with a number,
// or lists only values that the label cannot have.
func (p Pool) checkForm(t Term) error {
	label, isClouds := p.Label(t.Key)
	if t.isBound() && isClouds && !label.Number {
		return check.Under("operator", fmt.Errorf("%s compares numbers, but the values of %s are not numbers, "+
			"so no node meets it; list the values with In or NotIn", t.Operator, t.Key))
	}
	isValid := func(value string) bool { return label.validate(value) == nil }
	if t.Operator != "In" || len(t.Expressions) > 0 || slices.ContainsFunc(t.Values, isValid) {
		return nil
	}
	var problems check.Problems
	for i, value := range t.Values {
		problems.At(t.valuePath(i), fmt.Errorf("no node can have this %s: %w", t.Key, label.validate(value)))
	}
	return problems.Err()
}

// termWarnings warns of each value that matches no node, and of a requirement that restricts nothing.
func (p Pool) termWarnings(t Term) error {
	var warnings check.Problems
	label, _ := p.Label(t.Key)
	c := t.constraint()
	switch count := len(t.Values) + len(t.Expressions); {
	case label.Counts != "" && c.has("0") && !c.allowsAbsence() && (t.Operator == "In" || c.most < anyValue.most):
		warnings.Warnf(warning.IneffectiveRequirement, "", "does not admit the types with no %s, which lack this "+
			"label; only those with a part of one have 0. To require that there is none, use DoesNotExist",
			label.Counts)
	case t.isBound():
		warnings.Nest("values", p.boundWarning(t, label))
	case t.Operator == "NotIn" && count == 0:
		warnings.Warnf(warning.IneffectiveRequirement, "",
			"NotIn has no values, so it excludes none; add the values, or remove the requirement")
	case t.Operator != "In" && t.Operator != "NotIn" && count > 0:
		warnings.Warnf(warning.IneffectiveRequirement, "values",
			"are ignored with the operator %s; use In or NotIn, or remove the values", t.Operator)
	default:
		for i, value := range t.Values {
			warnings.At(t.valuePath(i), p.valueWarning(t, value, label))
		}
	}
	return warnings.Err()
}

func (p Pool) valueWarning(t Term, value string, label Label) error {
	key := t.Key
	if err := label.validate(value); err != nil {
		return warning.IneffectiveRequirement.Errorf("has no effect, since no node can have this %s: %v", key, err)
	}
	family, _, _ := strings.Cut(value, ".")
	switch isRetired := slices.Contains(label.Retired, family); {
	case !p.Catalog.has(key) || key == CapacityLabel || p.Catalog.knows(key, value):
		return nil
	case isRetired && t.Operator == "NotIn":
		return nil
	case isRetired:
		return warning.UnknownInstanceType.Errorf("%s is retired, so it matches no instance type; remove it", value)
	}
	known := p.Catalog.values(key)
	nearest, _ := check.Nearest(value, known)
	if label.Number {
		distance := func(other string) int {
			a, _ := strconv.Atoi(value)
			b, _ := strconv.Atoi(other)
			return max(a-b, b-a)
		}
		nearest = slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	}
	if len(known) <= maxShown {
		nearest += ", of " + Few(known)
	}
	return warning.UnknownInstanceType.Errorf("no instance type in genhcl's catalog of %s has the %s %s, "+
		"so it matches nothing unless it is newer; the nearest is %s", p.Catalog.Date, key, value, nearest)
}

// boundWarning warns of a bound so far outside the label's range that it is probably in another unit, such as GiB in
// place of MiB.
func (p Pool) boundWarning(t Term, label Label) error {
	if label.Unit == "" || !p.Catalog.has(t.Key) || len(t.Values) != 1 {
		return nil
	}
	c := t.constraint()
	least, most := p.Catalog.span(t.Key)
	// No type has 512 GiB on a GPU, nor 512 Gbit/s, so a greater lower bound is in the right unit.
	isLower := t.Operator == "Gt" || t.Operator == "Gte"
	if (isLower && c.least > 2 && c.least < min(least, 512)) || (!isLower && c.most > 2*most) {
		return warning.IneffectiveRequirement.Errorf("every value of %s meets this bound, since instance types have "+
			"%d to %d %s; write the bound in that unit", t.Key, least, most, label.Unit)
	}
	return nil
}
