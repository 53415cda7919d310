package policyeval

import (
	"slices"
	"strings"
	"unicode"
)

// pattern is a string that may have wildcards, such as ec2:Describe*, split into characters. The values of a request
// are stored as patterns too, in which every character is an exactChar.
type pattern []patternChar

type patternChar struct {
	char rune
	kind charKind
	// inField is true in the fields of an ARN before the resource part. There, a wildcard does not match a colon.
	inField bool
}

// charKind says what one character of a pattern matches. The kinds are ordered from the narrowest to the widest.
type charKind uint8

const (
	exactChar   charKind = iota // matches only the same character
	anyCaseChar                 // matches the same character in upper or lower case
	anyChar                     // the wildcard ?
	star                        // the wildcard *
)

// otherChar stands for any character that appears in none of the patterns. Only wildcards match otherChar.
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

// compilePattern converts a policy value to a pattern. An unknown part, ${...}, becomes the wildcard *. The result
// never has two * in a row.
func compilePattern(value string, mode matchMode) pattern {
	const arnFields = 5 // arn:partition:service:region:account
	isFullARN := mode == arnWildcards && !hasUnknownPart(value) && strings.Count(value, ":") >= arnFields
	p := make(pattern, 0, len(value))
	colons, skipTo, lastBrace := 0, 0, strings.LastIndexByte(value, '}')
	for i, char := range value {
		pc := patternChar{char: char, inField: isFullARN && colons < arnFields}
		switch {
		case i < skipTo:
			continue
		case strings.HasPrefix(value[i:], "${"):
			pc.kind = star
			if i < lastBrace {
				skipTo = i + strings.IndexByte(value[i:], '}') + 1
			}
		case char == ':':
			colons++
		case mode == ignoreCase:
			pc.kind = anyCaseChar
		case mode >= wildcards && char == '*':
			pc.kind = star
		case mode >= wildcards && char == '?':
			pc.kind = anyChar
		}
		if pc.kind != star || !p.hasStarAt(len(p)-1) {
			p = append(p, pc)
		}
	}
	return p
}

func (pc patternChar) matches(char rune) bool {
	switch pc.kind {
	case exactChar:
		return char == pc.char
	case anyCaseChar:
		return unicode.ToLower(char) == unicode.ToLower(pc.char)
	default:
		return char != ':' || !pc.inField
	}
}

func (pc patternChar) isWildcard() bool { return pc.kind >= anyChar }

// matchesAnyString reports whether this is a * that also matches colons.
func (pc patternChar) matchesAnyString() bool { return pc.kind == star && !pc.inField }

// overlaps reports whether some character matches both pc and other.
func (pc patternChar) overlaps(other patternChar) bool {
	if pc.kind > other.kind {
		pc, other = other, pc
	}
	return pc.isWildcard() || other.matches(pc.char)
}

func (p pattern) hasStarAt(i int) bool { return i >= 0 && i < len(p) && p[i].kind == star }

// isLiteral reports whether the pattern matches exactly one string.
func (p pattern) isLiteral() bool {
	return !slices.ContainsFunc(p, func(pc patternChar) bool { return pc.kind != exactChar })
}

// example returns a string that the pattern matches. Each wildcard becomes otherChar, so that other patterns are
// unlikely to match the string.
func (p pattern) example() pattern {
	text := make(pattern, len(p))
	for i, pc := range p {
		text[i].char = pc.char
		if pc.isWildcard() {
			text[i].char = otherChar
		}
	}
	return text
}

// overlaps reports whether some string matches both patterns. If one pattern has no wildcards, this is an ordinary
// match. It also returns true at the work limit, because true ends the callers' loops over patterns.
func (s *search) overlaps(p, q pattern) bool {
	// Before the first * and after the last *, the characters must match one to one. Most patterns differ there.
	steps, agree := stepsPerCheck, true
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
// If neither current character is a *, both positions advance when the characters overlap. A * gives two choices: the *
// ends, or it consumes the other pattern's character. A bit set records the pairs already visited, so the work is at
// most len(p) * len(q).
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
				if agree { // the * in p consumes the next character of q, or a * in q ends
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
