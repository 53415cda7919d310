package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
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

// comparePermissions compares the controller's permissions in two releases. Each map goes from an IAM action to the
// policy statements that allow the action.
func comparePermissions(before, after map[string][]policyeval.Statement) Permissions {
	p := Permissions{[]Action{}, []Action{}, []Action{}}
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
	return p
}

// scopesOnlyIn returns the resources and conditions of the statements that are in grants but not in others.
func scopesOnlyIn(grants, others []policyeval.Statement) []Scope {
	scopes := []Scope{}
	for _, s := range policyeval.OnlyIn(grants, others) {
		scopes = append(scopes, Scope{s.Resource, s.Condition, s.Why})
	}
	return scopes
}

// byResource returns the changes as a reader wants them. An action stays rescoped only where an old and a new scope are
// for the same type of resource. Its other scopes have nothing to do with each other, and count as removed and added.
func (p Permissions) byResource() Permissions {
	sorted := Permissions{Added: slices.Clone(p.Added), Removed: slices.Clone(p.Removed)}
	for _, a := range p.Rescoped {
		before, lost := splitByResource(a.Before, a.After)
		after, gained := splitByResource(a.After, a.Before)
		if gained != nil {
			sorted.Added = append(sorted.Added, Action{a.Action, []Scope{}, gained})
		}
		if lost != nil {
			sorted.Removed = append(sorted.Removed, Action{a.Action, lost, []Scope{}})
		}
		if before != nil {
			sorted.Rescoped = append(sorted.Rescoped, Action{a.Action, before, after})
		}
	}
	return sorted
}

// splitByResource returns the scopes that have a type of resource in common with one of others, and the rest.
func splitByResource(scopes, others []Scope) (shared, rest []Scope) {
	for _, scope := range scopes {
		if slices.ContainsFunc(others, scope.overlaps) {
			shared = append(shared, scope)
		} else {
			rest = append(rest, scope)
		}
	}
	return shared, rest
}

func (s Scope) overlaps(other Scope) bool {
	// typeOf returns the part of an ARN such as instance, or * for every resource.
	typeOf := func(arn string) string {
		name, _, _ := strings.Cut(arn, "/")
		return name[strings.LastIndex(name, ":")+1:]
	}
	return slices.ContainsFunc(s.Resources, func(a string) bool {
		return slices.ContainsFunc(other.Resources, func(b string) bool {
			return a == "*" || b == "*" || typeOf(a) == typeOf(b)
		})
	})
}
