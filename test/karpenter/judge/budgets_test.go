package judge

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	clock "k8s.io/utils/clock/testing"
	"pgregory.net/rapid"
	v1 "sigs.k8s.io/karpenter/pkg/apis/v1"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/budget"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

var budgetReasons = []string{"Drifted", "Empty", "Underutilized"}

func randomBudget(t *rapid.T) nodepool.Budget {
	pick := func(choices string) string { return rapid.SampledFrom(strings.Split(choices, " ")).Draw(t, "choice") }
	b := nodepool.Budget{Nodes: pick("0 10% 0% 1 5 20% 100%")}
	if rapid.Bool().Draw(t, "has reasons") {
		reasons := rapid.SliceOfDistinct(rapid.SampledFrom(budgetReasons), rapid.ID).Draw(t, "reasons")
		b.Reasons = append([]string{}, reasons...)
	}
	clockTime := pick("0 30 59 * */20 5-10") + " " + pick("0 9 17 23 * */6 9-17")
	weekday := pick("* mon-fri sat sun,sat 3 ? */2")
	switch pick("weekly none daily dated macro") {
	case "none":
		return b
	case "daily":
		b.Schedule = pick("0 30") + " " + pick("0 9 17") + " * * *"
	case "weekly":
		b.Schedule = clockTime + " * * " + weekday
	case "dated":
		date := pick("29 30 31 1 1-7 */2 * 25") + " " + pick("2 * 12 4,6 jan-nov")
		b.Schedule = clockTime + " " + date + " " + weekday
	case "macro":
		b.Schedule = pick("@hourly @daily @midnight @weekly @monthly @yearly @annually")
	}
	b.Duration = pick("16h 8h 12h 1m 20m 1h 0m 23h59m 24h 24h1m 72h 167h 168h 743h 744h 8760h 8784h 40000h")
	return b
}

// poolWithBudgets returns the NodePool that Karpenter decodes from these budgets.
func poolWithBudgets(t *rapid.T, budgets []nodepool.Budget) *v1.NodePool {
	pool := &v1.NodePool{}
	for _, b := range budgets {
		fields := map[string]any{"nodes": b.Nodes, "reasons": b.Reasons}
		if b.Schedule != "" {
			fields["schedule"], fields["duration"] = b.Schedule, b.Duration
		}
		text, err := json.Marshal(fields)
		require.NoError(t, err)
		var decoded v1.Budget
		require.NoError(t, json.Unmarshal(text, &decoded))
		pool.Spec.Disruption.Budgets = append(pool.Spec.Disruption.Budgets, decoded)
	}
	return pool
}

func activeBudgets(t *rapid.T, pool *v1.NodePool, at time.Time) (set budget.Set) {
	for i, b := range pool.Spec.Disruption.Budgets {
		active, err := b.IsActive(clock.NewFakeClock(at))
		require.NoError(t, err)
		if active {
			set |= 1 << i
		}
	}
	return set
}

func TestTheCalendarAgreesWithKarpenter(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		budgets := rapid.SliceOfN(rapid.Custom(randomBudget), 1, 4).Draw(t, "budgets")
		pool, moments := poolWithBudgets(t, budgets), budget.CalendarOf(budgets).Moments
		start, firstAt := moments[0].Time, map[budget.Set]time.Time{}
		var others []time.Time
		for _, moment := range moments {
			require.Equal(t, activeBudgets(t, pool, moment.Time), moment.Active, "at %s", moment.Time)
			firstAt[moment.Active] = moment.Time
			if moment.Time.After(start) {
				others = append(others, moment.Time.Add(-time.Second))
			}
		}
		for range 40 {
			day, second := rapid.IntRange(0, 60*365).Draw(t, "day"), rapid.IntRange(0, 86399).Draw(t, "second")
			others = append(others, start.AddDate(0, 0, day).Add(time.Duration(second)*time.Second))
		}
		for _, at := range others {
			first, found := firstAt[activeBudgets(t, pool, at)]
			require.True(t, found && !at.Before(first), "the calendar lacks the budgets that are active at %s", at)
		}
	})
}

// allowedDisruptions returns Karpenter's limits for a reason, at each of the moments and for pools of several sizes.
func allowedDisruptions(t *rapid.T, pool *v1.NodePool, moments []budget.Moment, reason string) (limits []int) {
	for _, moment := range moments {
		for _, size := range []int{1, 7, 1000} {
			now := clock.NewFakeClock(moment.Time)
			limit, err := pool.GetAllowedDisruptionsByReason(now, size, v1.DisruptionReason(reason))
			require.NoError(t, err)
			if limit != math.MaxInt32 {
				limit = min(limit, size)
			}
			limits = append(limits, limit)
		}
	}
	return limits
}

// The calendar has a moment for each set of active budgets, so what holds at its moments holds at all times.
func TestTheWarningsAboutBudgetsAgreeWithKarpenter(t *testing.T) {
	v, err := release.Parse("1.14.0")
	require.NoError(t, err)
	seen := map[string]bool{}
	testkit.Property(t, func(t *rapid.T) {
		budgets := rapid.SliceOfN(rapid.Custom(randomBudget), 0, 4).Draw(t, "budgets")
		spec := nodepool.Spec{Disruption: nodepool.Disruption{Budgets: append([]nodepool.Budget{}, budgets...)}}
		messages := map[string]string{}
		for _, w := range budget.Warnings(spec, v) {
			messages[w.Code+strings.TrimPrefix(w.Field(), "disruption.budgets")], seen[w.Code] = w.Message, true
		}
		pool, moments := poolWithBudgets(t, budgets), budget.CalendarOf(budgets).Moments
		for _, reason := range budgetReasons {
			names := func(warning string) bool { return strings.Contains(messages[warning], reason) }
			limits := allowedDisruptions(t, pool, moments, reason)
			require.Equal(t, slices.Contains(limits, math.MaxInt32), names("budget-unlimited"), reason)

			blocked, explained := slices.Max(limits) == 0, names("budget-always-blocks")
			for i, b := range budgets {
				at := fmt.Sprintf("[%d]", i)
				constant := b.Schedule == "" || messages["budget-schedule"+at+".duration"] != "" ||
					strings.Contains(messages["budget-schedule"+at+".schedule"], "never fires")
				covers := b.Reasons == nil || slices.Contains(b.Reasons, reason)
				explained = explained || (constant && covers && strings.HasPrefix(b.Nodes, "0"))

				if names("budget-no-effect"+at) || messages["budget-no-effect"+at+".reasons"] != "" ||
					messages["budget-no-effect"+at+".duration"] != "" {
					without := poolWithBudgets(t, slices.Delete(slices.Clone(budgets), i, i+1))
					require.Equal(t, limits, allowedDisruptions(t, without, moments, reason), "%s %s", at, reason)
				}
			}
			require.Equal(t, blocked, explained, reason)
			if reason == "Drifted" {
				require.Equal(t, blocked, budget.Pace(spec.Disruption.Budgets, v) == "not until a budget allows it")
			}
		}
	})
	require.Len(t, seen, 4, "the cases must give every kind of warning")
}
