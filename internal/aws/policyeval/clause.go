package policyeval

import (
	"slices"
	"strings"
)

// The keys of a request are its condition keys in lower case, and two keys for the action and the target.
const (
	// Every request has an action and a target. The leading space sorts these keys before the condition keys.
	actionKey = " action"
	targetKey = " target"
	// tagKeys is the only key that has several values in a request from Karpenter.
	tagKeys    = "aws:tagkeys"
	requestTag = "aws:requesttag/"
)

// keyTest is a test of one key of a request: the action, the target or a condition key.
type keyTest struct {
	key      string
	patterns []pattern
	// allLiteral is true if each pattern matches exactly one string.
	allLiteral bool
	// negated makes a value pass if it matches none of the patterns.
	negated bool
	// forAll requires every value of the key to pass. Otherwise one value is enough.
	forAll bool
	// passesIfAbsent is the result for a request that does not have the key.
	passesIfAbsent bool
	// hasUnknownKey is true if isKnownKey returned false for the key. See [NewEvaluator].
	hasUnknownKey bool
}

// bound says how a test treats a value that has an unknown part.
type bound bool

const (
	upperBound bound = true  // the test passes every request that might pass
	lowerBound bound = false // the test passes only the requests that certainly pass
)

// newKeyTest returns a test that compares a key with values. A value with an unknown part is either kept, with the
// part as a wildcard, or dropped: whichever gives the bound b.
func newKeyTest(key string, values Strings, mode matchMode, negated bool, b bound) keyTest {
	t := keyTest{key: key, negated: negated, allLiteral: true}
	if mode >= wildcards && slices.Contains(values, "*") {
		values = Strings{"*"} // the other values add nothing
	}
	keepUnknown := (b == upperBound) != negated
	for _, value := range values {
		if keepUnknown || !hasUnknownPart(value) {
			p := compilePattern(value, mode)
			t.patterns = append(t.patterns, p)
			t.allLiteral = t.allLiteral && p.isLiteral()
		}
	}
	return t
}

// limitsValues reports whether every value of the key must match one of the patterns.
func (t keyTest) limitsValues() bool { return !t.negated && (t.key != tagKeys || t.forAll) }

// clause is the set of requests that pass all its tests. The tests are sorted by key.
type clause []keyTest

func (c clause) sort() {
	slices.SortStableFunc(c, func(a, b keyTest) int { return strings.Compare(a.key, b.key) })
}

// and returns the intersection of two clauses, by appending the tests of both to buffer in sorted order.
func (c clause) and(other, buffer clause) clause {
	for len(c) > 0 && len(other) > 0 {
		if c[0].key <= other[0].key {
			buffer, c = append(buffer, c[0]), c[1:]
		} else {
			buffer, other = append(buffer, other[0]), other[1:]
		}
	}
	return append(append(buffer, c...), other...)
}

// cut returns the tests on key at the start of the clause, and the remaining tests.
func (c clause) cut(key string) (tests, rest clause) {
	count := 0
	for count < len(c) && c[count].key == key {
		count++
	}
	return c[:count], c[count:]
}

func (c clause) testsOn(key string) clause {
	start, _ := slices.BinarySearchFunc(c, key, func(t keyTest, key string) int { return strings.Compare(t.key, key) })
	tests, _ := c[start:].cut(key)
	return tests
}
