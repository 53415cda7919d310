package diff

import (
	"maps"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/release"
)

// Permissions lists the IAM actions that change. A rescoped action is needed by both releases, but with different
// resources or conditions.
type Permissions struct {
	Added    []Action `json:"added"`
	Removed  []Action `json:"removed"`
	Rescoped []Action `json:"rescoped"`
}

// Action is an IAM action that changes. Before lists the scopes that only the FROM release has, and After lists the
// scopes that only the TO release has.
type Action struct {
	Action string  `json:"action"`
	Before []Scope `json:"before"`
	After  []Scope `json:"after"`
}

// Scope is the resources and conditions for which an action is allowed, and the reason why Karpenter needs it.
type Scope struct {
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
		lost, gained := scopesOnlyIn(before[action], after[action]), scopesOnlyIn(after[action], before[action])
		change := Action{action, lost, gained}
		switch {
		case before[action] == nil:
			p.Added = append(p.Added, change)
		case after[action] == nil:
			p.Removed = append(p.Removed, change)
		case len(lost)+len(gained) > 0:
			p.Rescoped = append(p.Rescoped, change)
		}
	}
	return p, nil
}

func grantsByAction(v release.Version) (map[string][]policyeval.Statement, error) {
	statements, err := policyeval.ForRelease(v)
	byAction := map[string][]policyeval.Statement{}
	for _, grant := range policyeval.Grants(statements) {
		byAction[grant.Actions()] = append(byAction[grant.Actions()], grant)
	}
	return byAction, err
}

// scopesOnlyIn returns the scopes of the grants that are not in others.
func scopesOnlyIn(grants, others []policyeval.Statement) []Scope {
	scopes, shared := []Scope{}, map[string]bool{}
	for _, other := range others {
		shared[other.Key()] = true
	}
	isShared := func(grant policyeval.Statement) bool { return shared[grant.Key()] }
	for _, s := range policyeval.Merge(slices.DeleteFunc(slices.Clone(grants), isShared)) {
		scopes = append(scopes, Scope{s.Resource, s.Condition, s.Why})
	}
	return scopes
}
