package budget

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
)

// Warnings returns the warnings about a pool's budgets under Karpenter v. Their paths start at the pool's spec.
func Warnings(spec nodepool.Spec, v release.Version) (warnings check.Problems) {
	const field = "disruption.budgets"
	budgets := spec.Disruption.Budgets
	if budgets == nil { // the default is one general budget
		return nil
	}
	warnings.Nest(field, check.Each(budgets, checkSize))
	p, ok := parse(budgets)
	if !ok || fields.Has(spec.Expressions, "disruption") {
		return warnings
	}
	r := review{p, PossibleReasons(spec), v.In(releases.V1)}
	warnings.Nest(field, r.checkUnlimited())
	warnings.Nest(field, r.checkBlocked())
	for i := range budgets {
		warnings.Nest(field+"."+check.Index(i), r.checkSchedule(i))
		warnings.Nest(field+"."+check.Index(i), r.checkEffect(i))
	}
	return warnings
}

// PossibleReasons returns the reasons for which Karpenter may disrupt the pool's nodes. Unhealthy is left out: node
// repair is a feature gate that may be off, and leaving it out of the budgets is the way to let it run.
func PossibleReasons(spec nodepool.Spec) []string {
	switch d := spec.Disruption; {
	case spec.Replicas != nil || d.ConsolidateAfter == "Never":
		return []string{drifted}
	case d.ConsolidationPolicy == "WhenEmpty":
		return []string{drifted, empty}
	}
	return []string{drifted, empty, underutilized}
}

func checkSize(b nodepool.Budget) error {
	if _, err := parseLimit(b.Nodes); errors.Is(err, strconv.ErrRange) {
		return check.Under("nodes", warning.BudgetAlwaysBlocks.Errorf("is above %d, so Karpenter misreads it, "+
			"and may block all disruption; for no limit, write 100%%", math.MaxInt32))
	}
	return nil
}

// review has what the warnings about one pool need.
type review struct {
	pool
	reasons    []string
	hasReasons bool // whether the release knows reasons
}

// disruption names the disruption for some reasons.
func (r review) disruption(reasons []string) string {
	if !r.hasReasons {
		return "disruption"
	}
	return "disruption for " + sentenceList(reasons)
}

func sentenceList(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// checkUnlimited warns of reasons that no budget covers, always or at some times. An explicit 100% covers its reasons.
func (r review) checkUnlimited() error {
	var always, sometimes, findings []string
	var example *Moment
	for _, reason := range r.reasons {
		switch gap := r.gap(r.covering(reason)); {
		case r.covering(reason)&r.ever == 0:
			always = append(always, reason)
		case gap != nil:
			sometimes, example = append(sometimes, reason), gap
		}
	}
	if always != nil {
		findings = append(findings, "no budget limits "+r.disruption(always))
	}
	advice := "add a budget such as {nodes: 10%}, or write 100% if you mean no limit"
	if sometimes != nil {
		layout := "Monday 2 January at 15:04"
		if r.weekly {
			layout = "Monday at 15:04"
		}
		findings = append(findings, fmt.Sprintf("no budget limits %s outside the windows, such as on %s UTC",
			r.disruption(sometimes), example.Time.Format(layout)))
		advice += `. To forbid disruption at some times, give those times a budget with nodes: "0"`
	}
	if findings == nil {
		return nil
	}
	return warning.BudgetUnlimited.Errorf("%s, so Karpenter may disrupt every node at once; a budget only restricts, "+
		"and this list replaces the default of %s, so %s", strings.Join(findings, ", and "), defaultNodes, advice)
}

// checkBlocked warns of windows of zero that together leave no time. One zero that is always active is either meant,
// or has a warning about its schedule.
func (r review) checkBlocked() error {
	blocked := slices.DeleteFunc(slices.Clone(r.reasons), func(reason string) bool {
		return !r.isBlocked(reason) || r.covering(reason)&r.where(budget.isZero)&r.always != 0
	})
	if len(blocked) == 0 {
		return nil
	}
	return warning.BudgetAlwaysBlocks.Errorf("the windows with 0 nodes together cover all time, so %s is always "+
		"blocked; shorten one of them, or write one budget of 0 with no schedule if you mean that",
		r.disruption(blocked))
}

// checkSchedule warns of a schedule that makes budget i active at other times than it seems to.
func (r review) checkSchedule(i int) error {
	b, effect := r.budgets[i], "applies at all times"
	if b.isZero() {
		effect = "blocks what it covers at all times"
	}
	var warnings check.Problems
	switch {
	case r.dateless.has(i):
		warnings.Warnf(warning.BudgetSchedule, "schedule", "%q never fires, since no such date exists, and Karpenter "+
			"takes such a budget as always active, so it %s; correct the day or the month", b.Schedule, effect)
	case b.isWindow() && r.always.has(i):
		warnings.Warnf(warning.BudgetSchedule, "duration", "%s lasts until the schedule %q fires again, so the window "+
			"never closes and the budget %s; shorten it, or remove schedule and duration if you mean that",
			b.Duration, b.Schedule, effect)
	case r.nthWeekday.has(i):
		warnings.Warnf(warning.BudgetSchedule, "schedule", "%q fires on each of those seven days and also on that "+
			"weekday in every week, since cron takes either field as enough; write * for one of the two", b.Schedule)
	}
	return warnings.Err()
}

// checkEffect warns if budget i never decides the limit. A window is also checked for each reason that it lists.
func (r review) checkEffect(i int) error {
	b, kind := r.budgets[i], warning.BudgetNoEffect
	switch {
	case b.Reasons != nil && len(b.Reasons) == 0:
		return check.Under("reasons", kind.Errorf("is empty, so the budget covers no reason; "+
			"remove the key to cover every reason"))
	case !r.ever.has(i):
		return check.Under("duration", kind.Errorf("is zero, so the budget is never active; "+
			"give the length of the window, such as 8h"))
	}
	reasons := r.reasons
	if slices.Contains(b.Reasons, unhealthy) {
		reasons = append(slices.Clip(reasons), unhealthy)
	}
	var overruled, rivalNames []string
	var rivals Set
	decides := false
	for _, reason := range reasons {
		if found := r.overruling(i, reason); b.covers(reason) && found != 0 {
			overruled, rivals = append(overruled, reason), rivals|found
		} else if b.covers(reason) {
			decides = true
		}
	}
	if overruled == nil || (decides && (!b.isWindow() || b.Reasons == nil)) {
		return nil
	}
	for rival := range rivals.indexes() {
		rivalNames = append(rivalNames, "budgets"+check.Index(rival))
	}
	advice := "remove it, or narrow the other budget"
	switch {
	case b.Nodes == "":
		advice = "set its nodes, which default to " + defaultNodes
	case b.isWindow() && !b.isZero():
		advice = "to allow more in a window, put the stricter budget on a schedule for the time outside it"
	}
	return kind.Errorf("has no effect on %s: the strictest active budget wins, and whenever this one is active, "+
		"%s allows no more; %s", r.disruption(overruled), strings.Join(rivalNames, " or "), advice)
}
