package policyeval

import (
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
	// listsTexts says that each pattern matches only one text.
	listsTexts bool
	// negated has a value pass if no pattern matches it.
	negated bool
	// forAll needs every value of the key to pass, not just one.
	forAll   bool
	ifAbsent bool
	// isForeign says that isOwn, of [NewJudge], does not pick the key. A request may then have any value for it.
	isForeign bool
}

// newTest bounds what is unknown: if wide, the test passes all that it might, and otherwise only what it must.
func newTest(key string, values Strings, how syntax, negated, wide bool) test {
	t := test{key: key, negated: negated, listsTexts: true}
	if how >= wildcards && slices.Contains(values, "*") {
		values = Strings{"*"} // the other values add nothing
	}
	for _, value := range values {
		if !isUnknown(value) || wide != negated {
			p := compile(value, how)
			t.patterns, t.listsTexts = append(t.patterns, p), t.listsTexts && p.isText()
		}
	}
	return t
}

// limitsValues reports whether every value of the key must match one of the patterns.
func (t test) limitsValues() bool { return !t.negated && (t.key != tagKeys || t.forAll) }

// clause is the set of requests that pass all its tests. The tests are sorted by key.
type clause []test

func (c clause) sort() {
	slices.SortStableFunc(c, func(a, b test) int { return strings.Compare(a.key, b.key) })
}

// and appends the tests of both clauses to a buffer, in order.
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

// cut splits off the tests on a key, if the clause starts with them.
func (c clause) cut(key string) (tests, rest clause) {
	count := 0
	for count < len(c) && c[count].key == key {
		count++
	}
	return c[:count], c[count:]
}

// on returns the tests on a key.
func (c clause) on(key string) clause {
	at, _ := slices.BinarySearchFunc(c, key, func(t test, key string) int { return strings.Compare(t.key, key) })
	tests, _ := c[at:].cut(key)
	return tests
}
