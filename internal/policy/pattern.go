package policy

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
)

// pattern matches text. It is run as an automaton whose states are positions in it.
type pattern []token

type token struct {
	kind kind
	char rune
	// inField keeps a wildcard within one field of an ARN.
	inField bool
}

type kind uint8

const (
	exactly kind = iota
	eitherCase
	anyOne
	anyRun
)

// syntax says how a value is compared.
type syntax uint8

const (
	plain syntax = iota
	caseless
	wildcards
	arnWildcards
)

func isUnknown(value string) bool { return strings.Contains(value, "${") }

// compile lets what is unknown in a value match anything.
func compile(value string, how syntax) pattern {
	const fields = 5 // before an ARN's resource
	var p pattern
	colons, whole := 0, how == arnWildcards && !isUnknown(value) && strings.Count(value, ":") >= fields
	for rest := []rune(value); len(rest) > 0; rest = rest[1:] {
		t := token{char: rest[0], inField: whole && colons < fields}
		switch {
		case t.char == '$' && len(rest) > 1 && rest[1] == '{':
			t.kind = anyRun
			if end := slices.Index(rest, '}'); end > 0 {
				rest = rest[end:]
			}
		case t.char == ':':
			colons++
		case how == caseless:
			t.kind = eitherCase
		case how >= wildcards && t.char == '*':
			t.kind = anyRun
		case how >= wildcards && t.char == '?':
			t.kind = anyOne
		}
		p = append(p, t)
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

// reach adds a position, and those after it that a run of no length leads to.
func (p pattern) reach(positions []int, at int) []int {
	for ; !slices.Contains(positions, at); at++ {
		if positions = append(positions, at); at == len(p) || p[at].kind != anyRun {
			break
		}
	}
	return positions
}

func (p pattern) step(positions []int, char rune) (next []int) {
	for _, at := range positions {
		switch {
		case at == len(p) || !p[at].takes(char):
		case p[at].kind == anyRun:
			next = p.reach(next, at)
		default:
			next = p.reach(next, at+1)
		}
	}
	slices.Sort(next)
	return next
}

func (p pattern) matches(text string) bool {
	positions := p.reach(nil, 0)
	for _, char := range text {
		if positions = p.step(positions, char); len(positions) == 0 {
			return false
		}
	}
	return slices.Contains(positions, len(p))
}

// isApartFrom is a quick test that no text matches both patterns. False says nothing.
func (p pattern) isApartFrom(q pattern) bool {
	for i := 0; i < len(p) && i < len(q); i++ {
		fillsField := p[i] == q[i] && p[i].inField && i+1 < min(len(p), len(q)) && p[i+1].char == ':' && q[i+1].char == ':'
		if p[i].kind == exactly && q[i].kind == exactly {
			if p[i].char != q[i].char {
				return true
			}
		} else if !fillsField {
			break
		}
	}
	return false
}

// literal returns the one text that the pattern matches, if there is only one.
func (p pattern) literal() (string, bool) {
	var text strings.Builder
	for _, t := range p {
		if t.kind != exactly {
			return "", false
		}
		text.WriteRune(t.char)
	}
	return text.String(), true
}

// samples returns a text for each combination of the patterns that some text matches, so that
// what is true of the samples is true of all text. If within is not 0, only text that one of
// that many first patterns matches counts. It reports false if there are too many.
func (s *search) samples(patterns []pattern, within int) ([]string, bool) {
	type state struct {
		text      string
		positions [][]int
	}
	start := state{positions: make([][]int, len(patterns))}
	for i, p := range patterns {
		start.positions[i] = p.reach(nil, 0)
	}
	var found []string
	seen, combinations := map[string]bool{}, map[string]bool{}
	for queue := []state{start}; len(queue) > 0; queue = queue[1:] {
		now := queue[0]
		chars, matched := []rune{':', unicode.ReplacementChar}, make([]byte, len(patterns))
		for i, p := range patterns {
			for _, at := range now.positions[i] {
				switch {
				case at == len(p):
					matched[i] = 1
				case p[at].kind == exactly:
					chars = append(chars, p[at].char)
				case p[at].kind == eitherCase:
					chars = append(chars, unicode.ToLower(p[at].char), unicode.ToUpper(p[at].char))
				}
			}
		}
		if !combinations[string(matched)] {
			combinations[string(matched)], found = true, append(found, now.text)
		}
		slices.Sort(chars)
		for _, char := range slices.Compact(chars) {
			next, alive := state{now.text + string(char), make([][]int, len(patterns))}, within == 0
			var key []byte
			for i, p := range patterns {
				next.positions[i] = p.step(now.positions[i], char)
				alive = alive || (i < within && len(next.positions[i]) > 0)
				for _, at := range next.positions[i] {
					key = binary.AppendUvarint(key, uint64(at)+1)
				}
				key = append(key, 0)
			}
			if alive && !seen[string(key)] {
				seen[string(key)], queue = true, append(queue, next)
			}
		}
		if !s.affords(len(seen)) {
			return nil, false
		}
	}
	return found, true
}
