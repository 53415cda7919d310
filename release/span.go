package release

import "cmp"

// Span is the run of releases for which a fact holds. Both ends count, and an
// empty end is open, so the zero Span holds every release.
type Span struct {
	// Since is the first minor or patch, such as "0.32" or "0.32.2".
	Since string
	// Until is the last, such as "1.8" or "1.0.4".
	Until string
}

// Contains reports whether the fact holds for v. A minor alone stands for its last patch.
func (s Span) Contains(v Version) bool {
	latest := cmp.Or(v.latest, "9999") // the zero Version counts as the newest
	return compare(latest, s.Since) >= 0 && compare(latest, s.Until) <= 0
}

// In is [Span.Contains] the other way round.
func (v Version) In(s Span) bool { return s.Contains(v) }

// String returns the span in words.
func (s Span) String() string {
	switch {
	case s == Span{}:
		return "all"
	case s.Since == "":
		return "up to " + s.Until
	case s.Until == "":
		return "from " + s.Since
	case s.Since == s.Until:
		return s.Since
	}
	return s.Since + " to " + s.Until
}
