package helm

import (
	"math"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

func (c Chart) replicasKey() string {
	if c.Minimal {
		return "replicaCount"
	}
	return "replicas"
}

// CheckReplicas returns a warning if the section install runs no pod of the controller.
func (c Chart) CheckReplicas(config chart.Config) error {
	field, replicas := "values."+c.replicasKey(), ValueAt(config.Values, c.replicasKey())
	if replicas == nil {
		field, replicas = "replicas", Replicas(config, DefaultReplicas)
	}
	var warnings check.Problems
	if isZero(replicas) {
		warnings.Warnf(warning.NoReplicas, field, "is 0, so no controller runs: Karpenter launches no node, "+
			"and a destroy cannot drain its nodes; write 1 or more, unless you have stopped it on purpose")
	}
	return warnings.Err()
}

// isZero reports whether a number of pods is 0 or 0%.
func isZero(value tf.Value) bool { return strings.TrimSuffix(rendered(value), "%") == "0" }

// checkAvailability checks how the controller's pods are replaced, evicted and led.
func (r *review) checkAvailability() {
	const rolling, budget = "strategy.rollingUpdate", "podDisruptionBudget"
	if isZero(r.given(rolling+".maxSurge")) && isZero(r.given(rolling+".maxUnavailable")) {
		r.problems.Addf(rolling, "must not have both maxSurge and maxUnavailable at 0, "+refused+"; raise one")
	}
	if value := r.given(budget + ".minAvailable"); value != nil && !isNull(value) {
		r.warnings.Warnf(warning.IgnoredChartValue, budget+".minAvailable",
			"the chart of %s ignores this key; write maxUnavailable", r.Release)
	}
	if isZero(r.given(budget + ".maxUnavailable")) {
		r.warnings.Warnf(warning.UnusualSetting, budget+".maxUnavailable", "lets no pod of the controller be evicted, "+
			"so its nodes cannot be drained, as for an upgrade of the node group; write 1")
	}
	variable, noElection := "DISABLE_LEADER_ELECTION", true
	if !r.Release.In(releases.V1) {
		variable, noElection = "LEADER_ELECT", false
	}
	value, field := r.variable(variable)
	on, err := parseGate(values.Text(value))
	if replicas := r.effective(r.replicasKey()); err == nil && on == noElection && isWhole(replicas, 2, math.MaxInt32) {
		r.warnings.Warnf(warning.UnusualSetting, field, "%s=%t makes all %s replicas act at once, so each launches "+
			"nodes for the same pods; remove this entry, or run one replica", variable, on, rendered(replicas))
	}
}
