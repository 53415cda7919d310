// Package policyeval reads IAM policies, others' and genhcl's own, and decides what they allow.
// It compares sets of requests, and so needs no list of AWS's actions or resources.
//
// Start at [Judge.Rule] and [Needs.Excess]. Both turn statements into clauses, and hand those to the
// search, which works within a [Budget].
package policyeval

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Statement is one statement of a policy, with what is known about it.
type Statement struct {
	Sid          string     `json:"Sid,omitempty"`
	Effect       string     `json:"Effect"`
	Principal    Principals `json:"Principal,omitempty"`
	NotPrincipal Principals `json:"NotPrincipal,omitempty"`
	Action       Strings    `json:"Action,omitempty"`
	NotAction    Strings    `json:"NotAction,omitempty"`
	Resource     Strings    `json:"Resource,omitempty"`
	NotResource  Strings    `json:"NotResource,omitempty"`
	Condition    Conditions `json:"Condition,omitempty"`

	// Source says where it stands, for a reader.
	Source string `json:"-"`
	// Why says what Karpenter needs it for, if it is one of a release's.
	Why string `json:"-"`
	// Doubt, if it is not empty, says why the statement may not be there at all.
	Doubt string `json:"-"`
}

// The two effects.
const (
	Allow = "Allow"
	Deny  = "Deny"
)

// Strings is one value or several. ${...} in a value stands for text that is not known.
type Strings []string

// MarshalJSON writes one value without brackets, as policies usually have it.
func (s Strings) MarshalJSON() ([]byte, error) {
	if len(s) == 1 {
		return json.Marshal(s[0])
	}
	return json.Marshal([]string(s))
}

// Principals holds names by their kind, such as Service. The principal "*" is {"AWS": "*"}.
type Principals map[string]Strings

// names returns each principal as KIND:NAME, or as * for anyone.
func (p Principals) names() (names Strings) {
	for _, kind := range slices.Sorted(maps.Keys(p)) {
		for _, name := range p[kind] {
			if name != "*" {
				name = kind + ":" + name
			}
			names = append(names, name)
		}
	}
	return names
}

// Conditions holds values by operator and key.
type Conditions map[string]map[string]Strings

// Lines returns each test in words, in a fixed order.
func (c Conditions) Lines() (lines []string) {
	for operator, tests := range c {
		for key, values := range tests {
			lines = append(lines, fmt.Sprintf("%s %s %s", key, operator, strings.Join(slices.Sorted(slices.Values(values)), ", ")))
		}
	}
	slices.Sort(lines)
	return lines
}

// Values returns what the statement compares a key with, under any operator that does not negate.
func (c Conditions) Values(key string) (values []string) {
	for operator, tests := range c {
		for name, listed := range tests {
			if strings.EqualFold(name, key) && !strings.Contains(operator, "Not") {
				values = append(values, listed...)
			}
		}
	}
	slices.Sort(values)
	return values
}

// IsTrust reports whether the statement names principals, as those of a role's own policies do not.
func (s Statement) IsTrust() bool { return len(s.Principal)+len(s.NotPrincipal) > 0 }

// Grants splits the statement into one for each action on each resource. What is
// written with NotAction or NotResource stays whole.
func (s Statement) Grants() (grants []Statement) {
	singly := func(values Strings) []Strings {
		if len(values) == 0 {
			return []Strings{nil}
		}
		return slices.Collect(slices.Chunk(values, 1))
	}
	for _, action := range singly(s.Action) {
		for _, resource := range singly(s.Resource) {
			grant := s
			grant.Action, grant.Resource = action, resource
			grants = append(grants, grant)
		}
	}
	return grants
}

// Grants splits each statement that allows.
func Grants(statements []Statement) (grants []Statement) {
	for _, s := range statements {
		if s.Effect == Allow {
			grants = append(grants, s.Grants()...)
		}
	}
	return grants
}

// Actions says which actions the statement is about.
func (s Statement) Actions() string { return inWords(s.Action, s.NotAction) }

// Target says which resources the statement is about, or in a trust policy which principals.
func (s Statement) Target() string {
	if s.IsTrust() {
		return inWords(s.Principal.names(), s.NotPrincipal.names())
	}
	return inWords(s.Resource, s.NotResource)
}

func inWords(listed, excepted Strings) string {
	if len(excepted) > 0 {
		return "all but " + strings.Join(excepted, ", ")
	}
	return strings.Join(listed, ", ")
}

// Key is equal for two grants that are written alike.
func (s Statement) Key() string {
	return strings.Join(append([]string{s.Effect, strings.ToLower(s.Actions()), s.Target()}, s.Condition.Lines()...), "\n")
}

// Named returns the resources on which statements allow an action, as they are written.
func Named(statements []Statement, action string) (resources []string) {
	for _, s := range statements {
		if s.Effect == Allow && s.Doubt == "" && s.isAbout(action) {
			resources = append(resources, s.Resource...)
		}
	}
	slices.Sort(resources)
	return slices.Compact(resources)
}

func (s Statement) isAbout(action string) bool {
	matcher := search{Budget: unlimited()}
	return matcher.passes([]pattern{compile(strings.ToLower(action), plain)}, clause{s.actionTest(true)})
}
