package policyeval

import (
	"slices"
	"strings"
	"unique"
)

// written finds a grant among statements by its spelling. That needs no search, and also works for a value
// that is not known. It holds the sorted targets of each statement, and not its grants, which may be very many.
type written map[spelling][][]string

// spelling has an action in lower case, and the conditions in a form that is cheap to hash for each action.
type spelling struct {
	action string
	terms  unique.Handle[string]
}

func termsOf(s Statement) unique.Handle[string] {
	return unique.Make(strings.Join(s.Condition.Lines(), "\n"))
}

// newWritten takes the statements that allow, and that are surely there.
func newWritten(statements []Statement) written {
	w := written{}
	for _, s := range statements {
		if s.Effect != Allow || s.Doubt != "" {
			continue
		}
		terms, actions, targets := termsOf(s), s.Action, slices.Sorted(slices.Values(s.Resource))
		if len(actions) == 0 {
			actions = Strings{s.Actions()}
		}
		if len(targets) == 0 || s.IsTrust() {
			targets = []string{s.Target()}
		}
		for _, action := range actions {
			key := spelling{strings.ToLower(action), terms}
			w[key] = append(w[key], targets)
		}
	}
	return w
}

// has reports whether a statement has a grant with the same [Statement.Key]. It reports false if the budget runs out.
func (w written) has(grant Statement, budget *Budget) bool {
	target := grant.Target()
	return slices.ContainsFunc(w[spelling{strings.ToLower(grant.Actions()), termsOf(grant)}], func(targets []string) bool {
		if !budget.spend(2 * stepsPerTest) {
			return false
		}
		_, found := slices.BinarySearch(targets, target)
		return found
	})
}
