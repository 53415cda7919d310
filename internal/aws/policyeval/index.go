package policyeval

import (
	"slices"
	"strings"
	"unique"
)

// grantIndex finds a statement that has exactly the same action, resource and conditions as a given permission. The
// lookup is much faster than a search, and it also matches two unknown values, ${...}, that have the same text.
//
// For each action and set of conditions, the index stores the sorted resources or principals of each statement. It does
// not store each pair of action and resource, because one statement can have hundreds of thousands of pairs.
type grantIndex map[indexKey][][]string

type indexKey struct {
	action string // in lower case
	// conditions is interned, so that long conditions are not hashed again for each action of a statement.
	conditions unique.Handle[string]
}

func internConditions(s Statement) unique.Handle[string] {
	return unique.Make(strings.Join(s.Condition.Lines(), "\n"))
}

// newGrantIndex indexes the Allow statements. It skips a statement that the role may not really have, for example
// because the statement depends on an unknown CloudFormation condition.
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

// contains reports whether an indexed statement has the same action, resource or principal, and conditions as grant. It
// returns false if the lookup reaches the work limit.
func (index grantIndex) contains(grant Statement, budget *Budget) bool {
	key, target := indexKey{strings.ToLower(grant.Actions()), internConditions(grant)}, grant.Target()
	return slices.ContainsFunc(index[key], func(targets []string) bool {
		if !budget.spend(2 * stepsPerCheck) {
			return false
		}
		_, found := slices.BinarySearch(targets, target)
		return found
	})
}
