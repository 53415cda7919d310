package policyeval

import (
	"encoding/binary"
	"iter"
	"slices"
	"unicode"
)

// examples yields a few strings that represent all the strings that match the templates. A template is a wildcard
// pattern: for role/*, the examples are strings that start with role/.
//
// The caller wants a string that passes the conditions in pass and fails the conditions in fail. If any string that
// matches a template does so, then one of the examples does so too.
//
// One cheap example of each template comes first, because that is nearly always enough. An [exampleBuilder] makes the
// other examples.
func (s *search) examples(templates []pattern, pass, fail requestSet) iter.Seq[pattern] {
	return func(yield func(pattern) bool) {
		for _, template := range templates {
			if !s.spend(stepsPerCheck+2*len(template)) || !yield(template.example()) {
				return
			}
		}
		for _, template := range templates {
			if template.isLiteral() {
				continue
			}
			m := exampleBuilder{
				search: s, template: template, yield: yield, states: map[string]bool{}, outcomes: map[string]bool{},
			}
			for _, cond := range pass {
				m.addCondition(cond.patterns, !cond.negated)
			}
			for _, cond := range fail {
				m.addCondition(cond.patterns, cond.negated)
			}
			if !m.visit(0, m.start) {
				return
			}
		}
	}
}

// exampleBuilder builds strings that match one wildcard pattern (the template), a character at a time. It matches the
// string against the patterns of all the conditions at once, as a nondeterministic automaton whose state is the list of
// positions that the patterns have reached. It visits each state once, and yields one string for each combination of
// conditions whose patterns match. The number of states can be exponential, which is the main reason for the [Budget].
type exampleBuilder struct {
	*search
	template pattern
	yield    func(pattern) bool

	// allPositions has an entry for each character of the conditions' patterns, and for the end of each pattern. For
	// the patterns a* and b, the entries are a, *, end, b, end. A position is an index into allPositions.
	allPositions []patternPosition
	// start contains the positions that the patterns are at before the first character.
	start          []int32
	conditionCount int32

	// text is the string built so far.
	text pattern
	// states records the automaton states already visited. outcomes records each combination of matching conditions for
	// which a string was already yielded.
	states, outcomes map[string]bool
}

// patternPosition is one character of a pattern, or a marker for the end of the pattern.
type patternPosition struct {
	patternChar
	// first is the position where this pattern starts. conditionID identifies the condition that has the pattern.
	first, conditionID int32
	isEnd              bool
	// isWanted is true if the string being built should match the pattern, and false if the string should not.
	isWanted bool
}

// addCondition adds the patterns of one condition to the automaton. It skips a pattern if no string matches both the
// pattern and m.template.
func (m *exampleBuilder) addCondition(patterns []pattern, isWanted bool) {
	const stepsPerChar = 12
	m.conditionCount++
	for _, p := range patterns {
		if !m.overlaps(m.template, p) {
			continue
		}
		if !m.spend(stepsPerChar * (len(p) + 1)) {
			return
		}
		first, id := int32(len(m.allPositions)), m.conditionCount
		for _, pc := range p {
			position := patternPosition{patternChar: pc, first: first, conditionID: id, isWanted: isWanted}
			m.allPositions = append(m.allPositions, position)
		}
		m.allPositions = append(m.allPositions, patternPosition{first: first, conditionID: id, isEnd: true})
		m.start = m.addPosition(m.start, first)
	}
}

// addPosition appends a position to a sorted list. For a star it appends the next position too, because a star can
// match the empty string.
func (m *exampleBuilder) addPosition(positions []int32, at int32) []int32 {
	if len(positions) > 0 && positions[len(positions)-1] >= at {
		return positions
	}
	here := m.allPositions[at]
	// Once a pattern reaches a * that matches any string, the pattern's earlier positions cannot lead to any other
	// match, so they are dropped.
	for here.matchesAnyString() && len(positions) > 0 && positions[len(positions)-1] >= here.first {
		positions = positions[:len(positions)-1]
	}
	if here.kind == star {
		return append(positions, at, at+1)
	}
	return append(positions, at)
}

// advance returns the positions that the patterns reach after one more character.
func (m *exampleBuilder) advance(positions []int32, char rune) []int32 {
	next := make([]int32, 0, len(positions))
	for _, at := range positions {
		switch here := m.allPositions[at]; {
		case here.isEnd || !here.matches(char):
		case here.kind == star:
			next = m.addPosition(next, at)
		default:
			next = m.addPosition(next, at+1)
		}
	}
	return next
}

// visit adds characters to m.text until m.text matches the whole template, and yields each finished string. at is the
// current index in the template. visit returns false if the caller has stopped iterating, or at the work limit.
func (m *exampleBuilder) visit(at int, positions []int32) bool {
	const stepsPerPosition = 6
	if !m.spend(2*stepsPerState + stepsPerPosition*len(positions)) {
		return false
	}
	if !addIfNew(m.states, append(positions, int32(at))) {
		return true
	}
	if at == len(m.template) {
		if !addIfNew(m.outcomes, m.matchedConditions(positions)) {
			return true
		}
		return m.spend(2*len(m.text)) && m.yield(slices.Clone(m.text))
	}
	next := at + 1
	if m.template.hasStarAt(at) { // Try both choices: the * matches nothing more, or one more character.
		if !m.visit(next, positions) {
			return false
		}
		next = at
	}
	for _, char := range m.charsToTry(m.template[at], positions) {
		m.text = append(m.text, patternChar{char: char})
		if !m.visit(next, m.advance(positions, char)) {
			return false
		}
		m.text = m.text[:len(m.text)-1]
	}
	return true
}

// matchedConditions returns the IDs of the conditions that have a pattern which matches m.text.
func (m *exampleBuilder) matchedConditions(positions []int32) (conditions []int32) {
	for _, at := range positions {
		if m.allPositions[at].isEnd {
			conditions = append(conditions, m.allPositions[at].conditionID)
		}
	}
	return slices.Compact(conditions)
}

// charsToTry returns the characters worth trying at the next position of the template. Keeping this list short keeps
// the number of states small. For a wildcard, otherChar is the best choice, with two exceptions: the next character of
// a pattern that should match, and a colon that stops a pattern that should not match.
func (m *exampleBuilder) charsToTry(next patternChar, positions []int32) []rune {
	if next.kind == exactChar {
		return []rune{next.char}
	}
	var chars []rune
	try := func(char rune) {
		if next.matches(char) && m.spend(1+len(chars)/4) && !slices.Contains(chars, char) {
			chars = append(chars, char)
		}
	}
	tryEachCase := func(pc patternChar) {
		try(pc.char)
		if pc.kind == anyCaseChar {
			try(unicode.ToLower(pc.char))
			try(unicode.ToUpper(pc.char))
		}
	}
	if next.isWildcard() {
		try(otherChar)
	} else {
		tryEachCase(next)
	}
	for _, at := range positions {
		switch here := m.allPositions[at]; {
		case here.isWanted && !here.isWildcard():
			tryEachCase(here.patternChar)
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
