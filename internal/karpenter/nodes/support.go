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

// checkReleaseSupport reports the fields and values of the pool that release v does not support. user is the spec as an
// object.
func (s poolSpec) checkReleaseSupport(user tf.Object, v release.Version) error {
	var problems check.Problems
	problems.Nest("", check.SupportedFields(user, v, releases.PoolFields))
	if d := s.Disruption; d.ConsolidationPolicy != whenEmpty && seconds(d.ConsolidateAfter) > 0 {
		problems.Nest("disruption.consolidateAfter",
			check.Needs(v, releases.V1, "a delay with any policy but WhenEmpty"))
	}
	requirements := s.Template.Spec.Requirements
	for _, row := range releases.Only30Requirements {
		if v.In(row.Releases) && len(requirements) > 30 {
			problems.Nest("template.spec.requirements",
				check.Needs(v, release.Span{Since: row.FixedIn}, "a list of more than 30"))
		}
	}
	problems.Nest("template.spec.requirements", check.Each(requirements, func(r nodepool.Requirement) error {
		if _, literal := boundOf(r); hasInclusiveBound(r) && !literal {
			return check.Under("values", check.Needs(v, releases.InclusiveBounds, r.Operator+" with an expression"))
		}
		return nil
	}))
	return problems.Err()
}

func hasInclusiveBound(r nodepool.Requirement) bool {
	return slices.Contains([]string{"Gte", "Lte"}, r.Operator)
}

// withExclusiveBound rewrites a requirement that uses Gte or Lte as the equivalent with Gt, Lt or Exists. Any other
// requirement is returned unchanged.
func withExclusiveBound(r nodepool.Requirement) nodepool.Requirement {
	switch bound, ok := boundOf(r); {
	case !ok || !hasInclusiveBound(r):
	case r.Operator == "Lte":
		r.Operator, r.Values = "Lt", tf.TextList(strconv.FormatUint(bound+1, 10))
	case bound == 0: // Gt takes no negative number
		r.Operator, r.Values = "Exists", tf.List{}
	default:
		r.Operator, r.Values = "Gt", tf.TextList(strconv.FormatUint(bound-1, 10))
	}
	return r
}

// seconds returns a duration in seconds, or 0 for "Never" and for invalid text.
func seconds(duration string) tf.Number {
	parsed, _ := time.ParseDuration(duration)
	return tf.Number(parsed.Seconds())
}
