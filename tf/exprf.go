package tf

import (
	"fmt"
	"slices"
	"strings"
)

// Exprf is like [Expr], but puts the next argument in place of each %s in the source. An argument may be any value,
// and text in it stays text. There are no other verbs, and a %s must not stand inside quotes.
func Exprf(source string, args ...Value) String {
	const gap = "gap_for_argument()" // a call refers to nothing, and is formatted like a reference
	if verbs := strings.Count(source, "%s"); verbs != len(args) {
		return Invalid(fmt.Errorf("the source %q takes %d arguments, not %d", source, verbs, len(args)))
	}
	parsed := parseExpression(strings.ReplaceAll(source, "%s", gap))
	if parsed.err != nil {
		return Invalid(parsed.err)
	}
	pieces := strings.Split(parsed.source, gap)
	result := operation(args, pieces[1:]...)
	if e := result.expr; e.err == nil {
		e.source, e.refs, e.needsParens = pieces[0]+e.source, slices.Concat(e.refs, parsed.refs), parsed.needsParens
		if e.recipe != nil {
			e.recipe.build = func(named Tuple) String { return Exprf(source, named...) }
		}
	}
	return result
}
