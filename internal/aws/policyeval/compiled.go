package policyeval

import (
	"maps"
	"slices"
	"strings"
)

// compiled is a statement converted to clauses. If the statement has an unknown value or an unsupported operator, the
// exact set of requests that it matches is unknown, so there are two clauses: an upper bound and a lower bound.
type compiled struct {
	source string
	size   int
	// possible is the upper bound: every request that the statement may match.
	possible clause
	// certain is the lower bound: the requests that the statement matches whatever the unknown values are. It is nil
	// if there are none.
	certain clause
	// action contains only the test of the action from possible.
	action clause
	// unknowns describes, for messages, each part of the statement that cannot be evaluated. It is sorted.
	unknowns []string
	// unknownKeys lists the conditions that can be evaluated only for a grant that tests the same key. See
	// [NewEvaluator].
	unknownKeys []condition
}

type condition struct{ key, description string }

func allKeysKnown(string) bool { return true }

// compileAll compiles the statements whose Effect equals effect.
func compileAll(statements []Statement, effect string, isKnownKey func(key string) bool) (all []*compiled) {
	for _, s := range statements {
		if s.Effect == effect {
			all = append(all, compileStatement(s, isKnownKey))
		}
	}
	return all
}

// compileStatement converts a statement to clauses. [NewEvaluator] explains isKnownKey.
func compileStatement(s Statement, isKnownKey func(key string) bool) *compiled {
	c := &compiled{source: s.Source, size: s.size()}
	c.possible = clause{s.actionTest(upperBound), s.targetTest(upperBound)}
	c.action, c.certain = clause{c.possible[0]}, slices.Clone(c.possible)
	principals := slices.Concat(s.Principal.names(), s.NotPrincipal.names())
	for _, value := range slices.Concat(s.Action, s.NotAction, s.Resource, s.NotResource, principals) {
		if hasUnknownPart(value) {
			c.unknowns = append(c.unknowns, "the value of "+value)
		}
	}
	if len(c.unknowns) > 0 {
		c.certain = clause{s.actionTest(lowerBound), s.targetTest(lowerBound)}
	}
	allSupported := c.addConditions(s, isKnownKey)
	if !allSupported || s.Uncertainty != "" {
		c.certain = nil
	}
	if s.Uncertainty != "" {
		c.unknowns = append(c.unknowns, "whether the statement applies: "+s.Uncertainty)
	}
	c.possible.sort()
	c.certain.sort()
	slices.Sort(c.unknowns)
	c.unknowns = slices.Compact(c.unknowns)
	return c
}

// addConditions adds a test for each of the statement's conditions to both bounds. It returns false if it had to skip
// a condition that [conditionTest] does not support.
func (c *compiled) addConditions(s Statement, isKnownKey func(key string) bool) (allSupported bool) {
	allSupported = true
	tagPrefix := s.resourceTagAlias()
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		for _, name := range slices.Sorted(maps.Keys(s.Condition[operator])) {
			key, values := strings.ToLower(name), s.Condition[operator][name]
			if tag, isTag := strings.CutPrefix(key, tagPrefix); isTag {
				key = resourceTag + tag
			}
			description := "the result of the " + operator + " condition on " + name
			upper, supported := conditionTest(operator, key, values, upperBound)
			if !supported {
				allSupported = false
				c.unknowns = append(c.unknowns, description)
				continue
			}
			lower := upper
			if slices.ContainsFunc(values, hasUnknownPart) {
				lower, _ = conditionTest(operator, key, values, lowerBound)
				c.unknowns = append(c.unknowns, description)
			}
			if !isKnownKey(key) {
				upper.hasUnknownKey = true
				c.unknownKeys = append(c.unknownKeys, condition{key, description})
			}
			c.possible, c.certain = append(c.possible, upper), append(c.certain, lower)
		}
	}
	return allSupported
}

