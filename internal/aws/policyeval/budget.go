package policyeval

import "math"

// Budget limits the work of comparing policies, which in the worst case grows exponentially with their
// size. It counts steps and not time, so the same input always gets the same answer. Code that keeps
// something in memory pays steps for that too, so the budget also limits memory.
//
// The zero value is a full budget.
type Budget struct {
	spent int
	// allowance is what the current question may still spend. It is negative once that has run out.
	allowance int
}

// A step is a few nanoseconds: about the time to compare two characters of two patterns.
const (
	mostSteps = 80_000_000
	// One question may spend a sixteenth of what is left, so a hard question does not starve the next.
	questionShare = 16

	stepsPerTest  = 8  // to look at one test, pattern or statement
	stepsPerState = 80 // to make a state of a search, and remember it

	// These pay for compiling a grant and for writing it in a report.
	stepsPerGrant = 1000
	stepsPerValue = 300
	stepsPerByte  = 20
)

// unlimited is for work that is linear in the size of a policy.
func unlimited() *Budget { return &Budget{allowance: math.MaxInt} }

// startQuestion sets the allowance for the next question.
func (b *Budget) startQuestion() { b.allowance = max(0, mostSteps-b.spent) / questionShare }

// spend reports whether the current question may take some more steps.
func (b *Budget) spend(steps int) bool {
	b.spent += min(steps, max(0, b.allowance))
	b.allowance = max(-1, b.allowance-steps)
	return !b.ranOut()
}

// ranOut reports whether the current question was cut short. What a search then returns means nothing.
func (b *Budget) ranOut() bool { return b.allowance < 0 }

// Split returns the statement's [Statement.Grants], and pays for them. It reports false if they would
// take more than half of what is left: 6,144 characters can name 300,000 pairs of action and resource.
func (b *Budget) Split(s Statement) ([]Statement, bool) {
	steps := func(part Statement) int {
		bytes, values := part.measure()
		return bytes*stepsPerByte + values*stepsPerValue
	}
	shared := s
	shared.Action, shared.Resource = nil, nil
	actions, resources := max(1, len(s.Action)), max(1, len(s.Resource))
	cost := actions*resources*(stepsPerGrant+steps(shared)+len(s.Source)*stepsPerByte) +
		resources*steps(Statement{Action: s.Action}) + actions*steps(Statement{Resource: s.Resource})
	if cost > (mostSteps-b.spent)/2 {
		return nil, false
	}
	b.spent += cost
	return s.Grants(), true
}
