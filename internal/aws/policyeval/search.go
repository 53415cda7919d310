package policyeval

import "slices"

// search compares sets of requests. It answers two questions: whether two sets share a request (intersects), and
// whether several sets together contain another set (covers).
//
// The sets are infinite, so both methods look for one example request, which they build one key at a time. For each key
// only a few values need to be tried, because values that pass and fail the same conditions are interchangeable. If no
// combination of those values gives an example, then no example exists.
//
// Every loop counts its work in the [Budget], and stops early at the work limit. The result is then meaningless, so
// check [Budget.ranOut] before you use a result.
type search struct {
	*Budget
	// These buffers are reused between calls to save allocations.
	visited []byte
	pairs   []pair
	both    requestSet
}

// intersects reports whether some request is in both sets. It is fastest if c has the more complex conditions.
func (s *search) intersects(c, other requestSet) bool {
	s.both = c.and(other, s.both[:0])
	if !s.spend(stepsPerCheck * len(s.both)) {
		return true
	}
	// Keys are independent, so it is enough that each key has some value that passes the conditions on that key.
	for rest := s.both; len(rest) > 0 && !s.ranOut(); {
		var conditions requestSet
		conditions, rest = rest.cut(rest[0].key)
		if !s.canPass(s.both, conditions) {
			return false
		}
	}
	return true
}

// canPass reports whether some value passes all the conditions, which are on one key. whole contains the request's
// conditions on all keys.
func (s *search) canPass(whole, conditions requestSet) bool {
	key, first, last := conditions[0].key, &conditions[0], &conditions[len(conditions)-1]
	switch {
	case conditions.allowsAbsence(key):
		return true
	case len(conditions) <= 2 && first.limitsValues() && last.limitsValues():
		// This is the usual case. It is enough that two patterns overlap, so no example values are built.
		return !s.forbidsTag(whole, key) && slices.ContainsFunc(first.patterns, func(p pattern) bool {
			return first == last || s.overlapsAny(p, last.patterns)
		})
	}
	s.spend(2 * stepsPerState)
	for range s.candidates(whole, key, conditions, nil) {
		return true
	}
	return false
}

// matchSet is the set of requests that one statement matches. It keeps the statement so that messages can name it.
type matchSet struct {
	requestSet
	statement *compiled
}

// simplestFirst sorts the sets by the length of their statements. [search.covers] uses the first sets that match, and
// short statements are cheaper to search.
func simplestFirst(sets []matchSet) []matchSet {
	bySize := func(a, b matchSet) int { return a.statement.size - b.statement.size }
	return slices.SortedFunc(slices.Values(sets), bySize)
}

// covers reports whether every request in c is in at least one of the sets. It also returns the sets that it used.
//
// Searching all the sets at once takes exponential time, and most sets do not matter. So covers starts with no sets in
// use, and repeats these steps:
//
//  1. Find a request of c that is outside the sets in use. If there is none, c is covered.
//  2. Check that one request against all the sets, which is cheap. If no set contains the request, c is not covered.
//  3. Start using the first sets that contain the request. The number in use may double in each round, so there
//     are few rounds even if many sets matter.
func (s *search) covers(sets []matchSet, c requestSet) (covered bool, used []matchSet) {
	for {
		outside, found := s.findOutside(c, used)
		if !found {
			return true, used
		}
		before := len(used)
		for _, r := range sets {
			if s.contains(r.requestSet, outside) {
				used = append(used, r)
			}
			if len(used) == max(1, 2*before) || s.ranOut() {
				break
			}
		}
		if len(used) == before {
			return false, used
		}
	}
}

// request maps each key of one request to the key's values. A value is stored as a pattern without wildcards.
type request map[string][]pattern

func (s *search) contains(c requestSet, r request) bool {
	for i := range c {
		if s.ranOut() || !s.passes(r[c[i].key], c[i:i+1]) {
			return false
		}
	}
	return true
}

// findOutside returns a request that is in c and in none of the sets, or false if there is no such request.
func (s *search) findOutside(c requestSet, sets []matchSet) (request, bool) {
	f := finder{search: s, whole: c, found: request{}, tried: map[string]bool{}}
	avoid := make([]remainder, len(sets))
	for i, r := range sets {
		avoid[i] = remainder{r.requestSet, int32(i)}
	}
	return f.found, f.complete(c, avoid)
}

// finder is the state of the backtracking search in [search.findOutside].
type finder struct {
	*search
	whole requestSet
	found request
	// tried contains the states that were already searched, as [nextKey] encodes them.
	tried map[string]bool
}

// remainder is a statement that may still match the request being built: the request has passed the statement's
// conditions on all the keys that have values so far.
type remainder struct {
	conditions requestSet // These conditions are on the keys that have no value yet.
	index      int32      // This is the statement's index in the sets passed to findOutside.
}

// complete chooses values for the remaining keys, so that the request passes every condition in c and fails at least
// one condition of each statement in avoid. It reports whether that is possible, and if so stores the values in
// f.found.
//
// It takes the first remaining key and tries each candidate value. If the value fails a statement's condition, that
// statement can never match the request. The other statements go to the recursive call for the next key. A statement
// with no conditions left matches the request, so the search backtracks.
func (f *finder) complete(c requestSet, avoid []remainder) bool {
	if slices.ContainsFunc(avoid, func(r remainder) bool { return len(r.conditions) == 0 }) {
		return false
	}
	if len(c) == 0 && len(avoid) == 0 {
		return true
	}
	key, state := nextKey(c, avoid)
	if !f.spend(stepsPerState*(3+len(avoid))) || !addIfNew(f.tried, state) {
		return false
	}
	pass, rest := c.cut(key)
	var fail requestSet
	for _, r := range avoid {
		conditions, _ := r.conditions.cut(key)
		fail = append(fail, conditions...)
	}
	if !f.spend(2 * stepsPerCheck * (len(pass) + len(fail))) {
		return false
	}
	for values := range f.candidates(f.whole, key, pass, fail) {
		var left []remainder
		// failsAll stays true if a request with these values for the key fails every condition that the statements
		// in avoid have on the key.
		failsAll := true
		for _, r := range avoid {
			if conditions, later := r.conditions.cut(key); f.passes(values, conditions) {
				left = append(left, remainder{later, r.index})
				failsAll = failsAll && len(conditions) == 0
			}
		}
		if f.spend(2*stepsPerCheck*len(avoid)) && f.complete(rest, left) {
			f.found[key] = values
			return true
		}
		if failsAll { // no other value can rule out more statements
			break
		}
	}
	return false
}

// nextKey returns the first key, in sorted order, that still has a condition in c or in avoid. It also returns numbers
// that identify the state of the search: which statements remain, and how many conditions each has left.
func nextKey(c requestSet, avoid []remainder) (key string, state []int32) {
	first := c
	state = append(make([]int32, 0, 1+2*len(avoid)), int32(len(c)))
	for _, r := range avoid {
		if len(first) == 0 || r.conditions[0].key < first[0].key {
			first = r.conditions
		}
		state = append(state, r.index, int32(len(r.conditions)))
	}
	return first[0].key, state
}