// bounds returns the upper and lower bounds to compare with the needed requests. If the statement tests an unknown
// key that needed does not test, the key may have any value. Then the upper bound leaves out the tests on that key,
// and the lower bound is nil.
func (c *compiled) bounds(needed clause) (possible, certain clause) {
	if !slices.ContainsFunc(c.unknownKeys, func(u condition) bool { return len(needed.testsOn(u.key)) == 0 }) {
		return c.possible, c.certain
	}
	for _, t := range c.possible {
		if !t.hasUnknownKey || len(needed.testsOn(t.key)) > 0 {
			possible = append(possible, t)
		}
	}
	return possible, nil
}

// unknownsFor describes the parts of the statement that cannot be evaluated for the needed requests. It stops when it
// has more than a message can list.
func (c *compiled) unknownsFor(needed clause) []string {
	unknowns := slices.Clone(c.unknowns[:min(len(c.unknowns), maxListed+1)])
	for _, u := range c.unknownKeys {
		if len(unknowns) <= 2*maxListed && len(needed.testsOn(u.key)) == 0 {
			unknowns = append(unknowns, u.description)
		}
	}
	return unknowns
}

func (s Statement) actionTest(b bound) keyTest {
	actions := slices.Concat(s.Action, s.NotAction)
	for i, action := range actions {
		actions[i] = strings.ToLower(action)
	}
	return newKeyTest(actionKey, actions, wildcards, len(s.NotAction) > 0, b)
}

func (s Statement) targetTest(b bound) keyTest {
	if !s.IsTrust() {
		return newKeyTest(targetKey, slices.Concat(s.Resource, s.NotResource), arnWildcards, len(s.NotResource) > 0, b)
	}
	names := slices.Concat(s.Principal.names(), s.NotPrincipal.names())
	mode := literal // IAM takes * as a whole principal, but not as a wildcard inside a name
	if slices.Contains(names, "*") {
		mode = wildcards
	}
	return newKeyTest(targetKey, names, mode, len(s.NotPrincipal) > 0, b)
}

// operators lists the supported condition operators, without Not, IfExists, ForAllValues: and ForAnyValue:.
var operators = map[string]matchMode{
	"StringEquals": literal, "StringEqualsIgnoreCase": ignoreCase, "StringLike": wildcards,
	"ArnEquals": arnWildcards, "ArnLike": arnWildcards, "Bool": ignoreCase,
}

// conditionTest converts one condition to a test. It returns false if the operator is not supported, if the key has
// an unknown part, or if aws:TagKeys is tested without ForAllValues or ForAnyValue.
func conditionTest(operator, key string, values Strings, b bound) (keyTest, bool) {
	if operator == "Null" {
		is := func(word string) bool { return len(values) == 1 && strings.EqualFold(values[0], word) }
		t := keyTest{key: key, allLiteral: true, negated: !is("true"), passesIfAbsent: is("true")}
		return t, is("true") || is("false")
	}
	name, forAll := strings.CutPrefix(operator, "ForAllValues:")
	name, forAny := strings.CutPrefix(name, "ForAnyValue:")
	name, ifExists := strings.CutSuffix(name, "IfExists")
	positive := strings.Replace(strings.Replace(name, "StringNot", "String", 1), "ArnNot", "Arn", 1)
	mode, supported := operators[positive]
	t := newKeyTest(key, values, mode, positive != name, b)
	t.forAll = forAll
	t.passesIfAbsent = ifExists || forAll || (t.negated && !forAny)
	return t, supported && !hasUnknownPart(key) && (key != tagKeys || forAll || forAny)
}

const resourceTag = "aws:resourcetag/"

// resourceTagAlias returns the key prefix that means the same as aws:ResourceTag/ in this statement. For example,
// ec2:ResourceTag/ works only for EC2 actions, so it is an alias only if all the statement's actions are EC2 actions.
func (s Statement) resourceTagAlias() string {
	for _, service := range []string{"ec2:", "iam:"} {
		isOtherService := func(action string) bool { return !strings.HasPrefix(strings.ToLower(action), service) }
		if len(s.Action) > 0 && !slices.ContainsFunc(s.Action, isOtherService) {
			return service + "resourcetag/"
		}
	}
	return resourceTag
}
