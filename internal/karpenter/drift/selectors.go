package drift

import (
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// selection is the old and the new terms of one selector.
type selection struct {
	change
	before, after tf.Tuple
}

func (e edit) selection(field string) selection {
	s := selection{change: change{[]string{field}, get(e.from.fields, field), get(e.to.fields, field)}}
	s.before, _ = s.old.(tf.Tuple)
	s.after, _ = s.next.(tf.Tuple)
	return s
}

// covers reports whether the terms in wide select everything that the terms in narrow select. A term selects what
// matches all its fields, so a term with fewer fields selects more. The exception is an AMI's name with no owner, which
// selects only the account's own AMIs and Amazon's.
func covers(wide, narrow tf.Tuple) bool {
	return !slices.ContainsFunc(narrow, func(term tf.Value) bool {
		return !slices.ContainsFunc(wide, func(other tf.Value) bool {
			return !slices.ContainsFunc(ruleSet{}.diff(nil, term, other), func(c change) bool {
				anyValue := c.old != nil && len(c.path) == 2 && values.Text(c.next) == "*"
				if c.next == nil {
					return slices.Equal(c.path, []string{"owner"}) && get(other, "name") != nil
				}
				return !anyValue && !c.sameExpression()
			})
		})
	})
}

// exact returns the value of one key in each term. It returns nil unless every term names a single thing in that way.
func exact(terms tf.Tuple, key string) (names []string) {
	for _, term := range terms {
		name := text(term, key)
		if name == "" || strings.ContainsAny(name, "*?") {
			return nil
		}
		names = append(names, name)
	}
	return names
}

// disjoint reports whether both sides name their things by one key, and have none in common.
func (s selection) disjoint(key string) bool {
	before, after := exact(s.before, key), exact(s.after, key)
	return before != nil && after != nil &&
		!slices.ContainsFunc(before, func(name string) bool { return slices.Contains(after, name) })
}

func (s selection) same() bool { return covers(s.after, s.before) && covers(s.before, s.after) }

func (e edit) selected(s selection, effect impact.Effect, why string) []impact.Reason {
	return []impact.Reason{e.at(s.change, e.drifted(effect, describe(inBrief(s.old), inBrief(s.next)), why))}
}

// inBrief returns a list of terms as text, such as "subnet-1, tier=private". It returns any other value unchanged.
func inBrief(selector tf.Value) tf.Value {
	terms, isList := selector.(tf.Tuple)
	if !isList {
		return selector
	}
	alternatives := make([]string, len(terms))
	for i, term := range terms {
		var parts []string
		for path, value := range values.Walk(term) {
			showsKey := len(path) == 2 || (len(path) == 1 && strings.HasPrefix(path[0], "owner"))
			if s, isString := value.(tf.String); isString && showsKey {
				parts = append(parts, path[len(path)-1]+"="+s.String())
			} else if isString {
				parts = append(parts, s.String())
			}
		}
		alternatives[i] = strings.Join(parts, " and ")
	}
	return tf.Text(strings.Join(alternatives, ", "))
}

func (e edit) subnets(change) []impact.Reason {
	switch s := e.selection("subnetSelectorTerms"); {
	case covers(s.after, s.before):
		return nil
	case s.disjoint("id"):
		return e.selected(s, impact.Replace, ", so no node is in a selected subnet, and every node is replaced")
	default:
		return e.selected(s, impact.MayReplace, ", so a node is replaced if its subnet is no longer selected")
	}
}

func (e edit) reservations(change) []impact.Reason {
	s := e.selection("capacityReservationSelectorTerms")
	if covers(s.after, s.before) {
		return nil
	}
	return e.selected(s, impact.MayReplace, ", so a node is replaced if its reservation is no longer selected")
}

func (e edit) securityGroups(change) []impact.Reason {
	switch s := e.selection("securityGroupSelectorTerms"); {
	case s.same():
		return nil
	case (exact(s.before, "id") != nil && exact(s.after, "id") != nil) ||
		(exact(s.before, "name") != nil && exact(s.after, "name") != nil):
		return e.selected(s, impact.Replace, ", so every node has the wrong security groups, and is replaced")
	default:
		return e.selected(s, impact.MayReplace, ", so every node is replaced unless the same groups are selected")
	}
}

const requirementsField = "template.spec.requirements"

// hidesRequirement reports whether an expression gives the key or the operator of one of a pool's requirements.
func (s *spec) hidesRequirement() bool {
	requirements, _ := get(s.fields, requirementsField).(tf.Tuple)
	return slices.ContainsFunc(requirements, func(r tf.Value) bool {
		return isExpression(get(r, "key")) || isExpression(get(r, "operator"))
	})
}

func (e edit) requirements(c change) (reasons []impact.Reason) {
	if e.from.hidesRequirement() || e.to.hidesRequirement() {
		reasons = append(reasons, e.at(c, e.hidden(c)))
	}
	for _, mismatch := range e.next.pool(e.to.name).Launch.Mismatches(e.old.pool(e.from.name).Launch) {
		reason := e.drifted(impact.MayReplace, mismatch.Message, "; any such node is replaced")
		if mismatch.All {
			reason = e.drifted(impact.Replace, mismatch.Message, ", so every node is replaced")
		}
		reason.Path = slices.Concat([]string{poolsKey, e.to.name}, mismatch.Path)
		reasons = append(reasons, e.unlessKept(values.SplitPath(requirementsField), reason))
	}
	return append(reasons, e.newlyAllowed()...)
}

// newlyAllowed says which kinds of node the pool can launch that it could not. That does nothing to running nodes, but
// is easy to miss, above all when a pool's first requirement replaces the defaults.
func (e edit) newlyAllowed() []impact.Reason {
	path := values.SplitPath(requirementsField)
	hadDefaults, hasDefaults := !e.from.written(path), !e.to.written(path)
	if e.old.takesOver() && (hadDefaults || hasDefaults) { // the pool may keep requirements of its own
		return nil
	}
	names := e.next.pool(e.to.name).Launch.NewlyAllowed(e.old.pool(e.from.name).Launch)
	if names == nil {
		return nil
	}
	message := "the pool now allows what it did not: " + strings.Join(names, ", ")
	if hadDefaults && !hasDefaults {
		message += ". A pool's own requirements replace all the defaults"
	}
	return []impact.Reason{e.at(change{path, tf.Tuple{}, tf.Tuple{}}, stays(message))}
}
