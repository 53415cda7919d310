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

func everyKey(string) bool { return true }

func allow(action, resource string) policyeval.Statement {
	return policyeval.Statement{Effect: policyeval.Allow, Action: policyeval.Strings{action}, Resource: policyeval.Strings{resource}}
}

// tangle allows an action on everything, but the proof needs a state for each subset of the last 20 letters.
func tangle(action string) []policyeval.Statement {
	pattern := "*a" + strings.Repeat("?", 20)
	rest := policyeval.Statement{Effect: policyeval.Allow, Action: policyeval.Strings{action}, NotResource: policyeval.Strings{pattern}}
	return []policyeval.Statement{allow(action, pattern), rest}
}

func TestARulingThatIsCutShortIsUndecidedOrRight(t *testing.T) {
	cutShort := 0
	testkit.Property(t, func(t *rapid.T) {
		role, need := rapid.SliceOfN(statements(), 1, 4).Draw(t, "role"), statements().Draw(t, "need")
		need.Effect, need.Action, need.NotAction = policyeval.Allow, policyeval.Strings{"s:a"}, nil
		want := policyeval.NewJudge(role, everyKey, new(policyeval.Budget)).Rule(need).Verdict
		for steps := 0; steps < 20_000; steps += 1 + steps/8 {
			got := policyeval.NewJudge(role, everyKey, policyeval.BudgetFor(steps)).Rule(need)
			if got.Verdict != want {
				require.Equal(t, policyeval.Undecided, got.Verdict, "with %d steps: %s", steps, got.Reason)
				cutShort++
			}
		}
	})
	assert.Positive(t, cutShort)
}

func TestAnExcessThatIsCutShortIsTooComplexOrRight(t *testing.T) {
	cutShort := 0
	testkit.Property(t, func(t *rapid.T) {
		others, s := rapid.SliceOfN(statements(), 1, 4).Draw(t, "others"), statements().Draw(t, "statement")
		s.Effect = policyeval.Allow
		kinds := func(budget *policyeval.Budget) (all []policyeval.Excess) {
			for _, kind := range policyeval.NewNeeds(others, others, budget).Excess(s) {
				all = append(all, kind)
			}
			return all
		}
		want := kinds(new(policyeval.Budget))
		for steps := 0; steps < 20_000; steps += 1 + steps/8 {
			if got := kinds(policyeval.BudgetFor(steps)); !slices.Equal(want, got) {
				require.NotEmpty(t, got)
				require.Equal(t, slices.Concat(want[:len(got)-1], []policyeval.Excess{policyeval.TooComplex}), got, "with %d steps", steps)
				cutShort++
			}
		}
	})
	assert.Positive(t, cutShort)
}

// The Allow is found in a few steps, so only the search for the Deny is cut short.
func TestADenyThatIsNotReachedIsNeverAllowed(t *testing.T) {
	need, other, deny := allow("s:a", "*"), allow("s:b", "*"), allow("s:a", "*")
	other.Effect, deny.Effect = policyeval.Deny, policyeval.Deny
	role := append(slices.Repeat([]policyeval.Statement{other}, 50), need, deny)
	var verdicts []policyeval.Verdict
	for steps := 0; steps < 20_000; steps += 1 + steps/64 {
		verdicts = append(verdicts, policyeval.NewJudge(role, everyKey, policyeval.BudgetFor(steps)).Rule(need).Verdict)
	}
	assert.Equal(t, []policyeval.Verdict{policyeval.Undecided, policyeval.Missing}, slices.Compact(verdicts))
}

func TestHardQuestionsShareOneBudget(t *testing.T) {
	budget := new(policyeval.Budget)
	judge := policyeval.NewJudge(tangle("*"), everyKey, budget)
	for range 100 {
		got := judge.Rule(allow("s:a", "*"))
		require.Equal(t, policyeval.Undecided, got.Verdict)
		require.Contains(t, got.Reason, "too many patterns")
	}
	assert.InEpsilon(t, policyeval.MostSteps, budget.Spent(), 0.01)
}

func TestAHardQuestionLeavesEnoughForTheNext(t *testing.T) {
	judge := policyeval.NewJudge(append(tangle("s:hard"), allow("s:easy", "*")), everyKey, new(policyeval.Budget))
	assert.Equal(t, policyeval.Undecided, judge.Rule(allow("s:hard", "*")).Verdict)
	assert.Equal(t, policyeval.Allowed, judge.Rule(allow("s:easy", "a*")).Verdict)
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
