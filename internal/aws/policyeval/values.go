package policyeval

import (
	"iter"
	"slices"
	"strings"
)

// matchAll contains only the pattern *. Example values are built from * if no condition limits the values of a key.
var matchAll = []pattern{{{kind: star}}}

// candidates yields the choices to try for one key of a request. A choice is nil if the key is absent, and otherwise
// one string, or several for aws:TagKeys. Each choice passes every condition in pass. The caller wants a choice that
// also fails the conditions in fail, so a choice is skipped only if a yielded choice fails at least the same
// conditions.
//
// pass and fail contain only conditions on this key. whole contains the conditions that the request must pass on all
// its keys, because a condition on aws:TagKeys can forbid an aws:RequestTag key.
func (s *search) candidates(whole requestSet, key string, pass, fail requestSet) iter.Seq[[]pattern] {
	return func(yield func([]pattern) bool) {
		if pass.allowsAbsence(key) && !yield(nil) {
			return
		}
		if s.forbidsTag(whole, key) {
			return
		}
		templates, rest := pass.pickTemplates()
		var sets [][]pattern
		outcomes := map[string]bool{}
		for example := range s.examples(templates, rest, fail) {
			choices := [][]pattern{{example}}
			if key == tagKeys {
				choices = s.extendSets(sets, example, slices.Concat(rest, fail), outcomes)
				sets = append(sets, choices...)
			}
			for _, choice := range choices {
				if s.ranOut() || (s.passes(choice, rest) && !yield(choice)) {
					return
				}
			}
		}
	}
}

// allowsAbsence reports whether a request without the key passes the conditions in c, which must all be on that key.
func (c requestSet) allowsAbsence(key string) bool {
	requiresKey := func(cond condition) bool { return !cond.passesIfAbsent }
	return key != actionKey && key != targetKey && !slices.ContainsFunc(c, requiresKey)
}

// pickTemplates chooses the patterns to build example values from. They are the patterns of one condition that every
// value must match, or * if there is no such condition. It prefers a condition without wildcards, because then only the
// listed strings need to be tried. It also returns the other conditions.
func (c requestSet) pickTemplates() (templates []pattern, rest requestSet) {
	i := slices.IndexFunc(c, func(cond condition) bool { return cond.limitsValues() && cond.allLiteral })
	if i < 0 {
		i = slices.IndexFunc(c, condition.limitsValues)
	}
	if i < 0 {
		return matchAll, c
	}
	return c[i].patterns, slices.Concat(c[:i], c[i+1:])
}

// extendSets returns new sets of values for aws:TagKeys: the value alone, and each existing set with the value added.
//
// It skips a set that passes exactly the same conditions as an earlier set; outcomes records the earlier results.
// Nothing is lost, because two such sets still pass the same conditions after another value is added to both.
func (s *search) extendSets(
	sets [][]pattern, value pattern, conditions requestSet, outcomes map[string]bool,
) [][]pattern {
	var added [][]pattern
	for _, set := range slices.Concat([][]pattern{nil}, sets) {
		if !s.spend(stepsPerState + stepsPerCheck*(len(set)+len(conditions))) {
			break
		}
		set = append(slices.Clip(set), value)
		var passed []int32
		for i := range conditions {
			if s.passes(set, conditions[i:i+1]) {
				passed = append(passed, int32(i))
			}
		}
		if addIfNew(outcomes, passed) {
			added = append(added, set)
		}
	}
	return added
}

// forbidsTag reports whether key is aws:RequestTag/NAME, and c limits aws:TagKeys to a list that does not have NAME.
// A request in c then cannot have the key.
func (s *search) forbidsTag(c requestSet, key string) bool {
	tag, isTag := strings.CutPrefix(key, requestTag)
	return isTag && slices.ContainsFunc(c.conditionsOn(tagKeys), func(cond condition) bool {
		return s.spend(stepsPerCheck+len(tag)) && cond.limitsValues() && cond.allLiteral &&
			!s.overlapsAny(compilePattern(tag, ignoreCase), cond.patterns)
	})
}

// passes reports whether the values of one key pass all the conditions.
func (s *search) passes(values []pattern, conditions requestSet) bool {
	for i := range conditions {
		cond := &conditions[i]
		passes := cond.passesIfAbsent
		for _, value := range values {
			passes = s.overlapsAny(value, cond.patterns) != cond.negated
			// One failing value decides a ForAllValues condition, and one passing value decides any other condition.
			if passes != cond.forAll || s.ranOut() {
				break
			}
		}
		if !s.spend(stepsPerCheck) || !passes {
			return false
		}
	}
	return true
}

func (s *search) overlapsAny(p pattern, patterns []pattern) bool {
	return slices.ContainsFunc(patterns, func(q pattern) bool { return s.overlaps(p, q) })
}
