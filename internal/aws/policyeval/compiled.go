package policyeval

import (
	"maps"
	"slices"
	"strings"
)

// compiled is a statement as clauses, made once for all the questions about it.
type compiled struct {
	source string
	size   int
	// wide holds the requests that the statement may be about, and action is its test of the action.
	wide, action clause
	// narrow holds the requests that the statement is surely about. It is nil if there are none.
	narrow clause
	// doubts says, in sorted words, what genhcl cannot tell about the statement.
	doubts []string
	// foreign holds the conditions that are in doubt unless the grant at hand tests their key too.
	foreign []condition
}

type condition struct{ key, words string }

func everyKey(string) bool { return true }

// compileAll compiles the statements that have an effect.
func compileAll(statements []Statement, effect string, isOwn func(key string) bool) (all []*compiled) {
	for _, s := range statements {
		if s.Effect == effect {
			all = append(all, compileStatement(s, isOwn))
		}
	}
	return all
}

// compileStatement turns a statement into clauses. [NewJudge] explains isOwn.
func compileStatement(s Statement, isOwn func(key string) bool) *compiled {
	c := &compiled{source: s.Source, size: s.size()}
	c.wide = clause{s.actionTest(true), s.targetTest(true)}
	c.action, c.narrow = clause{c.wide[0]}, slices.Clone(c.wide)
	principals := slices.Concat(s.Principal.names(), s.NotPrincipal.names())
	for _, value := range slices.Concat(s.Action, s.NotAction, s.Resource, s.NotResource, principals) {
		if isUnknown(value) {
			c.doubts = append(c.doubts, "the value of "+value)
		}
	}
	if len(c.doubts) > 0 {
		c.narrow = clause{s.actionTest(false), s.targetTest(false)}
	}
	if !c.addConditions(s, isOwn) || s.Doubt != "" {
		c.narrow = nil
	}
	if s.Doubt != "" {
		c.doubts = append(c.doubts, "whether it is there: "+s.Doubt)
	}
	c.wide.sort()
	c.narrow.sort()
	slices.Sort(c.doubts)
	c.doubts = slices.Compact(c.doubts)
	return c
}

// addConditions reports whether all of the conditions can be decided.
func (c *compiled) addConditions(s Statement, isOwn func(key string) bool) (allDecided bool) {
	allDecided = true
	ownTags := s.ownTagPrefix()
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		for _, written := range slices.Sorted(maps.Keys(s.Condition[operator])) {
			key, values := strings.ToLower(written), s.Condition[operator][written]
			if tag, isTag := strings.CutPrefix(key, ownTags); isTag {
				key = resourceTag + tag
			}
			wide, decided := conditionTest(operator, key, values, true)
			narrow, words := wide, "its "+operator+" test of "+written
			if !decided {
				allDecided, c.doubts = false, append(c.doubts, words)
				continue
			}
			if slices.ContainsFunc(values, isUnknown) {
				narrow, _ = conditionTest(operator, key, values, false)
				c.doubts = append(c.doubts, words)
			}
			if !isOwn(key) {
				wide.isForeign, c.foreign = true, append(c.foreign, condition{key, words})
			}
			c.wide, c.narrow = append(c.wide, wide), append(c.narrow, narrow)
		}
	}
	return allDecided
}

// bounds returns wide and narrow for a question about the requests in need. A foreign key that need does
// not test may have any value, so wide loses its tests on that key, and narrow is nil.
func (c *compiled) bounds(need clause) (wide, narrow clause) {
	if !slices.ContainsFunc(c.foreign, func(f condition) bool { return len(need.on(f.key)) == 0 }) {
		return c.wide, c.narrow
	}
	for _, t := range c.wide {
		if !t.isForeign || len(need.on(t.key)) > 0 {
			wide = append(wide, t)
		}
	}
	return wide, nil
}

// someDoubts returns enough of the doubts for a message about the requests in need.
func (c *compiled) someDoubts(need clause) []string {
	doubts := slices.Clone(c.doubts[:min(len(c.doubts), mostListed+1)])
	for _, f := range c.foreign {
		if len(doubts) <= 2*mostListed && len(need.on(f.key)) == 0 {
			doubts = append(doubts, f.words)
		}
	}
	return doubts
}

func (s Statement) actionTest(wide bool) test {
	actions := slices.Concat(s.Action, s.NotAction)
	for i, action := range actions {
		actions[i] = strings.ToLower(action)
	}
	return newTest(actionKey, actions, wildcards, len(s.NotAction) > 0, wide)
}

func (s Statement) targetTest(wide bool) test {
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
		is := func(word string) bool { return len(values) == 1 && strings.EqualFold(values[0], word) }
		return test{key: key, listsTexts: true, negated: !is("true"), ifAbsent: is("true")}, is("true") || is("false")
	}
	name, forAll := strings.CutPrefix(operator, "ForAllValues:")
	name, forAny := strings.CutPrefix(name, "ForAnyValue:")
	name, ifExists := strings.CutSuffix(name, "IfExists")
	positive := strings.Replace(strings.Replace(name, "StringNot", "String", 1), "ArnNot", "Arn", 1)
	how, decided := operators[positive]
	t := newTest(key, values, how, positive != name, wide)
	t.forAll, t.ifAbsent = forAll, ifExists || forAll || (t.negated && !forAny)
	return t, decided && !isUnknown(key) && (key != tagKeys || forAll || forAny)
}

const resourceTag = "aws:resourcetag/"

// ownTagPrefix returns the start of the keys that mean the same as aws:ResourceTag/ in this statement. EC2
// and IAM have keys of their own for a resource's tags, which work only for their own actions.
func (s Statement) ownTagPrefix() string {
	for _, service := range []string{"ec2:", "iam:"} {
		elsewhere := func(action string) bool { return !strings.HasPrefix(strings.ToLower(action), service) }
		if len(s.Action) > 0 && !slices.ContainsFunc(s.Action, elsewhere) {
			return service + "resourcetag/"
		}
	}
	return resourceTag
}
