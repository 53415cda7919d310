package drift

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// This file has the fields with which Karpenter removes a node that has not drifted.

// duration parses a duration of a pool. Never is longer than any other.
func duration(v tf.Value) time.Duration {
	parsed, err := time.ParseDuration(values.Text(v))
	if err != nil {
		return math.MaxInt64
	}
	return parsed
}

// expiry is for the releases before 1.0, which compare a node's age with its pool. From 1.0 a node has its own copy of
// expireAfter, and the field is hashed.
func (e edit) expiry(c change) []impact.Reason {
	if duration(c.next) >= duration(c.old) {
		return nil
	}
	message := describe(c.old, c.next) + ", so a node is replaced if it is older than that"
	return []impact.Reason{e.at(c, e.paced(impact.MayReplace, message))}
}

// eagerness ranks how many nodes a pool's policy lets Karpenter consolidate. Zero is none.
func (s *spec) eagerness() int {
	if text(s.fields, consolidateAfter) == never || get(s.fields, "replicas") != nil {
		return 0
	}
	policies := []string{"WhenEmpty", "Balanced"}
	if at := slices.Index(policies, text(s.fields, policy)); at >= 0 {
		return at + 1
	}
	return len(policies) + 1
}

func (e edit) consolidation(c change) []impact.Reason {
	if e.to.eagerness() <= e.from.eagerness() {
		return nil
	}
	message := describe(c.old, c.next) + ", so Karpenter may now remove or replace nodes that it had to leave alone"
	reason := impact.Reason{
		Effect: impact.MayReplace, Message: message, Pace: "as the budgets for consolidation allow",
	}
	return []impact.Reason{e.at(c, reason)}
}

func (e edit) replicas(c change) []impact.Reason {
	from, wasStatic := c.old.(tf.Number)
	to, isStatic := c.next.(tf.Number)
	reason := impact.Reason{Message: describe(c.old, c.next), Pace: unpaced}
	switch {
	case wasStatic != isStatic:
		reason.Effect = impact.MayReplace
		reason.Message += ", but the API server refuses to add or remove replicas. Rename the pool, or delete it " +
			"first: either drains its nodes"
	case to < from:
		reason.Effect = impact.Drain
		reason.Message += fmt.Sprintf(", so Karpenter drains %d of the nodes", int(from-to))
	default:
		return nil
	}
	return []impact.Reason{e.at(c, reason)}
}
