package policyeval_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/testkit"
)

func allKeysKnown(string) bool { return true }

// matcher returns a function that reports whether the statement matches one request. It shares no code with the search.
func matcher(s policyeval.Statement) func(testkit.Request) bool {
	isIn := func(included, excluded []string, value string) bool {
		matches := func(pattern string) bool { return testkit.Like(pattern, value) }
		if len(included) > 0 {
			return slices.ContainsFunc(included, matches)
		}
		return !slices.ContainsFunc(excluded, matches)
	}
	conditions := testkit.Conditions{}
	for operator, tests := range s.Condition {
		conditions[operator] = map[string]testkit.Strings{}
		for key, values := range tests {
			conditions[operator][key] = testkit.Strings(values)
		}
	}
	return func(r testkit.Request) bool {
		return isIn(s.Action, s.NotAction, r.Action) && isIn(s.Resource, s.NotResource, r.Resource) &&
			conditions.Hold(r.Context)
	}
}

// statements generates random statements. It uses few different values, so that two statements often overlap.
func statements() *rapid.Generator[policyeval.Statement] {
	oneOrTwo := func(values ...string) *rapid.Generator[[]string] {
		return rapid.SliceOfN(rapid.SampledFrom(values), 1, 2)
	}
	return rapid.Custom(func(t *rapid.T) policyeval.Statement {
		s := policyeval.Statement{
			Effect:    rapid.SampledFrom([]string{"Allow", "Allow", "Allow", "Deny"}).Draw(t, "effect"),
			Action:    oneOrTwo("*", "s:*", "s:a", "s:b").Draw(t, "action"),
			Resource:  oneOrTwo("*", "*", "a*", "*b", "a", "ab", "?", "a?*", "").Draw(t, "resource"),
			Condition: policyeval.Conditions{},
		}
		switch rapid.IntRange(0, 7).Draw(t, "negation") {
		case 6:
			s.Action, s.NotAction = nil, s.Action
		case 7:
			s.Resource, s.NotResource = nil, s.Resource
		}
		addCondition := func(key string, values *rapid.Generator[[]string], operators ...string) {
			operator := rapid.SampledFrom(operators).Draw(t, "operator")
			s.Condition[operator] = map[string]policyeval.Strings{key: values.Draw(t, "values")}
		}
		switch rapid.IntRange(0, 6).Draw(t, "condition") {
		case 2, 3:
			addCondition("k:k", oneOrTwo("a", "b"), "StringEquals", "StringNotEquals", "StringEqualsIgnoreCase",
				"StringEqualsIfExists", "StringNotEqualsIfExists")
		case 4:
			addCondition("k:k", oneOrTwo("*", "a*", "b"),
				"StringLike", "StringNotLike", "ForAnyValue:StringLike", "ForAllValues:StringLike")
		case 5:
			addCondition("aws:TagKeys", oneOrTwo("a", "b"), "ForAllValues:StringEquals", "ForAnyValue:StringEquals",
				"ForAllValues:StringNotEquals", "ForAnyValue:StringNotEquals")
		case 6:
			absent := rapid.SampledFrom([]string{"true", "false"}).Draw(t, "absent")
			s.Condition["Null"] = map[string]policyeval.Strings{"k:k": {absent}}
		}
		return s
	})
}

// everyKindOfRequest returns one request of each kind that the generated statements can tell apart.
func everyKindOfRequest() (requests []testkit.Request) {
	tagSets := [][]string{nil, {"a"}, {"b"}, {"c"}, {"a", "b"}, {"a", "c"}, {"b", "c"}, {"a", "b", "c"}}
	for _, resource := range []string{"", "a", "b", "c", "aa", "ab", "cb", "cc", "aab"} {
		for _, value := range [][]string{nil, {"a"}, {"A"}, {"b"}, {"B"}, {"ab"}, {"c"}} {
			for _, tags := range tagSets {
				context := map[string][]string{"k:k": value, "aws:TagKeys": tags}
				requests = append(requests, testkit.Request{Action: "s:a", Resource: resource, Context: context})
			}
		}
	}
	return requests
}

func TestVerdictsAgreeWithTryingEveryRequest(t *testing.T) {
	requests, statement := everyKindOfRequest(), statements()
	verdicts := map[policyeval.Verdict]int{}
	testkit.Property(t, func(t *rapid.T) {
		role, need := rapid.SliceOfN(statement, 1, 4).Draw(t, "role"), statement.Draw(t, "need")
		need.Effect, need.Action, need.NotAction = policyeval.Allow, policyeval.Strings{"s:a"}, nil
		isNeeded := matcher(need)
		needed := slices.DeleteFunc(slices.Clone(requests), func(r testkit.Request) bool { return !isNeeded(r) })
		countUnmatched := func(effect string) int {
			rest := slices.Clone(needed)
			for _, s := range role {
				if s.Effect == effect {
					rest = slices.DeleteFunc(rest, matcher(s))
				}
			}
			return len(rest)
		}
		notAllowed, denied := countUnmatched(policyeval.Allow), len(needed)-countUnmatched(policyeval.Deny)
		want := policyeval.Allowed
		switch {
		case notAllowed > 0 || (denied > 0 && denied == len(needed)):
			want = policyeval.Missing
		case denied > 0:
			want = policyeval.Undecided
		}
		got := policyeval.NewEvaluator(role, allKeysKnown, new(policyeval.Budget)).Evaluate(need)
		require.Equal(t, want, got.Verdict, got.Reason)
		verdicts[want]++
	})
	for _, verdict := range []policyeval.Verdict{policyeval.Allowed, policyeval.Missing, policyeval.Undecided} {
		assert.Positive(t, verdicts[verdict])
	}
}

func TestMergeKeepsExactlyTheChosenGrants(t *testing.T) {
	all := policyeval.Statement{
		Effect:   policyeval.Allow,
		Action:   policyeval.Strings{"a", "b", "c"},
		Resource: policyeval.Strings{"x", "y", "z"},
	}.Grants()
	assert.Len(t, policyeval.Merge(all), 1)
	testkit.Property(t, func(t *rapid.T) {
		chosen := rapid.SliceOfDistinct(rapid.SampledFrom(all), policyeval.Statement.Key).Draw(t, "grants")
		assert.ElementsMatch(t, chosen, policyeval.Grants(policyeval.Merge(chosen)))
	})
}

func TestTheSameErrorIsReportedOnEveryRun(t *testing.T) {
	const statement = `{"Statement": {"Effect": "Allow", "Action": "*", "Resource": "*", "Condition": `
	for document, want := range map[string]string{
		`{"C": 1, "A": 1, "B": 1}`:                            "A is not an element",
		statement + `{"C": 1, "A": 1, "B": 1}}}`:              "A must be an object",
		statement + `{"Bool": {"c": [], "a": [], "b": []}}}}`: "a has no value",
	} {
		for range 20 {
			_, err := policyeval.Parse("file", document)
			assert.ErrorContains(t, err, want)
		}
	}
}
