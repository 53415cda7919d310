package policyeval

import "slices"

// search compares sets of requests. Every loop pays from the budget, and stops early when the question's
// allowance runs out. So ask [Budget.ranOut] before you believe a result.
type search struct {
	*Budget
	// These are buffers, kept only to save allocations.
	visited []byte
	pairs   []pair
	both    clause
}

// meets reports whether some request is in both clauses. It is fastest with the more complex clause first.
func (s *search) meets(c, other clause) bool {
	s.both = c.and(other, s.both[:0])
	if !s.spend(stepsPerTest * len(s.both)) {
		return true
	}
	// Keys are independent, so each only needs some value that passes its tests.
	for rest := s.both; len(rest) > 0 && !s.ranOut(); {
		var tests clause
		if tests, rest = rest.cut(rest[0].key); !s.canPass(s.both, tests) {
			return false
		}
	}
	return true
}

// canPass reports whether some value passes tests that are all on one key. whole is as in [search.values].
func (s *search) canPass(whole, tests clause) bool {
	key, first, last := tests[0].key, &tests[0], &tests[len(tests)-1]
	switch {
	case tests.allowsAbsence(key):
		return true
	case len(tests) <= 2 && first.limitsValues() && last.limitsValues(): // the usual case needs no samples
		return !s.forbidsTag(whole, key) && slices.ContainsFunc(first.patterns, func(p pattern) bool {
			return first == last || s.matchesOne(p, last.patterns)
		})
	}
	s.spend(2 * stepsPerState)
	for range s.values(whole, key, tests, nil) {
		return true
	}
	return false
}

// region is a clause, and the statement that it comes from.
type region struct {
	clause
	of *compiled
}

// simplestFirst returns the regions in the order that [search.covers] wants.
func simplestFirst(regions []region) []region {
	return slices.SortedFunc(slices.Values(regions), func(a, b region) int { return a.of.size - b.of.size })
}

// covers reports whether every request in c is in one of the regions, and returns the regions that it used.
//
// To search among all regions at once takes exponential time, and most of them do not matter. So it finds
// a request outside those used so far, at first none, and checks that one request against the rest. If no
// region has it, c is not covered. Otherwise the first regions that have it are used too, and the search
// repeats. Their number doubles, so that there are few rounds even if many regions matter.
func (s *search) covers(regions []region, c clause) (covered bool, used []region) {
	for {
		outside, found := s.find(c, used)
		if !found {
			return true, used
		}
		before := len(used)
		for _, r := range regions {
			if s.isIn(outside, r.clause) {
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

// request holds values by key.
type request map[string][]pattern

func (s *search) isIn(r request, c clause) bool {
	for i := range c {
		if s.ranOut() || !s.passes(r[c[i].key], c[i:i+1]) {
			return false
		}
	}
	return true
}

// find returns a request that is in c, and in none of the regions.
func (s *search) find(c clause, regions []region) (request, bool) {
	f := finder{search: s, whole: c, found: request{}, tried: map[string]bool{}}
	avoid := make([]remainder, len(regions))
	for i, r := range regions {
		avoid[i] = remainder{r.clause, int32(i)}
	}
	return f.found, f.complete(c, avoid)
}

// finder chooses a request's values one key at a time, and goes back when a choice leads nowhere.
type finder struct {
	*search
	whole clause
	found request
	tried map[string]bool
}

// remainder is a region that the request may still fall into, with its tests on the keys that have no value yet.
type remainder struct {
	tests  clause
	region int32
}

// complete chooses values for the remaining keys that pass all of c, and fail a test of each remainder.
func (f *finder) complete(c clause, avoid []remainder) bool {
	if slices.ContainsFunc(avoid, func(r remainder) bool { return len(r.tests) == 0 }) {
		return false
	}
	if len(c) == 0 && len(avoid) == 0 {
		return true
	}
	key, state := nextKey(c, avoid)
	if !f.spend(stepsPerState*(3+len(avoid))) || !isNew(f.tried, state) {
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
	for values := range f.values(f.whole, key, pass, fail) {
		var left []remainder
		failsAll := true
		for _, r := range avoid {
			if tests, later := r.tests.cut(key); f.passes(values, tests) {
				left, failsAll = append(left, remainder{later, r.region}), failsAll && len(tests) == 0
			}
		}
		if f.spend(2*stepsPerTest*len(avoid)) && f.complete(rest, left) {
			f.found[key] = values
			return true
		}
		if failsAll { // no other value can do better
			break
		}
	}
	return false
}

// nextKey returns the first key that is still tested, and numbers that say which tests are left.
func nextKey(c clause, avoid []remainder) (key string, state []int32) {
	first, state := c, append(make([]int32, 0, 1+2*len(avoid)), int32(len(c)))
	for _, r := range avoid {
		if len(first) == 0 || r.tests[0].key < first[0].key {
			first = r.tests
		}
		state = append(state, r.region, int32(len(r.tests)))
	}
	return first[0].key, state
}
