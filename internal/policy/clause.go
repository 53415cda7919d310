package policy

import (
	"maps"
	"slices"
	"strings"
)

// A request has a value for these two, and may have some for each condition key, in lower case.
const (
	actionKey = " action"
	targetKey = " target"
	// tagKeys is the one key that Karpenter's requests have several values for.
	tagKeys    = "aws:tagkeys"
	requestTag = "aws:requesttag/"
)

// test is a condition on one key of a request.
type test struct {
	key      string
	patterns []pattern
	// negated has a value pass if no pattern matches it.
	negated bool
	// forAll needs every value of the key to pass, not just one.
	forAll   bool
	ifAbsent bool
}

func (t test) holds(values []string) bool {
	if len(values) == 0 {
		return t.ifAbsent
	}
	for _, value := range values {
		passes := slices.ContainsFunc(t.patterns, func(p pattern) bool { return p.matches(value) }) != t.negated
		if passes != t.forAll {
			return passes
		}
	}
	return t.forAll
}

// clause is the set of requests that pass all its tests.
type clause []test

// newTest bounds what is unknown: if wide, the test passes all that it might, and otherwise only
// what it must. It reports false if that is nothing.
func newTest(key string, values Strings, how syntax, negated, wide bool) (test, bool) {
	t := test{key: key, negated: negated}
	for _, value := range values {
		if !isUnknown(value) || wide != negated {
			t.patterns = append(t.patterns, compile(value, how))
		}
	}
	return t, negated || len(t.patterns) > 0
}

func (s Statement) actionTest(wide bool) (test, bool) {
	actions := slices.Concat(s.Action, s.NotAction)
	for i, action := range actions {
		actions[i] = strings.ToLower(action)
	}
	return newTest(actionKey, actions, wildcards, len(s.NotAction) > 0, wide)
}

func (s Statement) targetTest(wide bool) (test, bool) {
	if s.IsTrust() {
		names, how := slices.Concat(s.Principal.names(), s.NotPrincipal.names()), plain // a name takes no wildcard
		if slices.Contains(names, "*") {
			how = wildcards
		}
		return newTest(targetKey, names, how, len(s.NotPrincipal) > 0, wide)
	}
	return newTest(targetKey, slices.Concat(s.Resource, s.NotResource), arnWildcards, len(s.NotResource) > 0, wide)
}

// operators lists those that are decided, less their Not, IfExists and prefix.
var operators = map[string]syntax{
	"StringEquals": plain, "StringEqualsIgnoreCase": caseless, "StringLike": wildcards,
	"ArnEquals": arnWildcards, "ArnLike": arnWildcards, "Bool": caseless,
}

// conditionTest reports false for a test that cannot be decided.
func conditionTest(operator, key string, values Strings, wide bool) (test, bool) {
	if operator == "Null" {
		isAbsent := len(values) == 1 && strings.EqualFold(values[0], "true")
		return test{key: key, negated: !isAbsent, ifAbsent: isAbsent}, isAbsent || (len(values) == 1 && strings.EqualFold(values[0], "false"))
	}
	name, forAll := strings.CutPrefix(operator, "ForAllValues:")
	name, forAny := strings.CutPrefix(name, "ForAnyValue:")
	name, ifExists := strings.CutSuffix(name, "IfExists")
	positive := strings.NewReplacer("StringNot", "String", "ArnNot", "Arn").Replace(name)
	how, decided := operators[positive]
	t, _ := newTest(key, values, how, positive != name, wide)
	t.forAll, t.ifAbsent = forAll, ifExists || forAll || (t.negated && !forAny)
	return t, decided && !isUnknown(key) && (key != tagKeys || forAll || forAny)
}

// foldKey spells a key as it is compared. A service's own key for a resource's tags means
// the same as the global one, for that service's actions.
func (s Statement) foldKey(key string) string {
	key = strings.ToLower(key)
	service, tag, isTag := strings.Cut(key, ":resourcetag/")
	elsewhere := func(action string) bool { return !strings.HasPrefix(strings.ToLower(action), service+":") }
	if isTag && (service == "ec2" || service == "iam") && len(s.Action) > 0 && !slices.ContainsFunc(s.Action, elsewhere) {
		return "aws:resourcetag/" + tag
	}
	return key
}

// bound returns the requests that the statement may be about, if wide, or else those that it
// surely is; nil is none. Tests on keys that are not known are in doubt, and are returned in words.
func (s Statement) bound(wide bool, known func(key string) bool) (c clause, doubts []string) {
	action, someAction := s.actionTest(wide)
	target, someTarget := s.targetTest(wide)
	c = clause{action, target}
	sure := s.Doubt == ""
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		for _, key := range slices.Sorted(maps.Keys(s.Condition[operator])) {
			values := s.Condition[operator][key]
			t, decided := conditionTest(operator, s.foldKey(key), values, wide)
			if decided = decided && known(t.key); decided {
				c = append(c, t)
			}
			if sure = sure && decided; !decided || slices.ContainsFunc(values, isUnknown) {
				doubts = append(doubts, "its "+operator+" test of "+key)
			}
		}
	}
	for _, value := range slices.Concat(s.Action, s.NotAction, s.Resource, s.NotResource, s.Principal.names(), s.NotPrincipal.names()) {
		if isUnknown(value) {
			doubts = append(doubts, "the value of "+value)
		}
	}
	if !someAction || !someTarget || (!wide && !sure) {
		return nil, doubts
	}
	return c, doubts
}

func everyKey(string) bool { return true }

// widest returns all the requests that the statement may be about.
func (s Statement) widest() clause {
	c, _ := s.bound(true, everyKey)
	return c
}
