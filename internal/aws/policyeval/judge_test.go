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

func isAbout(s policyeval.Statement, r testkit.Request) bool {
	in := func(listed, excepted []string, text string) bool {
		return slices.ContainsFunc(slices.Concat(listed, excepted), func(p string) bool { return testkit.Like(p, text) }) == (len(listed) > 0)
	}
	conditions := testkit.Conditions{}
	for operator, tests := range s.Condition {
		conditions[operator] = map[string]testkit.Strings{}
		for key, values := range tests {
			conditions[operator][key] = testkit.Strings(values)
		}
	}
	return in(s.Action, s.NotAction, r.Action) && in(s.Resource, s.NotResource, r.Resource) && conditions.Hold(r.Context)
}

// statements draws from few values, so that two statements often overlap.
func statements() *rapid.Generator[policyeval.Statement] {
	some := func(values ...string) *rapid.Generator[[]string] {
		return rapid.SliceOfN(rapid.SampledFrom(values), 1, 2)
	}
	return rapid.Custom(func(t *rapid.T) policyeval.Statement {
		s := policyeval.Statement{Effect: rapid.SampledFrom([]string{"Allow", "Allow", "Allow", "Deny"}).Draw(t, "effect"), Condition: policyeval.Conditions{}}
		s.Action, s.Resource = some("*", "s:*", "s:a", "s:b").Draw(t, "action"), some("*", "*", "a*", "*b", "a", "ab", "?", "a?*", "").Draw(t, "resource")
		switch rapid.IntRange(0, 7).Draw(t, "negation") {
		case 6:
			s.Action, s.NotAction = nil, s.Action
		case 7:
			s.Resource, s.NotResource = nil, s.Resource
		}
		switch test := rapid.IntRange(0, 6).Draw(t, "test"); test {
		case 2, 3:
			operator := rapid.SampledFrom([]string{"StringEquals", "StringNotEquals", "StringEqualsIgnoreCase", "StringEqualsIfExists", "StringNotEqualsIfExists"})
			s.Condition[operator.Draw(t, "operator")] = map[string]policyeval.Strings{"k:k": some("a", "b").Draw(t, "values")}
		case 4:
			operator := rapid.SampledFrom([]string{"StringLike", "StringNotLike", "ForAnyValue:StringLike", "ForAllValues:StringLike"})
			s.Condition[operator.Draw(t, "operator")] = map[string]policyeval.Strings{"k:k": some("*", "a*", "b").Draw(t, "values")}
		case 5:
			operator := rapid.SampledFrom([]string{"ForAllValues:StringEquals", "ForAnyValue:StringEquals", "ForAllValues:StringNotEquals", "ForAnyValue:StringNotEquals"})
			s.Condition[operator.Draw(t, "operator")] = map[string]policyeval.Strings{"aws:TagKeys": some("a", "b").Draw(t, "values")}
		case 6:
			s.Condition["Null"] = map[string]policyeval.Strings{"k:k": {rapid.SampledFrom([]string{"true", "false"}).Draw(t, "absent")}}
		}
		return s
	})
}

// The values are so few that these requests are of every kind that they tell apart.
func TestRulingsAgreeWithTryingEveryRequest(t *testing.T) {
	var requests []testkit.Request
	for _, resource := range []string{"", "a", "b", "c", "aa", "ab", "cb", "cc", "aab"} {
		for _, value := range [][]string{nil, {"a"}, {"A"}, {"b"}, {"B"}, {"ab"}, {"c"}} {
			for _, tags := range [][]string{nil, {"a"}, {"b"}, {"c"}, {"a", "b"}, {"a", "c"}, {"b", "c"}, {"a", "b", "c"}} {
				requests = append(requests, testkit.Request{Action: "s:a", Resource: resource, Context: map[string][]string{"k:k": value, "aws:TagKeys": tags}})
			}
		}
	}
	statement := statements()
	verdicts := map[policyeval.Verdict]int{}
	testkit.Property(t, func(t *rapid.T) {
		role, need := rapid.SliceOfN(statement, 1, 4).Draw(t, "role"), statement.Draw(t, "need")
		need.Effect, need.Action, need.NotAction = policyeval.Allow, policyeval.Strings{"s:a"}, nil
		var unallowed, denied, asked int
		for _, r := range requests {
			if !isAbout(need, r) {
				continue
			}
			does := func(effect string) bool {
				return slices.ContainsFunc(role, func(s policyeval.Statement) bool { return s.Effect == effect && isAbout(s, r) })
			}
			if asked++; !does(policyeval.Allow) {
				unallowed++
			}
			if does(policyeval.Deny) {
				denied++
			}
		}
		want := policyeval.Allowed
		switch {
		case unallowed > 0 || (denied > 0 && denied == asked):
			want = policyeval.Missing
		case denied > 0:
			want = policyeval.Undecided
		}
		got := policyeval.NewJudge(role, everyKey, new(policyeval.Budget)).Rule(need)
		require.Equal(t, want, got.Verdict, got.Reason)
		verdicts[want]++
	})
	for _, verdict := range []policyeval.Verdict{policyeval.Allowed, policyeval.Missing, policyeval.Undecided} {
		assert.Positive(t, verdicts[verdict])
	}
}

func TestMergingKeepsJustTheChosenGrants(t *testing.T) {
	all := policyeval.Statement{Effect: policyeval.Allow, Action: policyeval.Strings{"a", "b", "c"}, Resource: policyeval.Strings{"x", "y", "z"}}.Grants()
	assert.Len(t, policyeval.Merge(all), 1)
	testkit.Property(t, func(t *rapid.T) {
		chosen := rapid.SliceOfDistinct(rapid.SampledFrom(all), policyeval.Statement.Key).Draw(t, "grants")
		assert.ElementsMatch(t, chosen, policyeval.Grants(policyeval.Merge(chosen)))
	})
}
