package policyeval

import (
	"slices"
	"strings"
	"unique"
)

// grantIndex finds a grant that a policy spells in exactly the same way. The lookup is much faster than a search, and
// it also matches two values that are unknown but identical.
//
// For each action and set of conditions, the index stores the sorted targets of each statement. It does not store
// single grants, because one statement can have hundreds of thousands.
type grantIndex map[indexKey][][]string

type indexKey struct {
	action string // in lower case
	// conditions is interned, so that long conditions are not hashed again for each action of a statement.
	conditions unique.Handle[string]
}

func internConditions(s Statement) unique.Handle[string] {
	return unique.Make(strings.Join(s.Condition.Lines(), "\n"))
}

// newGrantIndex indexes the Allow statements that certainly apply to the role.
func newGrantIndex(statements []Statement) grantIndex {
	index := grantIndex{}
	for _, s := range statements {
		if !s.IsCertainAllow() {
			continue
		}
		conditions, actions, targets := internConditions(s), s.Action, slices.Sorted(slices.Values(s.Resource))
		if len(actions) == 0 {
			actions = Strings{s.Actions()}
		}
		if len(targets) == 0 || s.IsTrust() {
			targets = []string{s.Target()}
		}
		for _, action := range actions {
			key := indexKey{strings.ToLower(action), conditions}
			index[key] = append(index[key], targets)
		}
	}
	return index
}

// contains reports whether an indexed statement has a grant with the same [Statement.Key] as grant. It returns false
// if the budget runs out.
func (index grantIndex) contains(grant Statement, budget *Budget) bool {
	key, target := indexKey{strings.ToLower(grant.Actions()), internConditions(grant)}, grant.Target()
	return slices.ContainsFunc(index[key], func(targets []string) bool {
		if !budget.spend(2 * stepsPerTest) {
			return false
		}
		_, found := slices.BinarySearch(targets, target)
		return found
	})
}
