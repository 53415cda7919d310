package release

import "cmp"

// Span is a range of Karpenter releases, such as the releases that have a feature. Both ends are included. An empty end
// means no limit, so the zero Span contains every release.
type Span struct {
	// Since is the first version in the range, with or without a patch, such as "0.32" or "0.32.2".
	Since string
	// Until is the last version in the range, such as "1.8" or "1.0.4".
	Until string
}

// Contains reports whether v is in the range. A version without a patch counts as the last patch of its minor version.
func (s Span) Contains(v Version) bool {
	effective := cmp.Or(v.effective, "9999") // the zero Version counts as the newest
	return compare(effective, s.Since) >= 0 && compare(effective, s.Until) <= 0
}

// In reports whether v is in the range s. It is the same as s.Contains(v).
func (v Version) In(s Span) bool { return s.Contains(v) }

// String describes the range, such as "from 0.32" or "0.32 to 1.0".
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
