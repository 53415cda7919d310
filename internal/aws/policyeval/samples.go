package policyeval

import (
	"encoding/binary"
	"iter"
	"slices"
	"unicode"
)

// samples yields a finite list of strings that can represent all the strings that match the templates.
//
// The caller wants a string that passes the tests in pass and fails the tests in fail. For every string that matches
// a template, some sample does at least as well on each of those tests. So if no sample works, no string works.
//
// One cheap example of each template comes first, because that is nearly always enough. A [sampler] makes the rest.
func (s *search) samples(templates []pattern, pass, fail clause) iter.Seq[pattern] {
	return func(yield func(pattern) bool) {
		for _, template := range templates {
			if !s.spend(stepsPerTest+2*len(template)) || !yield(template.example()) {
				return
			}
		}
		for _, template := range templates {
			if template.isLiteral() {
				continue
			}
			m := sampler{
				search: s, template: template, yield: yield, states: map[string]bool{}, outcomes: map[string]bool{},
			}
			for _, t := range pass {
				m.addTest(t.patterns, !t.negated)
			}
			for _, t := range fail {
				m.addTest(t.patterns, t.negated)
			}
			if !m.visit(0, m.start) {
				return
			}
		}
	}
}

// sampler builds strings that match one template, a character at a time. It runs the patterns of all the tests on
// the string as one nondeterministic automaton, whose state is the list of positions that the patterns have reached.
// It visits each state once, and yields one string for each combination of tests whose patterns match. The number of
// states can be exponential, which is the main reason for the [Budget].
type sampler struct {
	*search
	template pattern
	yield    func(pattern) bool

	// slots contains the tokens of the tests' patterns, one pattern after another. A position is an index into slots.
	slots []slot
	// start contains the positions that the patterns are at before the first character.
	start     []int32
	testCount int32

	// text is the string built so far.
	text pattern
	// states records the states already visited, and outcomes the combinations of tests already yielded.
	states, outcomes map[string]bool
}

// slot is a token of a pattern, or a marker for the end of the pattern.
type slot struct {
	token
	// first is the position of the pattern's first token, and test is the number of the test that has the pattern.
	first, test int32
	isEnd       bool
	// isWanted is true if the caller wants the pattern to match, and false if the caller wants it not to match.
	isWanted bool
}

// addTest adds the patterns of one test to the automaton. It skips patterns that do not overlap the template.
func (m *sampler) addTest(patterns []pattern, isWanted bool) {
	const stepsPerSlot = 12
	m.testCount++
	for _, p := range patterns {
		if !m.overlaps(m.template, p) {
			continue
		}
		if !m.spend(stepsPerSlot * (len(p) + 1)) {
			return
		}
		first := int32(len(m.slots))
		for _, t := range p {
			m.slots = append(m.slots, slot{token: t, first: first, test: m.testCount, isWanted: isWanted})
		}
		m.slots = append(m.slots, slot{first: first, test: m.testCount, isEnd: true})
		m.start = m.addPosition(m.start, first)
	}
}

// addPosition appends a position to a sorted list. For a star it appends the next position too, because a star can
// match the empty string.
func (m *sampler) addPosition(positions []int32, at int32) []int32 {
	if len(positions) > 0 && positions[len(positions)-1] >= at {
		return positions
	}
	here := m.slots[at]
	// Once a pattern reaches a star that matches any string, its earlier positions cannot lead to any other match.
	for here.matchesAnyString() && len(positions) > 0 && positions[len(positions)-1] >= here.first {
		positions = positions[:len(positions)-1]
	}
	if here.kind == star {
		return append(positions, at, at+1)
	}
	return append(positions, at)
}

// advance returns the positions that the patterns reach after one more character.
func (m *sampler) advance(positions []int32, char rune) []int32 {
	next := make([]int32, 0, len(positions))
	for _, at := range positions {
		switch here := m.slots[at]; {
		case here.isEnd || !here.matches(char):
		case here.kind == star:
			next = m.addPosition(next, at)
		default:
			next = m.addPosition(next, at+1)
		}
	}
	return next
}

// visit extends m.text in every useful way, starting at index at of the template, and yields the finished strings.
// It returns false if the caller has stopped iterating or the budget has run out.
func (m *sampler) visit(at int, positions []int32) bool {
	const stepsPerPosition = 6
	if !m.spend(2*stepsPerState + stepsPerPosition*len(positions)) {
		return false
	}
	if !addIfNew(m.states, append(positions, int32(at))) {
		return true
	}
	if at == len(m.template) {
		if !addIfNew(m.outcomes, m.matchedTests(positions)) {
			return true
		}
		return m.spend(2*len(m.text)) && m.yield(slices.Clone(m.text))
	}
	next := at + 1
	if m.template.hasStarAt(at) { // first end the star here, then let it match one more character
		if !m.visit(next, positions) {
			return false
		}
		next = at
	}
	for _, char := range m.charsToTry(m.template[at], positions) {
		m.text = append(m.text, token{char: char})
		if !m.visit(next, m.advance(positions, char)) {
			return false
		}
		m.text = m.text[:len(m.text)-1]
	}
	return true
}

// matchedTests returns the numbers of the tests that have a pattern which matches m.text.
func (m *sampler) matchedTests(positions []int32) (tests []int32) {
	for _, at := range positions {
		if m.slots[at].isEnd {
			tests = append(tests, m.slots[at].test)
		}
	}
	return slices.Compact(tests)
}

// charsToTry returns the characters worth trying for the next token of the template. Keeping this list short keeps
// the number of states small. For a wildcard, otherChar is the best choice, with two exceptions: a character that a
// wanted pattern needs next, and a colon that stops an unwanted pattern from matching.
func (m *sampler) charsToTry(next token, positions []int32) []rune {
	if next.kind == exactChar {
		return []rune{next.char}
	}
	var chars []rune
	try := func(char rune) {
		if next.matches(char) && m.spend(1+len(chars)/4) && !slices.Contains(chars, char) {
			chars = append(chars, char)
		}
	}
	tryEachCase := func(t token) {
		try(t.char)
		if t.kind == anyCaseChar {
			try(unicode.ToLower(t.char))
			try(unicode.ToUpper(t.char))
		}
	}
	if next.isWildcard() {
		try(otherChar)
	} else {
		tryEachCase(next)
	}
	for _, at := range positions {
		switch here := m.slots[at]; {
		case here.isWanted && !here.isWildcard():
			tryEachCase(here.token)
		case !here.isWanted && here.isWildcard() && here.inField:
			try(':')
		}
	}
	return chars
}

// addIfNew adds a list of numbers to a set of lists. It returns false if the set already contained the list.
func addIfNew(set map[string]bool, numbers []int32) bool {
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
