package policyeval

// MaxSteps is the number of steps in a full budget.
const MaxSteps = maxSteps

// Reset changes the budget so that the next query may spend the given number of steps.
func (b *Budget) Reset(steps int) { *b = Budget{spent: maxSteps - steps*queryShare} }

// Spent returns the number of steps spent so far.
func (b *Budget) Spent() int { return b.spent }
