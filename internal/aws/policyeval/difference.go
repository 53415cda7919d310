package policyeval

import (
	"slices"
	"strings"
)

// OnlyIn returns the pairs of action and resource that statements have and others lack, merged into few statements.
// It compares spellings (see [Statement.Key]), and not the requests that the statements match.
func OnlyIn(statements, others []Statement) []Statement {
	var grants []Statement
	actions, shared := map[string]bool{}, map[string]bool{}
	for _, s := range statements {
		for _, grant := range s.Grants() {
			grants, actions[strings.ToLower(grant.Actions())] = append(grants, grant), true
		}
	}
	for _, other := range others {
		for _, grant := range other.Grants() {
			if actions[strings.ToLower(grant.Actions())] { // a key is costly, and a fleet needs many
				shared[grant.Key()] = true
			}
		}
	}
	return Merge(slices.DeleteFunc(grants, func(grant Statement) bool { return shared[grant.Key()] }))
}
