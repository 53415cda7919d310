package policyeval

import "strings"

// Merge undoes [Statement.Grants] for any choice of grants: those of one statement come
// back together, in as few statements as allow just the same.
func Merge(grants []Statement) []Statement {
	join := func(list []Statement, field func(*Statement) *Strings) (joined []Statement) {
		type entry struct {
			at    int
			value string
		}
		places, listed := map[string]int{}, map[entry]bool{}
		for _, s := range list {
			values := *field(&s)
			*field(&s) = nil
			key := strings.Join([]string{s.Sid, s.Source, s.Why, s.Key()}, "\n")
			at, found := places[key]
			if !found {
				at, places[key], joined = len(joined), len(joined), append(joined, s)
			}
			for _, value := range values {
				if !listed[entry{at, value}] {
					into := field(&joined[at])
					*into, listed[entry{at, value}] = append(*into, value), true
				}
			}
		}
		return joined
	}
	byAction := join(grants, func(s *Statement) *Strings { return &s.Resource })
	return join(byAction, func(s *Statement) *Strings { return &s.Action })
}

// Scope returns the statement's targets and conditions, one a line.
func (s Statement) Scope() (lines []string) {
	for _, resource := range s.Resource {
		lines = append(lines, "on "+resource)
	}
	if s.IsTrust() {
		lines = []string{"for " + s.Target()}
	} else if len(lines) == 0 {
		lines = []string{"on " + s.Target()}
	}
	for _, test := range s.Condition.Lines() {
		lines = append(lines, "if "+test)
	}
	return lines
}
