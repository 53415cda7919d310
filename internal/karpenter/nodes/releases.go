package nodes

import (
	"slices"
	"strconv"
	"time"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// tooNew reports what the release cannot express.
func (s poolSpec) tooNew(given tf.Object, v release.Version) error {
	var problems check.Problems
	problems.Nest("", check.SupportedFields(given, v, releases.PoolFields))
	if d := s.Disruption; d.ConsolidationPolicy != whenEmpty && seconds(d.ConsolidateAfter) > 0 {
		problems.Nest("disruption.consolidateAfter", check.Needs(v, releases.V1, "a delay with any policy but WhenEmpty"))
	}
	requirements := s.Template.Spec.Requirements
	for _, row := range releases.Only30Requirements {
		if v.In(row.Releases) && len(requirements) > 30 {
			problems.Nest("template.spec.requirements", check.Needs(v, release.Span{Since: row.FixedIn}, "a list of more than 30"))
		}
	}
	problems.Nest("template.spec.requirements", check.Each(requirements, func(r nodepool.Requirement) error {
		if _, literal := boundOf(r); inclusive(r) && !literal {
			return check.Under("values", check.Needs(v, releases.InclusiveBounds, r.Operator+" with an expression"))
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
