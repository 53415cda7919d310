package check

import (
	"strings"

	"github.com/agext/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "")

// Fold makes equal the spellings of one of our keys, or of an enum's value.
func Fold(word string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(word))) }

// LongestSlip is longer than any key with its parents.
const LongestSlip = 100

// Nearest returns the first of the words that the fewest edits lead to.
func Nearest(slip string, words []string) (nearest string, distance int) {
	slip = Fold(slip[:min(len(slip), LongestSlip)])
	for i, word := range words {
		if edits := levenshtein.Distance(slip, Fold(word), nil); i == 0 || edits < distance {
			nearest, distance = word, edits
		}
	}
	return nearest, distance
}

// DidYouMean returns the end of a message that names a word close to the slip, or "".
func DidYouMean(slip string, words []string) string {
	if nearest, distance := Nearest(slip, words); nearest != "" && distance <= 2 {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
