package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
)

// Check reports a pool that can launch nothing, and warns of terms that hardly do what was meant. Each problem's path
// is relative to the pool's spec.
func (p Pool) Check() (warnings check.Problems, err error) {
	var problems check.Problems
	for _, t := range p.Terms {
		if t.Origin != Fact {
			problems.At(t.Path, p.checkForm(t))
			warnings.At(t.Path, p.termWarnings(t))
		}
	}
	if len(problems) > 0 {
		return nil, problems.Err()
	}
	switch {
	case !p.contradicts() && (p.Catalog == nil || p.hasRoom()): // nearly every pool, so it is tried first
		p.checkMinValues(&problems, &warnings)
		warnings.Nest("", p.unsuitableWarnings())
	case !p.CanLaunch():
		problems.At(p.conflict())
	case p.namesNewTypes(): // each such name has its warning
	case p.admitsNone():
		warnings.At(p.Terms[len(p.Terms)-1].Path, warning.UnknownInstanceType.Errorf("no instance type in genhcl's "+
			"catalog of %s meets the pool's requirements and suits its class, so the pool launches nothing unless a "+
			"newer type does", p.Catalog.Date))
	default:
		problems.Nest("", p.checkLimits())
	}
	return warnings, problems.Err()
}

// conflict returns the error for a pool that can launch nothing, and its path. The error names a smallest set of terms
// and filters that are at odds: it drops each in turn, and keeps it out if the rest still cannot launch.
func (p Pool) conflict() (path []string, err error) {
	p.Terms, p.Filters = slices.Clone(p.Terms), slices.Clone(p.Filters)
	contradicts := p.contradicts()
	if contradicts {
		p.Catalog, p.Filters = nil, nil
	}
	for i := range slices.Backward(p.Filters) {
		without := p
		if without.Filters = slices.Delete(slices.Clone(p.Filters), i, i+1); !without.CanLaunch() {
			p = without
		}
	}
	for i := range slices.Backward(p.Terms) {
		without := p
		if without.Terms = slices.Delete(slices.Clone(p.Terms), i, i+1); !without.CanLaunch() {
			p = without
		}
	}

	var own, facts []string
	for _, t := range p.Terms {
		if t.Origin == Fact {
			facts = append(facts, t.Why)
		} else {
			own, path = append(own, t.String()+p.rangeOf(t)), t.Path
		}
	}
	for _, f := range p.Filters {
		facts = append(facts, f.Why)
	}
	message := "no instance type fits"
	switch {
	case len(own) > 0 && contradicts:
		message = "no node can meet " + strings.Join(own, " together with ")
	case len(own) > 0:
		message = "no instance type meets " + strings.Join(own, " together with ")
	}
	if len(facts) > 0 {
		message += ", since " + strings.Join(facts, ", and ")
	}
	fix := map[bool]string{true: "change or remove one of them", false: "change or remove it"}[len(own) > 1]
	if len(facts) > 0 && !contradicts {
		fix = "change the pool or its class"
	}
	return path, errors.New(message + "; the pool would get no usable node, so " + fix)
}

// rangeOf returns the range and the unit of a term's label in brackets, or "" if the label has no unit.
func (p Pool) rangeOf(t Term) string {
	label, _ := p.Label(t.Key)
	if label.Unit == "" || !p.Catalog.has(t.Key) {
		return ""
	}
	least, most := p.Catalog.span(t.Key)
	return fmt.Sprintf(" (types have %d to %d %s)", least, most, label.Unit)
}

// unsuitableWarnings warns of each type or family that the pool lists, but that its class rules out.
func (p Pool) unsuitableWarnings() error {
	if p.Catalog == nil || len(p.Filters) == 0 || !p.picksTypes() {
		return nil
	}
	unfiltered := p
	unfiltered.Filters = nil
	types := slices.Collect(unfiltered.Types())
	var warnings check.Problems
	for _, t := range p.Terms {
		if !p.picks(t) {
			continue
		}
		for _, filter := range p.Filters {
			suits := map[string]bool{}
			for _, admitted := range types {
				value := admitted.Get(t.Key)
				suits[value] = suits[value] || filter.meets(admitted) != no
			}
			for i, value := range t.Values {
				if ok, found := suits[value]; found && !ok {
					warnings.At(slices.Concat(t.Path, t.valuePath(i)), warning.UnsuitableInstanceType.Errorf(
						"%s gives no usable node, since %s; remove it", value, filter.Why))
				}
			}
		}
	}
	return warnings.Err()
}

// checkMinValues reports each requirement whose minValues the admitted instance types cannot reach.
func (p Pool) checkMinValues(problems, warnings *check.Problems) {
	for _, t := range p.Terms {
		if t.MinValues == 0 {
			continue
		}
		count, why := p.countValues(t.Key, t.MinValues)
		path := append(slices.Clip(t.Path), "minValues")
		switch {
		case count >= t.MinValues:
		case p.BestEffort:
			warnings.At(path, warning.IneffectiveRequirement.Errorf("is %d, but %s, so Karpenter always relaxes it; "+
				"lower or remove it", t.MinValues, why))
		default:
			problems.At(path, fmt.Errorf("is %d, but %s, so Karpenter launches no node from the pool; "+
				"lower or remove it, or admit more types", t.MinValues, why))
		}
	}
}

// countValues returns the most values of a label that the pool's instance types can have, and a clause that says so.
// It stops counting at enough.
func (p Pool) countValues(key string, enough int) (count int, why string) {
	label, isClouds := p.Label(key)
	c := intersect(p.on(key))
	facts := intersect(slices.DeleteFunc(p.on(key), func(t Term) bool { return t.Origin != Fact }))
	switch {
	case !isClouds:
		return 0, "Karpenter counts the values that instance types have, and " + key + " is a custom label"
	case label.PicksTypes && !c.open && len(c.values) < enough:
		return len(c.values), fmt.Sprintf("the pool's requirements and labels together allow %d", len(c.values))
	case !facts.open && len(facts.values) < enough:
		return len(facts.values), fmt.Sprintf("the number of values of %s on the class's nodes is %d",
			key, len(facts.values))
	case !p.Catalog.has(key) || p.namesNewTypes() || (key == CapacityLabel && facts.has("reserved")):
		return enough, ""
	}
	seen := map[string]bool{}
	for t := range p.Types() {
		if !p.Fits(t) {
			continue
		}
		for value := range strings.SplitSeq(t.Get(key), ",") {
			if value != Absent {
				seen[value] = true
			}
		}
		if len(seen) >= enough || seen[Unknown] {
			return enough, ""
		}
	}
	return len(seen), fmt.Sprintf("the number of values of %s among the instance types that the pool admits, "+
		"and that fit within its limits, is %d", key, len(seen))
}
