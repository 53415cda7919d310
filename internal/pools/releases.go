package pools

import (
	"slices"
	"strconv"
	"time"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

var gates = []check.Gate{
	{Path: "disruption.budgets.*.reasons", Releases: release.V1.OrLater()},
	{Path: "disruption.budgets.*.reasons.*", Value: "Unhealthy", Releases: release.Span{Since: "1.15"}},
	{Path: "disruption.budgets", Releases: release.Span{Since: "0.34"}},
	{Path: "disruption.consolidationPolicy", Value: "Balanced", Releases: release.Span{Since: "1.14"}},
	{Path: "template.spec.requirements.*.minValues", Releases: release.Span{Since: "0.35"}},
	{Path: "template.spec.terminationGracePeriod", Releases: release.V1.OrLater()},
	{Path: "limits.nodes", Releases: release.V1.OrLater()},
	{Path: "replicas", Releases: release.Span{Since: "1.8"}},
}

// inclusiveBounds holds the releases that have Gte and Lte.
var inclusiveBounds = release.Span{Since: "1.9"}

// fewRequirements lists the releases that take only 30, each with the first that takes 100.
var fewRequirements = []struct {
	releases release.Span
	lifted   string
}{
	{release.Span{Since: "0.32", Until: "0.33.5"}, "0.33.6"},
	{release.Span{Since: "0.34", Until: "0.34.6"}, "0.34.7"},
	{release.Span{Since: "0.35", Until: "0.35.5"}, "0.35.6"},
	{release.Span{Since: "0.36", Until: "0.36.2"}, "0.36.3"},
	{release.Span{Since: "0.37", Until: "0.37.0"}, "0.37.1"},
}

// tooNew reports what the release cannot express.
func (s poolSpec) tooNew(given tf.Object, v release.Version) error {
	var problems check.Problems
	problems.Nest("", check.Gates(given, v, gates))
	if d := s.Disruption; d.ConsolidationPolicy != whenEmpty && seconds(d.ConsolidateAfter) > 0 {
		problems.Nest("disruption.consolidateAfter", check.Needs(v, release.V1.OrLater(), "a delay with any policy but WhenEmpty"))
	}
	requirements := s.Template.Spec.Requirements
	for _, row := range fewRequirements {
		if row.releases.Contains(v) && len(requirements) > 30 {
			problems.Nest("template.spec.requirements", check.Needs(v, release.Span{Since: row.lifted}, "a list of more than 30"))
		}
	}
	problems.Nest("template.spec.requirements", check.Each(requirements, func(r nodepool.Requirement) error {
		if _, literal := boundOf(r); inclusive(r) && !literal {
			return check.Under("values", check.Needs(v, inclusiveBounds, r.Operator+" with an expression"))
		}
		return nil
	}))
	return problems.Err()
}

func inclusive(r nodepool.Requirement) bool {
	return slices.Contains([]string{"Gte", "Lte"}, r.Operator)
}

// exclusive says the same without Gte or Lte.
func exclusive(r nodepool.Requirement) nodepool.Requirement {
	switch bound, ok := boundOf(r); {
	case !ok || !inclusive(r):
	case r.Operator == "Lte":
		r.Operator, r.Values = "Lt", tf.TextList(strconv.FormatUint(bound+1, 10))
	case bound == 0: // Gt takes no negative number
		r.Operator, r.Values = "Exists", tf.List{}
	default:
		r.Operator, r.Values = "Gt", tf.TextList(strconv.FormatUint(bound-1, 10))
	}
	return r
}

// seconds is 0 for Never, and for what is no duration.
func seconds(duration string) tf.Number {
	parsed, _ := time.ParseDuration(duration)
	return tf.Number(parsed.Seconds())
}
