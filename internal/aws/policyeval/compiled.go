package policyeval

import (
	"maps"
	"slices"
	"strings"
)

// compiled is a statement converted to the set of requests that it matches. If the statement has an unknown value or an
// unsupported operator, the exact set is unknown. So there are two sets: possible and certain.
type compiled struct {
	source string
	size   int
	// possible contains every request that the statement may match, depending on the unknown values.
	possible requestSet
	// certain contains the requests that the statement matches whatever the unknown values are. It is nil if there are
	// no such requests.
	certain requestSet
	// action contains every request with one of the statement's actions, whatever its resource and condition keys.
	action requestSet
	// unknowns describes, for messages, each part of the statement that cannot be evaluated. It is sorted.
	unknowns []string
	// unknownKeys lists the conditions on keys whose values genhcl does not know, such as aws:SourceIp. Such a
	// condition can be evaluated only if the needed permission has a condition on the same key.
	unknownKeys []unknownKey
}

type unknownKey struct{ key, description string }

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

// compileStatement converts a statement to the set of requests that it matches. [NewEvaluator] explains isKnownKey.
func compileStatement(s Statement, isKnownKey func(key string) bool) *compiled {
	c := &compiled{source: s.Source, size: s.size()}
	c.possible = requestSet{s.actionCondition(upperBound), s.targetCondition(upperBound)}
	c.action, c.certain = requestSet{c.possible[0]}, slices.Clone(c.possible)
	principals := slices.Concat(s.Principal.names(), s.NotPrincipal.names())
	for _, value := range slices.Concat(s.Action, s.NotAction, s.Resource, s.NotResource, principals) {
		if hasUnknownPart(value) {
			c.unknowns = append(c.unknowns, "the value of "+value)
		}
	}
	if len(c.unknowns) > 0 {
		c.certain = requestSet{s.actionCondition(lowerBound), s.targetCondition(lowerBound)}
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

// addConditions adds each entry of the statement's Condition element to c.possible and c.certain. It returns false if
// it had to skip an entry that [parseCondition] does not support.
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
			upper, supported := parseCondition(operator, key, values, upperBound)
			if !supported {
				allSupported = false
				c.unknowns = append(c.unknowns, description)
				continue
			}
			lower := upper
			if slices.ContainsFunc(values, hasUnknownPart) {
				lower, _ = parseCondition(operator, key, values, lowerBound)
				c.unknowns = append(c.unknowns, description)
			}
			if !isKnownKey(key) {
				upper.hasUnknownKey = true
				c.unknownKeys = append(c.unknownKeys, unknownKey{key, description})
			}
			c.possible, c.certain = append(c.possible, upper), append(c.certain, lower)
		}
	}
	return allSupported
}

// bounds returns the requests that the statement possibly matches, and the requests that it certainly matches. A key in
// c.unknownKeys may have any value, unless needed has a condition on the key. If some key may have any value, possible
// leaves out the conditions on that key, and certain is nil.
func (c *compiled) bounds(needed requestSet) (possible, certain requestSet) {
	if !slices.ContainsFunc(c.unknownKeys, func(u unknownKey) bool { return len(needed.conditionsOn(u.key)) == 0 }) {
		return c.possible, c.certain
	}
	for _, cond := range c.possible {
		if !cond.hasUnknownKey || len(needed.conditionsOn(cond.key)) > 0 {
			possible = append(possible, cond)
		}
	}
	return possible, nil
}

// unknownsFor describes the parts of the statement that cannot be evaluated for the requests in needed. The list is cut
// short once it has more items than a message can show.
func (c *compiled) unknownsFor(needed requestSet) []string {
	unknowns := slices.Clone(c.unknowns[:min(len(c.unknowns), maxListed+1)])
	for _, u := range c.unknownKeys {
		if len(unknowns) <= 2*maxListed && len(needed.conditionsOn(u.key)) == 0 {
			unknowns = append(unknowns, u.description)
		}
	}
	return unknowns
}

func (s Statement) actionCondition(b bound) condition {
	actions := slices.Concat(s.Action, s.NotAction)
	for i, action := range actions {
		actions[i] = strings.ToLower(action)
	}
	return newCondition(actionKey, actions, wildcards, len(s.NotAction) > 0, b)
}

func (s Statement) targetCondition(b bound) condition {
	if !s.IsTrust() {
		resources := slices.Concat(s.Resource, s.NotResource)
		return newCondition(targetKey, resources, arnWildcards, len(s.NotResource) > 0, b)
	}
	names := slices.Concat(s.Principal.names(), s.NotPrincipal.names())
	mode := literal // IAM takes * as a whole principal, but not as a wildcard inside a name
	if slices.Contains(names, "*") {
		mode = wildcards
	}
	return newCondition(targetKey, names, mode, len(s.NotPrincipal) > 0, b)
}

// operators lists the supported condition operators by their base names. For example, ForAnyValue:StringNotLikeIfExists
// is supported because its base name, StringLike, is here.
var operators = map[string]matchMode{
	"StringEquals": literal, "StringEqualsIgnoreCase": ignoreCase, "StringLike": wildcards,
	"ArnEquals": arnWildcards, "ArnLike": arnWildcards, "Bool": ignoreCase,
}

// parseCondition converts one entry of a Condition element. It returns false if the operator is not supported, if the
// key has an unknown part, or if the key is aws:TagKeys and the operator lacks ForAllValues or ForAnyValue.
func parseCondition(operator, key string, values Strings, b bound) (condition, bool) {
	if operator == "Null" {
		is := func(word string) bool { return len(values) == 1 && strings.EqualFold(values[0], word) }
		cond := condition{key: key, allLiteral: true, negated: !is("true"), passesIfAbsent: is("true")}
		return cond, is("true") || is("false")
	}
	name, forAll := strings.CutPrefix(operator, "ForAllValues:")
	name, forAny := strings.CutPrefix(name, "ForAnyValue:")
	name, ifExists := strings.CutSuffix(name, "IfExists")
	positive := strings.Replace(strings.Replace(name, "StringNot", "String", 1), "ArnNot", "Arn", 1)
	mode, supported := operators[positive]
	cond := newCondition(key, values, mode, positive != name, b)
	cond.forAll = forAll
	cond.passesIfAbsent = ifExists || forAll || (cond.negated && !forAny)
	return cond, supported && !hasUnknownPart(key) && (key != tagKeys || forAll || forAny)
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
