package helm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// These constants list the keys of every cloud's chart by what the templates need. A chart has only some of them.
const (
	// The templates look inside a section without testing it first.
	sectionKeys = `controller controller.metrics controller.healthProbe logConfig metrics podDisruptionBudget rbac
		service serviceAccount serviceMonitor settings settings.awsFeatureGates webhook`
	// A mapping or a list is copied into the manifests, unless it is empty.
	mappingKeys = `affinity dnsConfig podSecurityContext strategy controller.affinity controller.resources
		controller.securityContext affinity.nodeAffinity affinity.podAffinity affinity.podAntiAffinity
		affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution`
	listKeys = `additionalClusterRoleRules extraVolumes imagePullSecrets initContainers tolerations
		topologySpreadConstraints controller.env controller.envFrom controller.extraVolumeMounts controller.tolerations
		affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution
		affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution`
	// The templates loop over these, which works for a mapping too.
	loopKeys = `extraObjects controller.errorOutputPaths controller.outputPaths controller.sidecarContainer`
	// A switch is tested with "if".
	switchKeys = `hostNetwork logConfig.enabled rbac.create serviceAccount.create serviceMonitor.enabled
		webhook.enabled`
	countKeys = `replicas replicaCount revisionHistoryLimit terminationGracePeriodSeconds`
	portKeys  = `controller.metrics.port controller.healthProbe.port metrics.port service.metricsPort webhook.port
		webhook.metrics.port`
)

const refused = "or Kubernetes refuses the chart's objects"

// each calls visit with the user's value for each of the keys, which are separated by white space: see [review.given].
func (r *review) each(keys string, visit func(key string, value tf.Value)) {
	for key := range strings.FieldsSeq(keys) {
		if value := r.given(key); value != nil {
			visit(key, value)
		}
	}
}

// sections returns sectionKeys, with the keys that are such sections only in some releases.
func (r *review) sections() string {
	keys := sectionKeys
	if r.Release.In(releases.ImageInParts) {
		keys += " controller.image"
	}
	if r.Release.In(releases.SettingsInEnvironment) && !r.Minimal {
		keys += " settings.aws settings.featureGates webhook.metrics"
	}
	if r.Release.In(releases.ChartPatchesAffinity) {
		keys += " affinity.podAffinity"
	}
	if r.logsByConfigMap() {
		keys += " logConfig.logLevel"
	}
	return keys
}

// logsByConfigMap reports whether the chart reads the keys in logConfig.
func (r *review) logsByConfigMap() bool {
	enabled := r.effective("logConfig.enabled")
	return (enabled == nil && r.Release.In(releases.NeedsLogConfig)) || (!isEmpty(enabled) && !isUnknown(enabled))
}

// checkShapes reports values of the wrong type, with which the templates fail or Kubernetes refuses their result.
func (r *review) checkShapes() {
	r.each(r.sections(), func(key string, value tf.Value) {
		if _, isMapping := value.(tf.Object); !isMapping {
			r.problems.Addf(key, "is %s, but the chart reads keys inside it, so Helm fails; "+
				"write a mapping, or remove the key to keep the defaults", shown(value))
		}
	})
	r.each(mappingKeys, func(key string, value tf.Value) {
		if _, isMapping := value.(tf.Object); !isMapping && !isEmpty(value) {
			r.problems.Addf(key, "must be a mapping, "+refused)
		}
	})
	r.each(listKeys, func(key string, value tf.Value) {
		items, isList := value.(tf.Tuple)
		if !isList && !isEmpty(value) {
			r.problems.Addf(key, "must be a list of mappings, "+refused)
		}
		for i, item := range items {
			item = values.Get(item)
			if _, isMapping := item.(tf.Object); !isMapping && !isUnknown(item) && !isNull(item) {
				r.problems.Addf(key+"."+check.Index(i), "must be a mapping, "+refused)
			}
		}
	})
	loops := loopKeys
	if r.logsByConfigMap() {
		loops += " logConfig.errorOutputPaths logConfig.outputPaths"
	}
	r.each(loops, func(key string, value tf.Value) {
		if values.Text(value) != "" {
			r.problems.Addf(key, "is %s, but must be a list, or Helm fails", shown(value))
		}
	})
	r.each(switchKeys, func(key string, value tf.Value) {
		text := values.Text(value)
		if text != "" && !strings.EqualFold(text, "true") {
			r.warnings.Warnf(warning.MisreadValue, key,
				"is the text %q, and the chart takes any text as true; write true or false, without quotes", text)
		}
	})
	r.each(countKeys, func(key string, value tf.Value) {
		if rendered(value) != "" && !isWhole(value, 0, math.MaxInt32) && !isHarmless(key, value) {
			r.problems.Addf(key, "is %s, and must be a whole number from 0, "+refused, shown(value))
		}
	})
	r.each(portKeys, func(key string, value tf.Value) {
		if !isWhole(value, 1, math.MaxUint16) {
			r.problems.Addf(key, "is %s, and must be a port from 1 to 65535, "+refused, shown(value))
		}
	})
}

// isHarmless reports whether a value that is no count does no harm: the chart leaves out an empty grace period, and
// Kubernetes takes a negative one as 1.
func isHarmless(key string, value tf.Value) bool {
	return key == "terminationGracePeriodSeconds" && (isEmpty(value) || isWhole(value, math.MinInt32, 0))
}

// isWhole reports whether a value that a template prints without quotes is a whole number in a range.
func isWhole(value tf.Value, minimum, maximum float64) bool {
	number, err := strconv.ParseFloat(strings.TrimSpace(rendered(value)), 64)
	return err == nil && number == math.Trunc(number) && minimum <= number && number <= maximum
}

// requireWord reports the keys whose value is neither empty nor one of the words that Kubernetes allows. In a key, *
// stands for each item of a list.
func (r *review) requireWord(keys string, words ...string) {
	for key := range strings.FieldsSeq(keys) {
		list, _, _ := strings.Cut(key, ".*")
		if r.given(list) == nil {
			continue
		}
		for path, value := range values.Find(r.user, key) {
			if !isEmpty(value) && !isUnknown(value) && !slices.Contains(words, rendered(value)) {
				r.problems.At(path,
					fmt.Errorf("is %s, and must be one of %s, "+refused, shown(value), strings.Join(words, ", ")))
			}
		}
	}
}
