package drift

import (
	"github.com/genhcl/genhcl/infra/impact"
)

// unpaced is the pace of everything that deletes nodes without asking the budgets.
const unpaced = "all at once, since disruption budgets do not apply"

// paced returns a reason whose nodes go as fast as the new pool's budgets allow.
func (p pair) paced(effect impact.Effect, message string) impact.Reason {
	return impact.Reason{Effect: effect, Message: message, Pace: "as the budgets allow"}
}
