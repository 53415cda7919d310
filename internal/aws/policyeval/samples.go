package policyeval

import (
	"encoding/binary"
	"iter"
	"slices"
	"unicode"
)

// samples yields texts that match one of the guides. A search wants a text that passes the tests in pass
// and fails those in fail. For every text that matches a guide, some sample does at least as well on each test.
// The cheap samples come first, as one of them is nearly always enough.
func (s *search) samples(guides []pattern, pass, fail clause) iter.Seq[pattern] {
	return func(yield func(pattern) bool) {
		for _, guide := range guides {
			if !s.spend(stepsPerTest+2*len(guide)) || !yield(guide.example()) {
				return
			}
		}
		for _, guide := range guides {
			if guide.isText() {
				continue
			}
			w := walk{search: s, guide: guide, yield: yield, states: map[string]bool{}, outcomes: map[string]bool{}}
			for _, t := range pass {
				w.add(t.patterns, !t.negated)
			}
			for _, t := range fail {
				w.add(t.patterns, t.negated)
			}
			if !w.visit(0, w.start) {
				return
			}
		}
	}
}

// walk spells the texts that one guide matches, a character at a time, and tracks how far each other
// pattern has matched. It yields a text for each set of tests whose patterns can match together.
type walk struct {
	*search
	guide pattern
	yield func(pattern) bool

	// slots holds the other patterns one after another. A position is an index into it.
	slots []slot
	start []int32
	tests int32

	text             pattern
	states, outcomes map[string]bool
}

// slot is a token of a pattern, or the place after the pattern's last token.
type slot struct {
	token
	// first is the position of the pattern's first token, and test numbers the test that has the pattern.
	first, test int32
	// isWanted says that it helps the search if the pattern matches.
	isEnd, isWanted bool
}

// add takes the patterns of one test.
func (w *walk) add(patterns []pattern, isWanted bool) {
	const stepsPerSlot = 12
	w.tests++
	for _, p := range patterns {
		if !w.overlaps(w.guide, p) {
			continue
		}
		if !w.spend(stepsPerSlot * (len(p) + 1)) {
			return
		}
		first := int32(len(w.slots))
		for _, t := range p {
			w.slots = append(w.slots, slot{token: t, first: first, test: w.tests, isWanted: isWanted})
		}
		w.slots = append(w.slots, slot{first: first, test: w.tests, isEnd: true})
		w.start = w.reach(w.start, first)
	}
}

// reach adds a position to a sorted list, and the next position too if a run of no length leads there.
func (w *walk) reach(positions []int32, at int32) []int32 {
	if len(positions) > 0 && positions[len(positions)-1] >= at {
		return positions
	}
	here := w.slots[at]
	// Such a run can take all that the tokens before it could, so the pattern's earlier positions add nothing.
	for here.takesAnyText() && len(positions) > 0 && positions[len(positions)-1] >= here.first {
		positions = positions[:len(positions)-1]
	}
	if here.kind == anyRun {
		return append(positions, at, at+1)
	}
	return append(positions, at)
}

func (w *walk) step(positions []int32, char rune) []int32 {
	next := make([]int32, 0, len(positions))
	for _, at := range positions {
		switch here := w.slots[at]; {
		case here.isEnd || !here.takes(char):
		case here.kind == anyRun:
			next = w.reach(next, at)
		default:
			next = w.reach(next, at+1)
		}
	}
	return next
}

// visit continues the text from a position in the guide. It reports false to end the walk.
func (w *walk) visit(at int, positions []int32) bool {
	const stepsPerPosition = 6
	if !w.spend(2*stepsPerState + stepsPerPosition*len(positions)) {
		return false
	}
	if !isNew(w.states, append(positions, int32(at))) {
		return true
	}
	if at == len(w.guide) {
		return !isNew(w.outcomes, w.matched(positions)) || (w.spend(2*len(w.text)) && w.yield(slices.Clone(w.text)))
	}
	next := at + 1
	if w.guide.hasRunAt(at) {
		if !w.visit(next, positions) {
			return false
		}
		next = at
	}
	for _, char := range w.charsToTry(w.guide[at], positions) {
		w.text = append(w.text, token{char: char})
		if !w.visit(next, w.step(positions, char)) {
			return false
		}
		w.text = w.text[:len(w.text)-1]
	}
	return true
}

// matched returns the tests that have a pattern which matches the text so far.
func (w *walk) matched(positions []int32) (tests []int32) {
	for _, at := range positions {
		if w.slots[at].isEnd {
			tests = append(tests, w.slots[at].test)
		}
	}
	return slices.Compact(tests)
}

// charsToTry leaves out each character that can do no better than otherChar. That is what keeps a walk
// small. A character can do better only if a wanted pattern spells it out here, or if it is a colon that
// stops a pattern which is not wanted.
func (w *walk) charsToTry(guide token, positions []int32) []rune {
	if guide.kind == exactly {
		return []rune{guide.char}
	}
	var chars []rune
	try := func(char rune) {
		if guide.takes(char) && w.spend(1+len(chars)/4) && !slices.Contains(chars, char) {
			chars = append(chars, char)
		}
	}
	trySpellings := func(t token) {
		try(t.char)
		if t.kind == eitherCase {
			try(unicode.ToLower(t.char))
			try(unicode.ToUpper(t.char))
		}
	}
	if guide.isWildcard() {
		try(otherChar)
	} else {
		trySpellings(guide)
	}
	for _, at := range positions {
		switch here := w.slots[at]; {
		case here.isWanted && !here.isWildcard():
			trySpellings(here.token)
		case !here.isWanted && here.isWildcard() && here.inField:
			try(':')
		}
	}
	return chars
}

// isNew adds a list of numbers to a set, and reports whether the set lacked it.
func isNew(set map[string]bool, numbers []int32) bool {
	key := make([]byte, 0, 256)
	for _, number := range numbers {
		key = binary.AppendUvarint(key, uint64(number))
	}
	if set[string(key)] {
		return false
	}
	set[string(key)] = true
	return true
}
