package release

// Span is the run of minors for which a fact holds. Both ends count, and an
// empty end is open, so the zero Span holds every release.
type Span struct {
	// Since is the first minor, such as "0.32".
	Since string
	// Until is the last minor, such as "1.8".
	Until string
}

// Contains reports whether the fact holds for v.
func (s Span) Contains(v Version) bool {
	minor := v.Minor()
	return (s.Since == "" || compareMinors(minor, s.Since) >= 0) &&
		(s.Until == "" || compareMinors(minor, s.Until) <= 0)
}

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
