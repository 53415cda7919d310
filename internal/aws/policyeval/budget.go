package policyeval

// Budget limits the work of comparing policies, which in the worst case grows exponentially with their size. It
// counts steps instead of time, so the same input always gives the same result. Code that keeps data in memory spends
// steps for that too, so the budget also limits memory.
//
// The work is divided into queries, such as "do the Deny statements block this permission?". Each query may spend only
// a share of the steps that are left, so that one hard query does not use up the steps of all later queries.
//
// The zero value is ready to use, and has spent no steps.
type Budget struct {
	spent int
	// allowance is the number of steps that the current query may still spend. A negative number means that the query
	// has reached its limit.
	allowance int
}

// Work is counted in steps. One step takes a few nanoseconds, about the time to compare two characters.
const (
	maxSteps = 80_000_000
	// One query may spend 1/queryShare of the steps that are left.
	queryShare = 16

	// stepsPerCheck is the cost of reading one IAM condition, wildcard pattern or statement.
	stepsPerCheck = 8
	// stepsPerState is the cost of storing a partial result, which a search keeps so that it does not repeat work.
	stepsPerState = 80

	// Compiling one pair of action and resource, and printing the pair in a report, costs stepsPerGrant. Each string in
	// the statement adds stepsPerValue, and each byte adds stepsPerByte.
	stepsPerGrant = 1000
	stepsPerValue = 300
	stepsPerByte  = 20
)

// startQuery sets the limit for the next policy comparison to a share of the steps that are left.
func (b *Budget) startQuery() { b.allowance = max(0, maxSteps-b.spent) / queryShare }

// spend counts steps of work against the current comparison, and reports whether the comparison may continue.
func (b *Budget) spend(steps int) bool {
	b.spent += min(steps, max(0, b.allowance))
	b.allowance = max(-1, b.allowance-steps)
	return !b.ranOut()
}

// ranOut reports whether the current comparison has reached its work limit. If so, the comparison stopped early, and
// its result must be ignored.
func (b *Budget) ranOut() bool { return b.allowance < 0 }

// Split returns one statement for each pair of action and resource in s, and counts their cost against the work limit.
// It returns false if the pairs would cost more than half of the steps that are left. That can happen with a valid
// policy: the 6,144 characters that IAM allows can name 300,000 pairs.
func (b *Budget) Split(s Statement) ([]Statement, bool) {
	steps := func(part Statement) int {
		bytes, values := part.measure()
		return bytes*stepsPerByte + values*stepsPerValue
	}
	shared := s // every pair of action and resource gets a copy of the other elements
	shared.Action, shared.Resource = nil, nil
	actions, resources := max(1, len(s.Action)), max(1, len(s.Resource))
	cost := actions*resources*(stepsPerGrant+steps(shared)+len(s.Source)*stepsPerByte) +
		resources*steps(Statement{Action: s.Action}) + actions*steps(Statement{Resource: s.Resource})
	if cost > (maxSteps-b.spent)/2 {
		return nil, false
	}
	b.spent += cost
	return s.Grants(), true
}

// size estimates the number of characters that the statement takes in a policy document.
func (s Statement) size() int {
	bytes, values := s.measure()
	return bytes + values*len(`"",`)
}

// measure returns the total length and the number of the strings in the statement.
func (s Statement) measure() (bytes, values int) {
	add := func(texts ...string) {
		for _, text := range texts {
			bytes, values = bytes+len(text), values+1
		}
	}
	for _, list := range []Strings{s.Action, s.NotAction, s.Resource, s.NotResource} {
		add(list...)
	}
	// Messages repeat a principal's type before each name, and an operator with each condition key. So the type and the
	// operator are counted once for each use.
	for _, principals := range []Principals{s.Principal, s.NotPrincipal} {
		for kind, names := range principals {
			add(names...)
			bytes += len(kind) * len(names)
		}
	}
	for operator, byKey := range s.Condition {
		for key, listed := range byKey {
			add(operator, key)
			add(listed...)
		}
	}
	return bytes + len(s.Sid), values
}
