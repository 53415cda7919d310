package policyeval

import (
	"slices"
	"strings"
	"unicode"
)

// pattern is a string that may have wildcards, split into tokens. The values of a request are patterns too, in which
// every token is an exactChar.
type pattern []token

type token struct {
	char rune
	kind tokenKind
	// inField is true before the resource part of an ARN, where a wildcard does not match a colon.
	inField bool
}

// tokenKind says what a token matches. The kinds are ordered from the narrowest to the widest.
type tokenKind uint8

const (
	exactChar   tokenKind = iota // the token's character
	anyCaseChar                  // the token's character, in upper or lower case
	anyChar                      // the wildcard ?
	star                         // the wildcard *
)

// otherChar represents any character that does not appear in a pattern. Only wildcards match it.
const otherChar rune = -1

// matchMode says how a policy value is compared with the value in a request.
type matchMode uint8

const (
	literal matchMode = iota
	ignoreCase
	wildcards
	arnWildcards // like wildcards, but each field of an ARN is matched separately
)

func hasUnknownPart(value string) bool { return strings.Contains(value, "${") }

// compilePattern splits a policy value into tokens. An unknown part, ${...}, becomes a star. The result never has two
// stars in a row.
func compilePattern(value string, mode matchMode) pattern {
	const arnFields = 5 // arn:partition:service:region:account
	isFullARN := mode == arnWildcards && !hasUnknownPart(value) && strings.Count(value, ":") >= arnFields
	p := make(pattern, 0, len(value))
	colons, skipTo, lastBrace := 0, 0, strings.LastIndexByte(value, '}')
	for i, char := range value {
		t := token{char: char, inField: isFullARN && colons < arnFields}
		switch {
		case i < skipTo:
			continue
		case strings.HasPrefix(value[i:], "${"):
			t.kind = star
			if i < lastBrace {
				skipTo = i + strings.IndexByte(value[i:], '}') + 1
			}
		case char == ':':
			colons++
		case mode == ignoreCase:
			t.kind = anyCaseChar
		case mode >= wildcards && char == '*':
			t.kind = star
		case mode >= wildcards && char == '?':
			t.kind = anyChar
		}
		if t.kind != star || !p.hasStarAt(len(p)-1) {
			p = append(p, t)
		}
	}
	return p
}

func (t token) matches(char rune) bool {
	switch t.kind {
	case exactChar:
		return char == t.char
	case anyCaseChar:
		return unicode.ToLower(char) == unicode.ToLower(t.char)
	default:
		return char != ':' || !t.inField
	}
}

func (t token) isWildcard() bool { return t.kind >= anyChar }

// matchesAnyString reports whether the token is a star that also matches colons.
func (t token) matchesAnyString() bool { return t.kind == star && !t.inField }

// overlaps reports whether some character matches both tokens.
func (t token) overlaps(other token) bool {
	if t.kind > other.kind {
		t, other = other, t
	}
	return t.isWildcard() || other.matches(t.char)
}

func (p pattern) hasStarAt(i int) bool { return i >= 0 && i < len(p) && p[i].kind == star }

// isLiteral reports whether the pattern matches exactly one string.
func (p pattern) isLiteral() bool {
	return !slices.ContainsFunc(p, func(t token) bool { return t.kind != exactChar })
}

// example returns a string that the pattern matches. Each wildcard becomes otherChar, so that other patterns are
// unlikely to match the string.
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

// overlaps reports whether some string matches both patterns. If one pattern is literal, this is an ordinary match.
// It returns true if the budget runs out, because true ends the callers' loops over patterns.
func (s *search) overlaps(p, q pattern) bool {
	// Before the first star and after the last star, the tokens must match one to one. Most patterns differ there.
	steps, agree := stepsPerTest, true
	for ; agree && len(p) > 0 && len(q) > 0 && p[0].kind != star && q[0].kind != star; steps++ {
		agree, p, q = p[0].overlaps(q[0]), p[1:], q[1:]
	}
	for ; agree && len(p) > 0 && len(q) > 0 && !p.hasStarAt(len(p)-1) && !q.hasStarAt(len(q)-1); steps++ {
		agree, p, q = p[len(p)-1].overlaps(q[len(q)-1]), p[:len(p)-1], q[:len(q)-1]
	}
	return !s.spend(steps) || (agree && s.canReachBothEnds(p, q))
}

// pair is a position in each of two patterns.
type pair struct{ i, j int32 }

// canReachBothEnds is the general case of [search.overlaps]: a depth-first search over pairs of positions, from the
// start of both patterns to the end of both.
//
// Two tokens that are not stars advance together if they overlap. A star gives two choices: it ends, or it consumes
// the other pattern's token. A bit set records the pairs already visited, so the work is at most len(p) * len(q).
func (s *search) canReachBothEnds(p, q pattern) bool {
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
		// Follow one path until it reaches a visited pair, and push the other choices on the stack.
		for bit := uint(i*width + j); s.visited[bit/8]&(1<<(bit%8)) == 0; bit = uint(i*width + j) {
			s.visited[bit/8] |= 1 << (bit % 8)
			matchesRest := (i == len(p)-1 && p[i].matchesAnyString()) || (j == len(q)-1 && q[j].matchesAnyString())
			if matchesRest || (i == len(p) && j == len(q)) || !s.spend(stepsPerPair) {
				return true
			}
			agree := i < len(p) && j < len(q) && p[i].overlaps(q[j])
			switch {
			case p.hasStarAt(i):
				if agree { // p's star consumes q's token, or q's star ends
					s.pairs = append(s.pairs, pair{int32(i), int32(j + 1)})
				}
				i++
			case q.hasStarAt(j):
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
