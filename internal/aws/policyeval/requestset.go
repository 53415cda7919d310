package policyeval

import (
	"slices"
	"strings"
)

// A request is a map from keys to values. The keys are IAM's condition keys in lower case, actionKey and targetKey.
const (
	// Every request has an action and a target (the resource or principal). The leading space sorts these two keys
	// before IAM's condition keys.
	actionKey = " action"
	targetKey = " target"
	// aws:TagKeys is the only condition key that has several values in a request from Karpenter.
	tagKeys    = "aws:tagkeys"
	requestTag = "aws:requesttag/"
)

// condition is one requirement that a statement puts on a request: an entry of the Condition element, or the list of
// actions, resources or principals.
type condition struct {
	key      string
	patterns []pattern
	// allLiteral is true if each pattern matches exactly one string.
	allLiteral bool
	// negated is true for NotAction, StringNotLike and the like. A value then passes if it matches no pattern.
	negated bool
	// forAll is true for ForAllValues: every value of the key must pass. Otherwise one passing value is enough.
	forAll bool
	// passesIfAbsent is true if a request that does not have the key passes, as with IfExists.
	passesIfAbsent bool
	// hasUnknownKey is true if genhcl does not know what Karpenter sends for the key. See [NewEvaluator].
	hasUnknownKey bool
}

// bound says what to assume about a policy value that has an unknown part, such as role/${Name}.
type bound bool

const (
	upperBound bound = true  // a request passes if it passes for some value of the unknown part
	lowerBound bound = false // a request passes only if it passes for every value of the unknown part
)

// newCondition returns a condition that compares a key with values. If a value has an unknown part, ${...}, then b and
// negated decide whether the part becomes a wildcard or the whole value is dropped.
func newCondition(key string, values Strings, mode matchMode, negated bool, b bound) condition {
	cond := condition{key: key, negated: negated, allLiteral: true}
	if mode >= wildcards && slices.Contains(values, "*") {
		values = Strings{"*"} // * already matches everything that the other values match
	}
	keepUnknown := (b == upperBound) != negated
	for _, value := range values {
		if keepUnknown || !hasUnknownPart(value) {
			p := compilePattern(value, mode)
			cond.patterns = append(cond.patterns, p)
			cond.allLiteral = cond.allLiteral && p.isLiteral()
		}
	}
	return cond
}

// limitsValues reports whether every value of the key must match one of the patterns.
func (cond condition) limitsValues() bool {
	return !cond.negated && (cond.key != tagKeys || cond.forAll)
}

// requestSet is the set of requests that pass all the conditions in the list. The list is sorted by key.
type requestSet []condition

func (c requestSet) sort() {
	slices.SortStableFunc(c, func(a, b condition) int { return strings.Compare(a.key, b.key) })
}

// and returns the requests that are in both sets. It appends the conditions of both sets to buffer, sorted by key.
func (c requestSet) and(other, buffer requestSet) requestSet {
	for len(c) > 0 && len(other) > 0 {
		if c[0].key <= other[0].key {
			buffer, c = append(buffer, c[0]), c[1:]
		} else {
			buffer, other = append(buffer, other[0]), other[1:]
		}
	}
	return append(append(buffer, c...), other...)
}

// cut splits the list in two: the leading conditions that are on key, and the remaining conditions.
func (c requestSet) cut(key string) (conditions, rest requestSet) {
	count := 0
	for count < len(c) && c[count].key == key {
		count++
	}
	return c[:count], c[count:]
}

func (c requestSet) conditionsOn(key string) requestSet {
	byKey := func(cond condition, key string) int { return strings.Compare(cond.key, key) }
	start, _ := slices.BinarySearchFunc(c, key, byKey)
	conditions, _ := c[start:].cut(key)
	return conditions
}
