package diff

import (
	"maps"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/release"
)

// Permissions holds the actions that only the later release has, that only the earlier has, and
// that both have on other terms.
type Permissions struct {
	Added    []Action `json:"added"`
	Removed  []Action `json:"removed"`
	Rescoped []Action `json:"rescoped"`
}

// Action is one action, with the terms that only one of the two releases has it on.
type Action struct {
	Action string  `json:"action"`
	Before []Terms `json:"before"`
	After  []Terms `json:"after"`
}

// Terms is where and when an action is allowed, and what needs that.
type Terms struct {
	Resources  []string              `json:"resources"`
	Conditions policyeval.Conditions `json:"conditions,omitempty"`
	Why        string                `json:"why"`
}

func comparePermissions(from, to release.Version) (Permissions, error) {
	p := Permissions{[]Action{}, []Action{}, []Action{}}
	before, err := grantsByAction(from)
	if err != nil {
		return p, err
	}
	after, err := grantsByAction(to)
	if err != nil {
		return p, err
	}
	actions := maps.Clone(before)
	maps.Copy(actions, after)
	for _, action := range slices.Sorted(maps.Keys(actions)) {
		switch change := (Action{action, termsOnlyIn(before[action], after[action]), termsOnlyIn(after[action], before[action])}); {
		case before[action] == nil:
			p.Added = append(p.Added, change)
		case after[action] == nil:
			p.Removed = append(p.Removed, change)
		case len(change.Before)+len(change.After) > 0:
			p.Rescoped = append(p.Rescoped, change)
		}
	}
	return p, nil
}

func grantsByAction(v release.Version) (map[string][]policyeval.Statement, error) {
	statements, err := policyeval.OfRelease(v)
	byAction := map[string][]policyeval.Statement{}
	for _, grant := range policyeval.Grants(statements) {
		byAction[grant.Actions()] = append(byAction[grant.Actions()], grant)
	}
	return byAction, err
}

func termsOnlyIn(grants, others []policyeval.Statement) []Terms {
	terms, shared := []Terms{}, map[string]bool{}
	for _, other := range others {
		shared[other.Key()] = true
	}
	for _, s := range policyeval.Merge(slices.DeleteFunc(slices.Clone(grants), func(grant policyeval.Statement) bool { return shared[grant.Key()] })) {
		terms = append(terms, Terms{s.Resource, s.Condition, s.Why})
	}
	return terms
}
