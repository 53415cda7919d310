package policyeval

import "slices"

// search compares sets of requests. It answers two questions: whether two clauses share a request (intersects), and
// whether several clauses together contain another clause (covers).
//
// The sets are infinite, so both methods look for one example request. They build it one key at a time. For each key
// only a few values need to be tried, because values that pass and fail the same tests are interchangeable. If no
// combination of those values gives an example, then no example exists.
//
// Every loop spends steps from the budget, and stops early when the current query has none left. The result is then
// meaningless, so check [Budget.ranOut] before you use it.
type search struct {
	*Budget
	// These buffers are reused between calls to save allocations.
	visited []byte
	pairs   []pair
	both    clause
}

// intersects reports whether some request is in both clauses. It is fastest if c is the more complex clause.
func (s *search) intersects(c, other clause) bool {
	s.both = c.and(other, s.both[:0])
	if !s.spend(stepsPerTest * len(s.both)) {
		return true
	}
	// Keys are independent, so it is enough that each key has some value that passes the tests on that key.
	for rest := s.both; len(rest) > 0 && !s.ranOut(); {
		var tests clause
		tests, rest = rest.cut(rest[0].key)
		if !s.canPass(s.both, tests) {
			return false
		}
	}
	return true
}

// canPass reports whether some value passes tests, which are all on one key. whole is the clause that they belong to.
func (s *search) canPass(whole, tests clause) bool {
	key, first, last := tests[0].key, &tests[0], &tests[len(tests)-1]
	switch {
	case tests.allowsAbsence(key):
		return true
	case len(tests) <= 2 && first.limitsValues() && last.limitsValues():
		// This is the usual case. It is enough that two patterns overlap, so no sample values are needed.
		return !s.forbidsTag(whole, key) && slices.ContainsFunc(first.patterns, func(p pattern) bool {
			return first == last || s.overlapsAny(p, last.patterns)
		})
	}
	s.spend(2 * stepsPerState)
	for range s.candidates(whole, key, tests, nil) {
		return true
	}
	return false
}

// region is a set of requests together with the statement that it comes from, which messages name.
type region struct {
	clause
	statement *compiled
}

// simplestFirst sorts regions by the size of their statements. [search.covers] uses the first regions that match, and
// short statements are cheaper to search.
func simplestFirst(regions []region) []region {
	bySize := func(a, b region) int { return a.statement.size - b.statement.size }
	return slices.SortedFunc(slices.Values(regions), bySize)
}

// covers reports whether every request in c is in at least one of the regions. It also returns the regions it used.
//
// Searching all the regions at once takes exponential time, and most regions do not matter. So covers starts with no
// regions in use, and repeats these steps:
//
//  1. Find a request of c that is outside the regions in use. If there is none, c is covered.
//  2. Check that one request against all the regions, which is cheap. If no region contains it, c is not covered.
//  3. Start using the first regions that contain it. The number in use may double in each round, so there are few
//     rounds even if many regions matter.
func (s *search) covers(regions []region, c clause) (covered bool, used []region) {
	for {
		outside, found := s.findOutside(c, used)
		if !found {
			return true, used
		}
		before := len(used)
		for _, r := range regions {
			if s.contains(r.clause, outside) {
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

// request maps each key of one request to its values, which are literal patterns.
type request map[string][]pattern

func (s *search) contains(c clause, r request) bool {
	for i := range c {
		if s.ranOut() || !s.passes(r[c[i].key], c[i:i+1]) {
			return false
		}
	}
	return true
}

// findOutside returns a request that is in c and in none of the regions, or false if there is no such request.
func (s *search) findOutside(c clause, regions []region) (request, bool) {
	f := finder{search: s, whole: c, found: request{}, tried: map[string]bool{}}
	avoid := make([]remainder, len(regions))
	for i, r := range regions {
		avoid[i] = remainder{r.clause, int32(i)}
	}
	return f.found, f.complete(c, avoid)
}

// finder is the state of the backtracking search in [search.findOutside].
type finder struct {
	*search
	whole clause
	found request
	// tried contains the states that were already searched, as [nextKey] encodes them.
	tried map[string]bool
}

// remainder is a region whose tests the request has passed so far.
type remainder struct {
	tests  clause // on the keys that have no value yet
	region int32  // the index of the region
}

// complete chooses values for the remaining keys, so that the request passes every test in c and fails at least one
// test of each remainder. It reports whether that is possible, and if so stores the values in f.found.
//
// It takes the first remaining key and tries each candidate value. A value that fails a remainder's test puts the
// request outside that region for good. The other remainders go to the recursive call for the next key. A remainder
// with no tests left contains the request, so the search backtracks.
func (f *finder) complete(c clause, avoid []remainder) bool {
	if slices.ContainsFunc(avoid, func(r remainder) bool { return len(r.tests) == 0 }) {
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
	var fail clause
	for _, r := range avoid {
		tests, _ := r.tests.cut(key)
		fail = append(fail, tests...)
	}
	if !f.spend(2 * stepsPerTest * (len(pass) + len(fail))) {
		return false
	}
	for values := range f.candidates(f.whole, key, pass, fail) {
		var left []remainder
		failsAll := true // the values fail every remainder that tests this key
		for _, r := range avoid {
			if tests, later := r.tests.cut(key); f.passes(values, tests) {
				left = append(left, remainder{later, r.region})
				failsAll = failsAll && len(tests) == 0
			}
		}
		if f.spend(2*stepsPerTest*len(avoid)) && f.complete(rest, left) {
			f.found[key] = values
			return true
		}
		if failsAll { // no other candidate can avoid more regions
			break
		}
	}
	return false
}

// nextKey returns the first key, in sorted order, that c or a remainder still tests. It also returns numbers that
// identify the state of the search: which regions remain, and how many tests each has left.
func nextKey(c clause, avoid []remainder) (key string, state []int32) {
	first := c
	state = append(make([]int32, 0, 1+2*len(avoid)), int32(len(c)))
	for _, r := range avoid {
		if len(first) == 0 || r.tests[0].key < first[0].key {
			first = r.tests
		}
		state = append(state, r.region, int32(len(r.tests)))
	}
	return first[0].key, state
}
