package helm

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// checkDeployment checks the values that go into the controller's Deployment and its PodDisruptionBudget.
func (r *review) checkDeployment() {
	r.requireWord("imagePullPolicy controller.image.pullPolicy", "Always", "IfNotPresent", "Never")
	r.requireWord("dnsPolicy", "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	r.requireWord("strategy.type", "RollingUpdate", "Recreate")
	r.requireWord("tolerations.*.operator controller.tolerations.*.operator", "Equal", "Exists", "Gt", "Lt")
	r.requireWord("tolerations.*.effect controller.tolerations.*.effect", "NoSchedule", "PreferNoSchedule", "NoExecute")
	r.requireWord("topologySpreadConstraints.*.whenUnsatisfiable", "DoNotSchedule", "ScheduleAnyway")
	if values.Text(r.given("dnsPolicy")) == "None" && isEmpty(r.effective("dnsConfig.nameservers")) {
		r.problems.Addf("dnsPolicy", "is None, which needs dnsConfig.nameservers, "+refused)
	}
	rolling := r.effective("strategy.rollingUpdate")
	if values.Text(r.given("strategy.type")) == "Recreate" && !isNull(rolling) && !isUnknown(rolling) {
		r.problems.Addf("strategy.type", "is Recreate, but Helm merges in the chart's strategy.rollingUpdate, "+
			"and Kubernetes refuses the two together; add rollingUpdate: null")
	}
	r.each("podDisruptionBudget.name controller.image.repository", func(key string, value tf.Value) {
		if isEmpty(value) {
			r.problems.Addf(key, "must not be empty, "+refused)
		}
	})
	r.each("podDisruptionBudget.maxUnavailable", func(key string, value tf.Value) {
		percent, isPercent := strings.CutSuffix(rendered(value), "%")
		valid := isWhole(value, 0, math.MaxInt32) || (isPercent && isWhole(tf.Text(percent), 0, 100))
		if !valid && rendered(value) != "" {
			r.problems.Addf(key, "is %s, and must be a number of pods or a percentage, "+refused, shown(value))
		}
	})
	r.checkPorts()
	r.checkResources()
	r.checkImageName()
	r.checkImage()
}

func (r *review) checkResources() {
	const resources = "controller.resources"
	r.each(resources+".requests "+resources+".limits", func(key string, value tf.Value) {
		quantities, isMapping := value.(tf.Object)
		if !isMapping && !isNull(value) {
			r.problems.Addf(key, "must be a mapping, "+refused)
		}
		for _, field := range quantities {
			name, text := field.Key.String(), strings.TrimSpace(rendered(field.Value))
			amount := func(section string) string {
				return rendered(values.Get(r.merged, "controller", "resources", section, name))
			}
			path := append(values.SplitPath(key), name)
			switch {
			case isUnknown(field.Value) || isNull(field.Value):
			case !check.IsQuantity(text):
				r.problems.At(path, fmt.Errorf("is %s, and must be a quantity such as 250m or 1Gi, "+refused,
					shown(field.Value)))
			case check.Exceeds(amount("requests"), amount("limits")):
				r.problems.At(path, fmt.Errorf("leaves the request, %s, above its limit, %s, "+
					"which Kubernetes refuses; set both", amount("requests"), amount("limits")))
			}
		}
	})
	r.problems.Nest(memoryLimitKey, checkMemoryLimit(r.given(memoryLimitKey)))
}

const memoryLimitKey = "controller.resources.limits.memory"

// checkMemoryLimit reports a limit with a wrong unit or none. A limit of 0 means no limit.
func checkMemoryLimit(limit tf.Value) error {
	if bytes := check.Quantity(rendered(limit)); bytes > 0 && bytes < 1<<20 && !isUnknown(limit) {
		return fmt.Errorf("is %s, which is less than 1Mi, so the controller cannot start; "+
			"a plain number is bytes and m is thousandths, so write a unit such as in 512Mi or 1Gi", rendered(limit))
	}
	return nil
}

// checkPorts reports two of the controller's servers on one port, where the second cannot listen.
func (r *review) checkPorts() {
	metricsDefault := "8080"
	if r.Release.In(releases.MetricsOnPort8000) {
		metricsDefault = "8000"
	}
	metrics, metricsPath := r.setting("METRICS_PORT", "controller.metrics.port", metricsDefault)
	health, healthPath := r.setting("HEALTH_PROBE_PORT", "controller.healthProbe.port", "8081")
	if metrics != "" && metrics == health {
		r.problems.Addf(cmp.Or(metricsPath, healthPath), "puts the metrics and the health probe both on port %s, "+
			"so the controller cannot start; give each a port of its own", metrics)
	}
}
