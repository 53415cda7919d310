package policyeval

// MostSteps is the size of a full budget.
const MostSteps = mostSteps

// BudgetFor returns a budget that allows the first question this many steps.
func BudgetFor(steps int) *Budget { return &Budget{spent: mostSteps - steps*questionShare} }

// Spent returns the steps taken so far.
func (b *Budget) Spent() int { return b.spent }
