package kinds

import (
	"encoding/json"
	"fmt"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/karpenter/budget"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// budgetRules returns the rule that a pool's list of budgets always limits disruption, for each reason that can occur.
// The variable's own default passes too: the publisher has had the warning about it.
func (p place) budgetRules(v tf.Variable, u fields.Use, pool nodes.Object) []rule {
	if len(u.Path) != 4 || !fields.Within(u.Path, "nodePools.*.disruption.budgets") {
		return nil
	}
	reasons := possibleReasons(values.Get(pool.Manifest, "spec"))
	item := p.part("item", "*")
	test := fmt.Sprintf("alltrue([for reason in %s : anytrue([for item in %s : "+
		"%s ? true : contains(item.reasons, reason) if %s])])",
		textList(reasons), p.subject, item.isUnset("reasons"), item.isUnset("schedule"))
	if source := unlimitedDefault(v, reasons); source != "" {
		test = fmt.Sprintf("jsonencode(%s) == jsonencode(%s) || %s", p.subject, source, test)
	}
	const words = `a list that has a budget without a schedule for every reason, or Karpenter may disrupt every node ` +
		`at once; add { nodes = "10%" }, or { nodes = "100%" } if you mean no limit`
	return p.onlyIf(isList, ifComparable([]rule{{test: test, words: words}}))
}

// possibleReasons is [budget.PossibleReasons] for a finished spec.
func possibleReasons(spec tf.Value) []string {
	pool := nodepool.Spec{Disruption: nodepool.Disruption{
		ConsolidationPolicy: values.Text(values.Get(spec, "disruption", "consolidationPolicy")),
		ConsolidateAfter:    values.Text(values.Get(spec, "disruption", "consolidateAfter")),
	}}
	if values.Get(spec, "replicas") != nil {
		pool.Replicas = new(0)
	}
	return budget.PossibleReasons(pool)
}

// unlimitedDefault returns the source of a variable's default, as its type makes it, if that has no budget without a
// schedule for one of the reasons. Otherwise it returns "".
func unlimitedDefault(v tf.Variable, reasons []string) string {
	value, err := typedDefault(v)
	if err != nil || value.IsNull() { // checkType reports the error
		return ""
	}
	type item struct {
		Schedule *string  `json:"schedule"`
		Reasons  []string `json:"reasons"`
	}
	var items []item
	source, err := ctyjson.Marshal(value, value.Type())
	if err != nil || json.Unmarshal(source, &items) != nil { // the default's own validation reports it
		return ""
	}
	for _, reason := range reasons {
		if !slices.ContainsFunc(items, func(b item) bool {
			return b.Schedule == nil && (b.Reasons == nil || slices.Contains(b.Reasons, reason))
		}) {
			return string(source)
		}
	}
	return ""
}
