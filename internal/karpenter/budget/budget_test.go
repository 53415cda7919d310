package budget_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/budget"
	"github.com/genhcl/genhcl/release"
)

// budgets reads a list such as "10% | 0 Drifted Empty: 8h from 0 9 * * *".
func budgets(text string) (list []nodepool.Budget) {
	for item := range strings.SplitSeq(text, " | ") {
		item, window, _ := strings.Cut(item, ": ")
		words := strings.Fields(item)
		b := nodepool.Budget{Nodes: words[0]}
		b.Reasons = append(b.Reasons, words[1:]...)
		b.Duration, b.Schedule, _ = strings.Cut(window, " from ")
		list = append(list, b)
	}
	return list
}

func version(t *testing.T, text string) release.Version {
	v, err := release.Parse(text)
	require.NoError(t, err)
	return v
}

// warnings returns a line for each warning, with its code, its path below the list, and its message.
func warnings(t *testing.T, spec nodepool.Spec, karpenter string) (lines []string) {
	for _, w := range budget.Warnings(spec, version(t, karpenter)) {
		code := strings.TrimPrefix(w.Code, "budget-")
		lines = append(lines, code+strings.TrimPrefix(w.String(), "disruption.budgets"))
	}
	return lines
}

func poolWith(list []nodepool.Budget) nodepool.Spec {
	return nodepool.Spec{Disruption: nodepool.Disruption{Budgets: list}}
}

func TestBudgetsThatDoWhatTheySeemToGetNoWarning(t *testing.T) {
	for _, text := range []string{
		"0", "0%", "100%", "10% | 10%", "15% | 3", "10% | 0 Drifted", "10% | 10% Drifted",
		"100% Empty | 10% Drifted Underutilized",
		"10% | 5% Drifted | 5% Empty Underutilized",
		"20% Empty Drifted | 5 | 0 Underutilized: 10m from @daily",
		"15% | 3 | 0: 24h from 0 9 * * sat,sun | 0: 16h from 0 17 * * mon-fri",
		"100% | 0: 8h from 0 9 * * mon-fri",
		"20% | 0: 167h59m from 0 6 * * sat",
		"20%: 4h from 0 2 * * sat | 0: 164h from 0 6 * * sat",
		"10% | 0: 1m from * * * * sat,sun",
		"10% | 0: 24h from 0 0 29 2 *",
		"10% | 0: 24h from 0 0 30 2 mon",
		"10% | 0: 48h from 0 0 * * sat | 0: 4h from 0 2 * * sat",
		"10% | 0: 120h from 0 0 * * mon | 1: 24h from 0 0 25 12 *", // on a weekday in 2024, but not in 2027
		"10% Drifted Empty Underutilized", "10% | 0 Drifted Empty Underutilized", "10% | 1 Unhealthy",
		"x", "10%: 1h from never", // these are errors
	} {
		assert.Empty(t, warnings(t, poolWith(budgets(text)), "1.15.0"), text)
	}
	assert.Empty(t, warnings(t, nodepool.Spec{}, "1.15.0"))
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string][]string{
		"10% Empty Underutilized":  {"^unlimited: no budget limits disruption for Drifted, so"},
		"0 Drifted":                {"^unlimited: no budget limits disruption for Empty and Underutilized, so"},
		"20%: 4h from 0 0 * * mon": {"^unlimited: .* outside the windows, such as on Monday at 04:00 UTC"},
		"5: 24h from 0 0 1-30 * *": {"^unlimited: .* such as on Wednesday 31 January at 00:00 UTC"},
		"1 Empty | 0 Drifted: 8h from 0 9 * * *": {
			"^unlimited: .* for Underutilized, and no budget limits disruption for Drifted outside",
		},
		"0 | 20%: 4h from 0 2 * * sat": {
			`^no-effect\[1\]: .* budgets\[0\] allows no more; to allow more`,
		},
		"10% | 10%: 4h from 0 2 * * sat": {`^no-effect\[1\]`},
		"1 | 20%: 4h from 0 2 * * sat":   {`^no-effect\[1\]`},
		"5 | 100%: 4h from 0 2 * * sat":  {`^no-effect\[1\]`},
		"10% | 100% Empty": {
			`^no-effect\[1\]: has no effect on disruption for Empty:`,
		},
		"20% | 0":                 {`^no-effect\[0\]`},
		"10% | 0: 0m from @daily": {`^no-effect\[1\].duration`},
		"10% | 1 Unhealthy: 1h from @daily | 0 Unhealthy":         {`^no-effect\[1\]: .* for Unhealthy`},
		"10% | 0 Drifted | 5% Drifted Empty: 4h from 0 2 * * sat": {`^no-effect\[2\]: .* for Drifted:`},
		"30% | 0: 24h from 0 0 * * sat | 0: 24h from 0 0 * * sun | 20%: 4h from 0 22 * * sat": {
			`^no-effect\[3\]: .* budgets\[1\] or budgets\[2\]`,
		},
		"10% | 0 Drifted: 8h from 0 9 * * * | 0%: 16h from 0 17 * * *": {"^always-blocks: .* for Drifted is always"},
		"999999999999":                      {`^always-blocks\[0\].nodes`},
		"10% | 0: 24h from @daily":          {`^schedule\[1\].duration: .* blocks what it covers at all times`},
		"10% | 0: 72h from 0 9 * * mon-fri": {`^schedule\[1\].duration`},
		"5: 1m from * * * * *":              {`^schedule\[0\].duration: .* applies at all times`},
		"10% | 0: 744h from @monthly":       {`^schedule\[1\].duration`},
		"10% | 0: 2000000h from 0 0 29 2 *": {`^schedule\[1\].duration`},
		"10% | 0: 1h from 0 0 31 apr,jun *": {`^schedule\[1\].schedule: .* never fires`},
		"10% | 0: 4h from 0 2 8-14 * sat":   {`^schedule\[1\].schedule: .* seven days`},
	} {
		got := warnings(t, poolWith(budgets(text)), "1.15.0")
		if assert.Len(t, got, len(want), text) {
			for i := range want {
				assert.Regexp(t, want[i], got[i], text)
			}
		}
	}
}

