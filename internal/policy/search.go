package policy

import (
	"maps"
	"slices"
	"strings"
)

// answer is that of a search, which may give up.
type answer uint8

const (
	no answer = iota
	yes
	gaveUp
)

// search compares clauses, within a budget that policies which people write stay far below.
type search struct{ spent int }

const (
	// freeStates is what any one step may have, and mostStates what all may have beyond that.
	freeStates = 400
	mostStates = 50_000
)

// affords is asked for each state of a step, with the count so far.
func (s *search) affords(states int) bool {
	if states > freeStates {
		s.spent++
	}
	return states <= freeStates || s.spent <= mostStates
}

// meets reports whether some request may be in both clauses.
func (s *search) meets(c, other clause) bool {
	// A clause starts with its action and its target, which tell most of them apart.
	for i := range min(2, len(c), len(other)) {
		if !c[i].negated && !other[i].negated && !slices.ContainsFunc(c[i].patterns, func(p pattern) bool {
			return slices.ContainsFunc(other[i].patterns, func(q pattern) bool { return !p.isApartFrom(q) })
		}) {
			return false
		}
	}
	return c != nil && other != nil && s.escapes(slices.Concat(c, other), nil) != no
}

// escapes reports whether some request is in c, and in none of the others. Keys are
// independent, so it takes one at a time, and tracks which of the others could still hold.
func (s *search) escapes(c clause, others []clause) answer {
	others = slices.DeleteFunc(slices.Clone(others), func(other clause) bool { return !s.meets(c, other) })
	keys := map[string]bool{}
	for _, t := range slices.Concat(c, slices.Concat(others...)) {
		keys[t.key] = true
	}
	holding := map[string]bool{strings.Repeat("1", len(others)): true}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		choices, complete := s.choices(c, key, others)
		if !complete {
			return gaveUp
		}
		next := map[string]bool{}
		for _, values := range choices {
			if !c.holdsOn(key, values) {
				continue
			}
			for before := range holding {
				after := []byte(before)
				for i, other := range others {
					if after[i] == '1' && !other.holdsOn(key, values) {
						after[i] = '0'
					}
				}
				if next[string(after)] = true; !s.affords(len(next)) {
					return gaveUp
				}
			}
		}
		if holding = next; len(holding) == 0 {
			return no
		}
	}
	if holding[strings.Repeat("0", len(others))] {
		return yes
	}
	return no
}

func (c clause) holdsOn(key string, values []string) bool {
	return !slices.ContainsFunc(c, func(t test) bool { return t.key == key && !t.holds(values) })
}

// mostTagKeys bounds the kinds of tag key whose every subset is tried.
const mostTagKeys = 12

// choices returns values of a key that stand for all that a request in c can have.
func (s *search) choices(c clause, key string, others []clause) (choices [][]string, complete bool) {
	if key != actionKey && key != targetKey {
		choices = [][]string{nil}
	}
	if tag, isTag := strings.CutPrefix(key, requestTag); isTag && c.forbidsTag(tag) {
		return choices, true
	}
	texts, complete := s.texts(c, key, others)
	if !complete || (key == tagKeys && len(texts) > mostTagKeys) {
		return nil, false
	}
	for _, text := range texts {
		if key != tagKeys {
			choices = append(choices, []string{text})
			continue
		}
		for _, subset := range choices {
			choices = append(choices, append(slices.Clone(subset), text))
		}
	}
	return choices, true
}

// texts returns [search.samples] for a key. Most clauses list their values, which are then enough.
func (s *search) texts(c clause, key string, others []clause) ([]string, bool) {
	var patterns []pattern
	within := 0
	for _, t := range c {
		if t.key != key || t.negated || (key == tagKeys && !t.forAll) {
			continue
		}
		if texts, listed := literals(t.patterns); listed {
			return texts, true
		}
		if within == 0 {
			patterns, within = slices.Clone(t.patterns), len(t.patterns)
		}
	}
	for _, t := range slices.Concat(c, slices.Concat(others...)) {
		for _, p := range t.patterns {
			if t.key == key && !slices.ContainsFunc(patterns, func(q pattern) bool { return slices.Equal(p, q) }) {
				patterns = append(patterns, p)
			}
		}
	}
	return s.samples(patterns, within)
}

func literals(patterns []pattern) (texts []string, all bool) {
	for _, p := range patterns {
		text, isLiteral := p.literal()
		if !isLiteral {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}

// forbidsTag reports whether c lists the tags that a request may set, and not this one.
func (c clause) forbidsTag(tag string) bool {
	return slices.ContainsFunc(c, func(t test) bool {
		if t.key != tagKeys || !t.forAll || t.negated {
			return false
		}
		tags, listed := literals(t.patterns)
		return listed && !slices.ContainsFunc(tags, func(other string) bool { return strings.EqualFold(tag, other) })
	})
}
