package check

import (
	"strings"

	"github.com/agext/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "")

// Fold lower-cases a config key or enum value, and removes _, - and surrounding spaces. Different spellings of the same
// word, such as subnet_ids and subnetIds, then compare equal.
func Fold(word string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(word))) }

// MaxTypoLength is how many bytes of a mistyped word are compared, which keeps the search fast. It is more than the
// length of any config key with its full path.
const MaxTypoLength = 100

// Nearest returns the word with the smallest edit distance from typo, and that distance. In a tie the first word wins.
func Nearest(typo string, words []string) (nearest string, distance int) {
	typo = Fold(typo[:min(len(typo), MaxTypoLength)])
	for i, word := range words {
		if edits := levenshtein.Distance(typo, Fold(word), nil); i == 0 || edits < distance {
			nearest, distance = word, edits
		}
	}
	return nearest, distance
}

// DidYouMean returns "; did you mean WORD?" to append to an error message, or "" if no word is close to typo.
func DidYouMean(typo string, words []string) string {
	if nearest, distance := Nearest(typo, words); nearest != "" && distance <= 2 {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
