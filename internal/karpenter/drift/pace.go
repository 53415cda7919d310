package drift

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/impact"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/budget"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// unpaced is the pace of everything that removes nodes without asking the budgets.
const unpaced = "all at once, since disruption budgets do not apply"

const budgetsField = "disruption.budgets"

// paced returns a reason whose nodes go as fast as the new pool's budgets let drifted nodes go.
func (p pair) paced(effect impact.Effect, message string) impact.Reason {
	if p.after.pace == "" {
		p.after.pace = "as fast as the pool's budgets allow"
		if budgets, known := p.after.pool.budgets(); known {
			p.after.pace = budget.Pace(budgets, p.next.Release)
		}
	}
	return impact.Reason{Effect: effect, Message: message, Pace: p.after.pace}
}

// budgets reads a pool's budgets from its object, since extra can set them too. It returns false for a pool outside the
// config, and for budgets with an expression, which it leaves out.
func (s *spec) budgets() (budgets []nodepool.Budget, known bool) {
	known = s.name != "" && !isExpression(get(s.fields, "disruption")) && !hasExpression(get(s.fields, budgetsField))
	items, isSet := get(s.fields, budgetsField).(tf.Tuple)
	if isSet {
		budgets = []nodepool.Budget{}
	}
	for _, item := range items {
		if hasExpression(item) {
			continue
		}
		b := nodepool.Budget{
			Nodes:    cmp.Or(text(item, "nodes"), show(get(item, "nodes"))),
			Schedule: text(item, "schedule"), Duration: text(item, "duration"),
		}
		if get(item, "reasons") != nil {
			b.Reasons = []string{} // an empty list covers no reason, while a missing one covers all
		}
		for _, reason := range values.Find(item, "reasons.*") {
			b.Reasons = append(b.Reasons, values.Text(reason))
		}
		budgets = append(budgets, b)
	}
	return budgets, known
}
