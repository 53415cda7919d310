package policyeval

import (
	"iter"
	"slices"
	"strings"
)

// matchAll contains only the pattern *. Samples are made from it when no test limits the values of a key.
var matchAll = []pattern{{{kind: star}}}

// candidates yields the choices to try for one key of a request. A choice is nil if the key is absent, and otherwise
// one string, or several for aws:TagKeys. Each choice passes every test in pass. The caller wants a choice that also
// fails the tests in fail, so a choice is skipped only if a yielded choice fails at least the same tests.
//
// pass and fail contain only tests on this key. whole contains the tests that the request must pass on all its keys,
// because a test on aws:TagKeys can forbid an aws:RequestTag key.
func (s *search) candidates(whole clause, key string, pass, fail clause) iter.Seq[[]pattern] {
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
		for sample := range s.samples(templates, rest, fail) {
			choices := [][]pattern{{sample}}
			if key == tagKeys {
				choices = s.extendSets(sets, sample, slices.Concat(rest, fail), outcomes)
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

// allowsAbsence reports whether a request without the key passes c, whose tests are all on that key.
func (c clause) allowsAbsence(key string) bool {
	requiresKey := func(t keyTest) bool { return !t.passesIfAbsent }
	return key != actionKey && key != targetKey && !slices.ContainsFunc(c, requiresKey)
}

// pickTemplates chooses the patterns to make sample values from. They are the patterns of one test that every value
// must match, or * if there is no such test. It prefers a test without wildcards, because then only the listed
// strings need to be tried. It also returns the other tests.
func (c clause) pickTemplates() (templates []pattern, rest clause) {
	i := slices.IndexFunc(c, func(t keyTest) bool { return t.limitsValues() && t.allLiteral })
	if i < 0 {
		i = slices.IndexFunc(c, keyTest.limitsValues)
	}
	if i < 0 {
		return matchAll, c
	}
	return c[i].patterns, slices.Concat(c[:i], c[i+1:])
}

// extendSets returns new sets of values for aws:TagKeys: the value alone, and each existing set with the value added.
//
// It skips a set that passes exactly the same tests as an earlier set, which outcomes records. Nothing is lost,
// because two such sets still pass the same tests after another value is added to both.
func (s *search) extendSets(sets [][]pattern, value pattern, tests clause, outcomes map[string]bool) [][]pattern {
	var added [][]pattern
	for _, set := range slices.Concat([][]pattern{nil}, sets) {
		if !s.spend(stepsPerState + stepsPerTest*(len(set)+len(tests))) {
			break
		}
		set = append(slices.Clip(set), value)
		var passed []int32
		for i := range tests {
			if s.passes(set, tests[i:i+1]) {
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
func (s *search) forbidsTag(c clause, key string) bool {
	tag, isTag := strings.CutPrefix(key, requestTag)
	return isTag && slices.ContainsFunc(c.testsOn(tagKeys), func(t keyTest) bool {
		return s.spend(stepsPerTest+len(tag)) && t.limitsValues() && t.allLiteral &&
			!s.overlapsAny(compilePattern(tag, ignoreCase), t.patterns)
	})
}

// passes reports whether the values of one key pass all the tests.
func (s *search) passes(values []pattern, tests clause) bool {
	for i := range tests {
		t := &tests[i]
		passes := t.passesIfAbsent
		for _, value := range values {
			passes = s.overlapsAny(value, t.patterns) != t.negated
			// One failing value decides a ForAllValues test, and one passing value decides any other test.
			if passes != t.forAll || s.ranOut() {
				break
			}
		}
		if !s.spend(stepsPerTest) || !passes {
			return false
		}
	}
	return true
}

func (s *search) overlapsAny(p pattern, patterns []pattern) bool {
	return slices.ContainsFunc(patterns, func(q pattern) bool { return s.overlaps(p, q) })
}
