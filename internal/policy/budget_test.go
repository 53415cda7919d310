package policy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/policy"
	"github.com/genhcl/genhcl/internal/testkit"
)

func everyKey(string) bool { return true }

func allow(action, resource string) policy.Statement {
	return policy.Statement{Effect: policy.Allow, Action: policy.Strings{action}, Resource: policy.Strings{resource}}
}

// tangle allows an action on everything, but the proof needs a state for each subset of the last 20 letters.
func tangle(action string) []policy.Statement {
	pattern := "*a" + strings.Repeat("?", 20)
	rest := policy.Statement{Effect: policy.Allow, Action: policy.Strings{action}, NotResource: policy.Strings{pattern}}
	return []policy.Statement{allow(action, pattern), rest}
}

func TestARulingThatIsCutShortIsUndecidedOrRight(t *testing.T) {
	cutShort := 0
	testkit.Property(t, func(t *rapid.T) {
		role, need := rapid.SliceOfN(statements(), 1, 4).Draw(t, "role"), statements().Draw(t, "need")
		need.Effect, need.Action, need.NotAction = policy.Allow, policy.Strings{"s:a"}, nil
		want := policy.NewJudge(role, everyKey, new(policy.Budget)).Rule(need).Verdict
		for steps := 0; steps < 20_000; steps += 1 + steps/8 {
			got := policy.NewJudge(role, everyKey, policy.BudgetFor(steps)).Rule(need)
			if got.Verdict != want {
				require.Equal(t, policy.Undecided, got.Verdict, "with %d steps: %s", steps, got.Reason)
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
		s.Effect = policy.Allow
		kinds := func(budget *policy.Budget) (all []policy.Excess) {
			for _, kind := range policy.NewNeeds(others, others, budget).Excess(s) {
				all = append(all, kind)
			}
			return all
		}
		want := kinds(new(policy.Budget))
		for steps := 0; steps < 20_000; steps += 1 + steps/8 {
			if got := kinds(policy.BudgetFor(steps)); !slices.Equal(want, got) {
				require.NotEmpty(t, got)
				require.Equal(t, slices.Concat(want[:len(got)-1], []policy.Excess{policy.TooComplex}), got, "with %d steps", steps)
				cutShort++
			}
		}
	})
	assert.Positive(t, cutShort)
}

// The Allow is found in a few steps, so only the search for the Deny is cut short.
func TestADenyThatIsNotReachedIsNeverAllowed(t *testing.T) {
	need, other, deny := allow("s:a", "*"), allow("s:b", "*"), allow("s:a", "*")
	other.Effect, deny.Effect = policy.Deny, policy.Deny
	role := append(slices.Repeat([]policy.Statement{other}, 50), need, deny)
	var verdicts []policy.Verdict
	for steps := 0; steps < 20_000; steps += 1 + steps/64 {
		verdicts = append(verdicts, policy.NewJudge(role, everyKey, policy.BudgetFor(steps)).Rule(need).Verdict)
	}
	assert.Equal(t, []policy.Verdict{policy.Undecided, policy.Missing}, slices.Compact(verdicts))
}

func TestHardQuestionsShareOneBudget(t *testing.T) {
	budget := new(policy.Budget)
	judge := policy.NewJudge(tangle("*"), everyKey, budget)
	for range 100 {
		got := judge.Rule(allow("s:a", "*"))
		require.Equal(t, policy.Undecided, got.Verdict)
		require.Contains(t, got.Reason, "too many patterns")
	}
	assert.InEpsilon(t, policy.MostSteps, budget.Spent(), 0.01)
}

func TestAHardQuestionLeavesEnoughForTheNext(t *testing.T) {
	judge := policy.NewJudge(append(tangle("s:hard"), allow("s:easy", "*")), everyKey, new(policy.Budget))
	assert.Equal(t, policy.Undecided, judge.Rule(allow("s:hard", "*")).Verdict)
	assert.Equal(t, policy.Allowed, judge.Rule(allow("s:easy", "a*")).Verdict)
}

func TestAStatementWithTooManyGrantsIsNotSplit(t *testing.T) {
	s := policy.Statement{Effect: policy.Allow}
	for i := range 400 {
		s.Action, s.Resource = append(s.Action, fmt.Sprint("s:", i)), append(s.Resource, fmt.Sprint(i))
	}
	grants, isSplit := new(policy.Budget).Split(s)
	assert.False(t, isSplit)
	assert.Empty(t, grants)
}
