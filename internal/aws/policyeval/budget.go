package policyeval

// Budget limits the work of comparing policies, which in the worst case grows exponentially with their size. It
// counts steps instead of time, so the same input always gives the same result. Code that keeps data in memory spends
// steps for that too, so the budget also limits memory.
//
// The work is divided into queries, such as "do the Deny statements cover this grant?". Each query may spend only a
// share of the steps that are left, so that one hard query does not use up the steps of all later queries.
//
// The zero value is a full budget.
type Budget struct {
	spent int
	// allowance is the number of steps that the current query may still spend. It is negative once they have run out.
	allowance int
}

// A step is a few nanoseconds: about the time to compare two characters of two patterns.
const (
	maxSteps = 80_000_000
	// One query may spend 1/queryShare of the steps that are left.
	queryShare = 16

	stepsPerTest  = 8  // to look at one test, pattern or statement
	stepsPerState = 80 // to create and store one state of a search

	// The cost of compiling a grant and printing it in a report: a fixed part, and a part for each value and byte.
	stepsPerGrant = 1000
	stepsPerValue = 300
	stepsPerByte  = 20
)

// startQuery gives the next query its share of the steps that are left.
func (b *Budget) startQuery() { b.allowance = max(0, maxSteps-b.spent) / queryShare }

// spend charges steps to the current query, and reports whether the query may continue.
func (b *Budget) spend(steps int) bool {
	b.spent += min(steps, max(0, b.allowance))
	b.allowance = max(-1, b.allowance-steps)
	return !b.ranOut()
}

// ranOut reports whether the current query has used up its steps. If so, ignore the result of its search.
func (b *Budget) ranOut() bool { return b.allowance < 0 }

// Split returns the statement's [Statement.Grants], and charges the budget for them. It returns false if they would
// cost more than half of the steps that are left. That can happen with a valid policy: the 6,144 characters that IAM
// allows can name 300,000 pairs of action and resource.
func (b *Budget) Split(s Statement) ([]Statement, bool) {
	steps := func(part Statement) int {
		bytes, values := part.measure()
		return bytes*stepsPerByte + values*stepsPerValue
	}
	shared := s // the parts that every grant repeats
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
	// Messages repeat a principal's type with each name, and an operator with each key, so each repeat is counted.
	for _, principals := range []Principals{s.Principal, s.NotPrincipal} {
		for kind, names := range principals {
			add(names...)
			bytes += len(kind) * len(names)
		}
	}
	for operator, tests := range s.Condition {
		for key, listed := range tests {
			add(operator, key)
			add(listed...)
		}
	}
	return bytes + len(s.Sid), values
}
