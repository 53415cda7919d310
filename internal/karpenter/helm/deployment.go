package helm

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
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
}

// checkImage checks that the image's tag takes effect, and suits the pinned release.
func (r *review) checkImage() {
	const key = "controller.image.tag"
	tag := r.given(key)
	if isEmpty(tag) || !r.Release.In(releases.ImageInParts) {
		return
	}
	text := strings.TrimPrefix(rendered(tag), "v")
	version, err := release.Parse(text)
	switch _, isText := tag.(tf.String); {
	case r.Minimal:
	case !isText:
		r.problems.Addf(key, "must be text, or the chart makes an invalid image name from it; put it in quotes")
	case r.effective("controller.image.digest") == nil && text != r.Release.String():
		r.warnings.Warnf(warning.OtherImage, key, "has no effect, because the chart's own digest decides the image; "+
			"set install.image.tag instead")
	case err == nil && version.Exact() && r.Release.Known() && version.Minor() != r.Release.Minor():
		r.warnings.Warnf(warning.OtherImage, key,
			"is %s, but the chart, the CRDs and the permissions are those of %s; "+
				"remove the tag and the digest, or change karpenter.version", text, r.Release)
	}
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
