package policyeval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/testkit"
)

func allow(action, resource string) policyeval.Statement {
	return policyeval.Statement{
		Effect: policyeval.Allow, Action: policyeval.Strings{action}, Resource: policyeval.Strings{resource},
	}
}

// exponential returns two statements that together allow an action on every resource. To prove that, the search needs
// a state for each subset of the last 20 characters.
func exponential(action string) []policyeval.Statement {
	pattern := "*a" + strings.Repeat("?", 20)
	rest := allow(action, pattern)
	rest.Resource, rest.NotResource = nil, rest.Resource
	return []policyeval.Statement{allow(action, pattern), rest}
}

func TestASmallBudgetGivesTheSameVerdictOrUndecided(t *testing.T) {
	ranOut := 0
	testkit.Property(t, func(t *rapid.T) {
		role, need := rapid.SliceOfN(statements(), 1, 4).Draw(t, "role"), statements().Draw(t, "need")
		need.Effect, need.Action, need.NotAction = policyeval.Allow, policyeval.Strings{"s:a"}, nil
		budget := new(policyeval.Budget)
		evaluator := policyeval.NewEvaluator(role, allKeysKnown, budget)
		want := evaluator.Evaluate(need).Verdict
		for steps := 0; steps < 20_000; steps += 1 + steps/8 {
			budget.Reset(steps)
			got := evaluator.Evaluate(need)
			if got.Verdict != want {
				require.Equal(t, policyeval.Undecided, got.Verdict, "with %d steps: %s", steps, got.Reason)
				ranOut++
			}
		}
	})
	assert.Positive(t, ranOut)
}

func TestASmallBudgetGivesTheSameExcessOrTooComplex(t *testing.T) {
	ranOut := 0
	testkit.Property(t, func(t *rapid.T) {
		others, s := rapid.SliceOfN(statements(), 1, 4).Draw(t, "others"), statements().Draw(t, "statement")
		s.Effect = policyeval.Allow
		budget := new(policyeval.Budget)
		checker := policyeval.NewExcessChecker(others, others, budget)
		classify := func() (all []policyeval.Excess) {
			for _, kind := range checker.Classify(s) {
				all = append(all, kind)
			}
			return all
		}
		want := classify()
		for steps := 0; steps < 20_000; steps += 1 + steps/8 {
			budget.Reset(steps)
			if got := classify(); !slices.Equal(want, got) {
				require.NotEmpty(t, got)
				stoppedEarly := append(slices.Clone(want[:len(got)-1]), policyeval.TooComplex)
				require.Equal(t, stoppedEarly, got, "with %d steps", steps)
				ranOut++
			}
		}
	})
	assert.Positive(t, ranOut)
}

// The Allow is found in a few steps, so only the search for the Deny runs out of budget.
func TestADeniedGrantIsNotAllowedWhenTheBudgetRunsOut(t *testing.T) {
	need, other, deny := allow("s:a", "*"), allow("s:b", "*"), allow("s:a", "*")
	other.Effect, deny.Effect = policyeval.Deny, policyeval.Deny
	role := append(slices.Repeat([]policyeval.Statement{other}, 50), need, deny)
	budget := new(policyeval.Budget)
	evaluator := policyeval.NewEvaluator(role, allKeysKnown, budget)
	var verdicts []policyeval.Verdict
	for steps := 0; steps < 20_000; steps += 1 + steps/64 {
		budget.Reset(steps)
		verdicts = append(verdicts, evaluator.Evaluate(need).Verdict)
	}
	assert.Equal(t, []policyeval.Verdict{policyeval.Undecided, policyeval.Missing}, slices.Compact(verdicts))
}

func TestHardQueriesShareOneBudget(t *testing.T) {
	budget := new(policyeval.Budget)
	evaluator := policyeval.NewEvaluator(exponential("*"), allKeysKnown, budget)
	for range 100 {
		got := evaluator.Evaluate(allow("s:a", "*"))
		require.Equal(t, policyeval.Undecided, got.Verdict)
		require.Contains(t, got.Reason, "too many patterns")
	}
	assert.InEpsilon(t, policyeval.MaxSteps, budget.Spent(), 0.01)
}

func TestAHardQueryLeavesEnoughForTheNext(t *testing.T) {
	role := append(exponential("s:hard"), allow("s:easy", "*"))
	evaluator := policyeval.NewEvaluator(role, allKeysKnown, new(policyeval.Budget))
	assert.Equal(t, policyeval.Undecided, evaluator.Evaluate(allow("s:hard", "*")).Verdict)
	assert.Equal(t, policyeval.Allowed, evaluator.Evaluate(allow("s:easy", "a*")).Verdict)
}

func TestAStatementWithTooManyGrantsIsNotSplit(t *testing.T) {
	s := policyeval.Statement{Effect: policyeval.Allow}
	for i := range 400 {
		s.Action, s.Resource = append(s.Action, fmt.Sprint("s:", i)), append(s.Resource, fmt.Sprint(i))
	}
	grants, isSplit := new(policyeval.Budget).Split(s)
	assert.False(t, isSplit)
	assert.Empty(t, grants)
}