func TestAnEmptyListIsNotAMissingOne(t *testing.T) {
	got := warnings(t, poolWith([]nodepool.Budget{}), "0.37.0")
	require.Len(t, got, 1)
	assert.Contains(t, got[0], "unlimited: no budget limits disruption, so")

	got = warnings(t, poolWith([]nodepool.Budget{{}, {Nodes: "0", Reasons: []string{}}}), "1.14.1")
	require.Len(t, got, 1)
	assert.Contains(t, got[0], "no-effect[1].reasons: is empty")

	v := version(t, "1.14.1")
	assert.Equal(t, "with no limit: all at once", budget.Pace([]nodepool.Budget{}, v))
	assert.Equal(t, "at most 10% of the pool's nodes at a time", budget.Pace(nil, v))
	assert.Contains(t, budget.Pace(nil, version(t, "0.33.0")), "with no limit")
}

func TestAReasonThatCannotOccurNeedsNoBudget(t *testing.T) {
	whenEmpty, never, static := poolWith(budgets("1 Drifted Empty")), poolWith(budgets("1 Drifted")), nodepool.Spec{}
	whenEmpty.Disruption.ConsolidationPolicy = "WhenEmpty"
	static.Disruption, static.Replicas = never.Disruption, new(3)
	never.Disruption.ConsolidateAfter = "Never"
	for _, spec := range []nodepool.Spec{whenEmpty, never, static} {
		assert.Empty(t, warnings(t, spec, "1.14.1"))
		spec.Disruption.Budgets = budgets("10% | 0 Drifted")
		assert.Empty(t, warnings(t, spec, "1.14.1"))
		spec.Disruption.Budgets = budgets("1 Empty")
		assert.Len(t, warnings(t, spec, "1.14.1"), 1)
	}
}

func TestPace(t *testing.T) {
	const tenth = "at most 10% of the pool's nodes at a time"
	for text, want := range map[string]string{
		"10% | 0: 10h from 0 8 * * mon-fri": tenth + ", and none for 10h from 0 8 * * mon-fri (UTC)",
		"10% | 50%: 4h from @weekly":        tenth,
		"10% | 20% | 10% Drifted | 0 Empty": tenth,
		"20% | 5":                           "at most 20% of the pool's nodes and at most 5 nodes at a time",
		"20% | 1":                           "at most 1 node at a time",
		"2: 4h from @weekly": "at most 2 nodes at a time for 4h from @weekly (UTC), " +
			"and all at once at other times",
		"100%":                  "with no limit: all at once",
		"10% Empty":             "with no limit: all at once",
		"10% | 0 Drifted":       "not until a budget allows it",
		"0: 1h from 0 0 30 2 *": "not until a budget allows it",
	} {
		assert.Equal(t, want, budget.Pace(budgets(text), version(t, "1.14.1")), text)
	}
}
