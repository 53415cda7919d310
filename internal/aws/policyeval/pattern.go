package policyeval

import (
	"slices"
	"strings"
	"unicode"
)

// pattern matches text. A text is itself a pattern, with only tokens that match exactly.
type pattern []token

type token struct {
	char rune
	kind kind
	// inField keeps a wildcard within one field of an ARN.
	inField bool
}

// kind is in order, from the token that matches least to the one that matches most.
type kind uint8

const (
	exactly kind = iota
	eitherCase
	anyOne
	anyRun
)

// otherChar stands for any character that no pattern spells out.
const otherChar rune = -1

// syntax says how a value is compared.
type syntax uint8

const (
	plain syntax = iota
	caseless
	wildcards
	arnWildcards
)

func isUnknown(value string) bool { return strings.Contains(value, "${") }

// compile lets what is unknown in a value match anything. The pattern never has two runs in a row.
func compile(value string, how syntax) pattern {
	const fields = 5 // before an ARN's resource
	p := make(pattern, 0, len(value))
	colons, whole := 0, how == arnWildcards && !isUnknown(value) && strings.Count(value, ":") >= fields
	lastBrace, skipTo := strings.LastIndexByte(value, '}'), 0
	for i, char := range value {
		t := token{char: char, inField: whole && colons < fields}
		switch {
		case i < skipTo:
			continue
		case strings.HasPrefix(value[i:], "${"):
			t.kind = anyRun
			if i < lastBrace {
				skipTo = i + strings.IndexByte(value[i:], '}') + 1
			}
		case char == ':':
			colons++
		case how == caseless:
			t.kind = eitherCase
		case how >= wildcards && char == '*':
			t.kind = anyRun
		case how >= wildcards && char == '?':
			t.kind = anyOne
		}
		if t.kind != anyRun || !p.hasRunAt(len(p)-1) {
			p = append(p, t)
		}
	}
	return p
}

func (t token) takes(char rune) bool {
	switch t.kind {
	case exactly:
		return char == t.char
	case eitherCase:
		return unicode.ToLower(char) == unicode.ToLower(t.char)
	default:
		return char != ':' || !t.inField
	}
}

func (t token) isWildcard() bool { return t.kind >= anyOne }

// takesAnyText reports a run that is not kept within a field.
func (t token) takesAnyText() bool { return t.kind == anyRun && !t.inField }

// agrees reports whether both tokens take some character.
func (t token) agrees(other token) bool {
	if t.kind > other.kind {
		t, other = other, t
	}
	return t.isWildcard() || other.takes(t.char)
}

func (p pattern) hasRunAt(i int) bool { return i >= 0 && i < len(p) && p[i].kind == anyRun }

// isText reports a pattern that matches only one text.
func (p pattern) isText() bool {
	return !slices.ContainsFunc(p, func(t token) bool { return t.kind != exactly })
}

// example returns a text that the pattern matches, and that other patterns are least likely to match.
func (p pattern) example() pattern {
	text := make(pattern, len(p))
	for i, t := range p {
		text[i].char = t.char
		if t.isWildcard() {
			text[i].char = otherChar
		}
	}
	return text
}

// overlaps reports whether some text matches both patterns. If one is a text, that is whether the other
// matches it.
func (s *search) overlaps(p, q pattern) bool {
	// Up to the first run, and after the last, the tokens pair up. That tells most patterns apart.
	steps, agree := stepsPerTest, true
	for ; agree && len(p) > 0 && len(q) > 0 && p[0].kind != anyRun && q[0].kind != anyRun; steps++ {
		agree, p, q = p[0].agrees(q[0]), p[1:], q[1:]
	}
	for ; agree && len(p) > 0 && len(q) > 0 && !p.hasRunAt(len(p)-1) && !q.hasRunAt(len(q)-1); steps++ {
		agree, p, q = p[len(p)-1].agrees(q[len(q)-1]), p[:len(p)-1], q[:len(q)-1]
	}
	// True ends the callers' loops over patterns, once the budget has run out.
	return !s.spend(steps) || (agree && s.endTogether(p, q))
}

// pair is a position in each of two patterns.
type pair struct{ i, j int32 }

// endTogether reads both patterns at once, in every way that they agree, until both are at their ends.
func (s *search) endTogether(p, q pattern) bool {
	const stepsPerPair = 4
	width := len(q) + 1
	bytes := (len(p)+1)*width/8 + 1
	if !s.spend(bytes / 2) {
		return true
	}
	s.visited = append(s.visited[:0], make([]byte, bytes)...)
	s.pairs = append(s.pairs[:0], pair{})
	for len(s.pairs) > 0 {
		last := len(s.pairs) - 1
		i, j := int(s.pairs[last].i), int(s.pairs[last].j)
		s.pairs = s.pairs[:last]
		// This follows one way as far as it goes, and leaves the other ways on the stack.
		for bit := uint(i*width + j); s.visited[bit/8]&(1<<(bit%8)) == 0; bit = uint(i*width + j) {
			s.visited[bit/8] |= 1 << (bit % 8)
			takesRest := (i == len(p)-1 && p[i].takesAnyText()) || (j == len(q)-1 && q[j].takesAnyText())
			if takesRest || (i == len(p) && j == len(q)) || !s.spend(stepsPerPair) {
				return true
			}
			agree := i < len(p) && j < len(q) && p[i].agrees(q[j])
			switch pRuns, qRuns := p.hasRunAt(i), q.hasRunAt(j); {
			case pRuns:
				if agree { // the run takes q's token, or q's run ends
					s.pairs = append(s.pairs, pair{int32(i), int32(j + 1)})
				}
				i++
			case qRuns:
				if agree {
					s.pairs = append(s.pairs, pair{int32(i + 1), int32(j)})
				}
				j++
			case agree:
				i, j = i+1, j+1
			}
		}
	}
	return false
}
