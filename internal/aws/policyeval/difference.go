package policyeval

import "slices"

// OnlyIn returns the pairs of action and resource that statements have and others lack, merged into few statements.
// It compares spellings (see [Statement.Key]), and not the requests that the statements match.
func OnlyIn(statements, others []Statement) []Statement {
	split := func(all []Statement) (grants []Statement) {
		for _, s := range all {
			grants = append(grants, s.Grants()...)
		}
		return grants
	}
	if len(statements) == 0 {
		return nil
	}
	shared := map[string]bool{}
	for _, other := range split(others) {
		shared[other.Key()] = true
	}
	return Merge(slices.DeleteFunc(split(statements), func(grant Statement) bool { return shared[grant.Key()] }))
}
