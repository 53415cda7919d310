package policyeval

import (
	"iter"
	"slices"
	"strings"
)

// anyText is the pattern *. Samples are made from it when no test limits the values of a key.
var anyText = []pattern{{{kind: anyRun}}}

// values yields the values to try for one key of a request: none, one text, or for aws:TagKeys several.
// Each choice passes every test in pass. The caller wants a choice that also fails the tests in fail, so
// a choice is skipped only if one that is yielded fails at least the same tests.
//
// pass and fail hold only tests on this key. whole holds the tests that the request must pass on all of
// its keys, because a test on aws:TagKeys can forbid an aws:RequestTag key.
func (s *search) values(whole clause, key string, pass, fail clause) iter.Seq[[]pattern] {
	return func(yield func([]pattern) bool) {
		if pass.allowsAbsence(key) && !yield(nil) {
			return
		}
		if s.forbidsTag(whole, key) {
			return
		}
		guides, rest := pass.guides()
		var sets [][]pattern
		outcomes := map[string]bool{}
		for text := range s.samples(guides, rest, fail) {
			choices := [][]pattern{{text}}
			if key == tagKeys {
				choices = s.newSets(sets, text, slices.Concat(rest, fail), outcomes)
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

// allowsAbsence reports whether a request without the key passes tests that are all on that key.
func (c clause) allowsAbsence(key string) bool {
	return key != actionKey && key != targetKey && !slices.ContainsFunc(c, func(t test) bool { return !t.ifAbsent })
}

// guides picks one of the tests on a key whose patterns every value must match, and returns the other
// tests too. A test that lists its texts is best, since only those texts need to be tried.
func (c clause) guides() (patterns []pattern, rest clause) {
	at := slices.IndexFunc(c, func(t test) bool { return t.limitsValues() && t.listsTexts })
	if at < 0 {
		at = slices.IndexFunc(c, test.limitsValues)
	}
	if at < 0 {
		return anyText, c
	}
	return c[at].patterns, slices.Concat(c[:at], c[at+1:])
}

// newSets returns the text alone, and each set with the text added. Two sets that pass the same tests still do
// when a text is added to both, so it leaves out a set whose outcome has been seen.
func (s *search) newSets(sets [][]pattern, text pattern, tests clause, outcomes map[string]bool) (added [][]pattern) {
	for _, set := range slices.Concat([][]pattern{nil}, sets) {
		if !s.spend(stepsPerState + stepsPerTest*(len(set)+len(tests))) {
			break
		}
		set = append(slices.Clip(set), text)
		var passed []int32
		for i := range tests {
			if s.passes(set, tests[i:i+1]) {
				passed = append(passed, int32(i))
			}
		}
		if isNew(outcomes, passed) {
			added = append(added, set)
		}
	}
	return added
}

// forbidsTag reports whether the key is for a tag of the request, and c lists the tags that a request may
// set without that one.
func (s *search) forbidsTag(c clause, key string) bool {
	tag, isTag := strings.CutPrefix(key, requestTag)
	return isTag && slices.ContainsFunc(c.on(tagKeys), func(t test) bool {
		return s.spend(stepsPerTest+len(tag)) && t.limitsValues() && t.listsTexts &&
			!s.matchesOne(compile(tag, caseless), t.patterns)
	})
}

// passes reports whether the values of one key pass all the tests.
func (s *search) passes(values []pattern, tests clause) bool {
	for i := range tests {
		t := &tests[i]
		passes := t.ifAbsent
		for _, value := range values {
			if passes = s.matchesOne(value, t.patterns) != t.negated; passes != t.forAll || s.ranOut() {
				break
			}
		}
		if !s.spend(stepsPerTest) || !passes {
			return false
		}
	}
	return true
}

// matchesOne reports whether p overlaps one of the patterns.
func (s *search) matchesOne(p pattern, patterns []pattern) bool {
	return slices.ContainsFunc(patterns, func(q pattern) bool { return s.overlaps(p, q) })
}
