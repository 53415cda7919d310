package policyeval

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
)

// Statement is one statement of an IAM policy, with notes on where it came from.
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

	// Source names the policy and the statement in messages, such as "policy.json, statement 2".
	Source string `json:"-"`
	// Why says what Karpenter needs the statement for. It is set only in the policy that genhcl generates.
	Why string `json:"-"`
	// Uncertainty says why the statement may not apply to the role at all, for example because it depends on a
	// CloudFormation condition whose value is unknown. It is empty if the statement certainly applies.
	Uncertainty string `json:"-"`
}

// The values of [Statement.Effect].
const (
	Allow = "Allow"
	Deny  = "Deny"
)

// Strings is a policy element that takes one string or a list. ${...} in a string marks a part whose value is unknown.
type Strings []string

// MarshalJSON writes a single string without brackets, as policies usually do.
func (s Strings) MarshalJSON() ([]byte, error) {
	if len(s) == 1 {
		return json.Marshal(s[0])
	}
	return json.Marshal([]string(s))
}

// Principals maps a type of principal, such as Service, to names. The principal "*" is stored as {"AWS": "*"}.
type Principals map[string]Strings

// names returns each principal as TYPE:NAME, or as * for anyone.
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

// Conditions maps an operator, and then a condition key, to the values that the key is compared with.
type Conditions map[string]map[string]Strings

// Lines returns a line "KEY OPERATOR VALUES" for each condition, in sorted order.
func (c Conditions) Lines() (lines []string) {
	for operator, byKey := range c {
		for key, values := range byKey {
			lines = append(lines, key+" "+operator+" "+strings.Join(slices.Sorted(slices.Values(values)), ", "))
		}
	}
	slices.Sort(lines)
	return lines
}

// Values returns the sorted values that a condition key is compared with. It skips negated operators, such as
// StringNotEquals.
func (c Conditions) Values(key string) (values []string) {
	for operator, byKey := range c {
		for name, listed := range byKey {
			if strings.EqualFold(name, key) && !strings.Contains(operator, "Not") {
				values = append(values, listed...)
			}
		}
	}
	slices.Sort(values)
	return values
}

// IsCertainAllow reports whether the statement is an Allow that the role is known to have. It is false if
// [Statement.Uncertainty] gives a reason why the role may not have the statement.
func (s Statement) IsCertainAllow() bool { return s.Effect == Allow && s.Uncertainty == "" }

// IsTrust reports whether the statement names principals, as the statements of a trust policy do. The statements of a
// permissions policy name no principals.
func (s Statement) IsTrust() bool { return len(s.Principal)+len(s.NotPrincipal) > 0 }

// Grants splits the statement into one statement for each pair of action and resource. A NotAction or NotResource
// list is not split.
func (s Statement) Grants() (grants []Statement) {
	oneByOne := func(values Strings) []Strings {
		if len(values) == 0 {
			return []Strings{nil}
		}
		return slices.Collect(slices.Chunk(values, 1))
	}
	for _, action := range oneByOne(s.Action) {
		for _, resource := range oneByOne(s.Resource) {
			grant := s
			grant.Action, grant.Resource = action, resource
			grants = append(grants, grant)
		}
	}
	return grants
}

// Grants splits every Allow statement into one statement for each pair of action and resource.
func Grants(statements []Statement) (grants []Statement) {
	for _, s := range statements {
		if s.Effect == Allow {
			grants = append(grants, s.Grants()...)
		}
	}
	return grants
}

// Actions returns the statement's actions as text for a message: "a, b", or "all but a, b" for NotAction.
func (s Statement) Actions() string { return describeList(s.Action, s.NotAction) }

// Target returns the statement's resources, or the principals of a trust statement, in the same form as
// [Statement.Actions].
func (s Statement) Target() string {
	if s.IsTrust() {
		return describeList(s.Principal.names(), s.NotPrincipal.names())
	}
	return describeList(s.Resource, s.NotResource)
}

func describeList(included, excluded Strings) string {
	if len(excluded) > 0 {
		return "all but " + strings.Join(excluded, ", ")
	}
	return strings.Join(included, ", ")
}

// Scope returns lines for a report: "on RESOURCE" for each resource or "for PRINCIPALS", then "if CONDITION" for
// each condition.
func (s Statement) Scope() (lines []string) {
	for _, resource := range s.Resource {
		lines = append(lines, "on "+resource)
	}
	if s.IsTrust() {
		lines = []string{"for " + s.Target()}
	} else if len(lines) == 0 {
		lines = []string{"on " + s.Target()}
	}
	for _, condition := range s.Condition.Lines() {
		lines = append(lines, "if "+condition)
	}
	return lines
}

// Key returns a map key for the statement. Two statements have the same key if their effect, actions, resources or
// principals, and conditions are spelled the same, ignoring the case of actions.
func (s Statement) Key() string {
	parts := []string{s.Effect, strings.ToLower(s.Actions()), s.Target()}
	return strings.Join(append(parts, s.Condition.Lines()...), "\n")
}

// AllowedResources returns the sorted Resource values of the Allow statements that match an action. It ignores
// conditions and Deny statements, and skips statements that have a [Statement.Uncertainty].
func AllowedResources(statements []Statement, action string) (resources []string) {
	matcher := search{Budget: &Budget{allowance: math.MaxInt}} // no limit, because the work is linear in the input
	value := []pattern{compilePattern(strings.ToLower(action), literal)}
	for _, s := range statements {
		if s.IsCertainAllow() && matcher.passes(value, requestSet{s.actionCondition(upperBound)}) {
			resources = append(resources, s.Resource...)
		}
	}
	slices.Sort(resources)
	return slices.Compact(resources)
}

// Merge is the reverse of [Statement.Grants]. It combines pairs of action and resource that came from the same
// statement into fewer statements that allow exactly the same requests. grants need not contain all of a statement's
// pairs.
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
