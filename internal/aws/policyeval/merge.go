package policyeval

import "strings"

// Merge is the reverse of [Statement.Grants]. It combines grants that came from the same statement into fewer
// statements that allow exactly the same requests. grants may be any subset of a statement's grants.
func Merge(grants []Statement) []Statement {
	onePerAction := mergeField(grants, func(s *Statement) *Strings { return &s.Resource })
	return mergeField(onePerAction, func(s *Statement) *Strings { return &s.Action })
}

// mergeField combines the statements that differ only in one field, and lists each of that field's values once.
func mergeField(statements []Statement, field func(*Statement) *Strings) (merged []Statement) {
	type entry struct {
		index int
		value string
	}
	indexByKey, seen := map[string]int{}, map[entry]bool{}
	for _, s := range statements {
		values := *field(&s)
		*field(&s) = nil
		key := strings.Join([]string{s.Sid, s.Source, s.Why, s.Key()}, "\n")
		index, found := indexByKey[key]
		if !found {
			index = len(merged)
			indexByKey[key] = index
			merged = append(merged, s)
		}
		list := field(&merged[index])
		for _, value := range values {
			if !seen[entry{index, value}] {
				seen[entry{index, value}] = true
				*list = append(*list, value)
			}
		}
	}
	return merged
}
