package chart

import (
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// DriftGate says whether Karpenter replaces drifted nodes. config may be nil: the chart's values are then the user's
// own, and may turn drift on in a release where it is off by default.
func DriftGate(config *chart.Config, v release.Version) drift.Gate {
	byDefault := v.In(releases.DriftByDefault)
	switch {
	case v.In(releases.V1) || (config == nil && byDefault):
		return drift.On
	case config == nil || !envValue(config.Values, "FEATURE_GATES").IsZero(),
		fields.Has(config.Expressions, "featureGates.drift"):
		return drift.Unknown
	}
	var gate tf.Value = tf.Bool(byDefault)
	if config.FeatureGates.Drift != nil {
		gate = tf.Bool(*config.FeatureGates.Drift)
	}
	for _, key := range allNamesOf(gatePrefix + "drift") {
		if value := valueOrExpression(config.Values, key); value != nil && chartReads(v, key) {
			if _, isBool := value.(tf.Bool); !isBool || key != keyInRelease(v, key) {
				return drift.Unknown
			}
			gate = value
		}
	}
	if gate == tf.Bool(true) {
		return drift.On
	}
	return drift.Off
}

// CABundle returns the certificate authority that the user's values give to nodes. It is unset if Karpenter takes the
// cluster's own. config may be nil.
func CABundle(config *chart.Config) tf.String {
	if config == nil {
		return tf.String{}
	}
	bundle, _ := valueOrExpression(config.Values, "settings.clusterCABundle").(tf.String)
	if bundle = envValue(config.Values, "CLUSTER_CA_BUNDLE").Or(bundle); bundle.String() == "" {
		return tf.String{}
	}
	return bundle
}

// valueOrExpression returns the value at a dotted key, or else an expression that stands for one of the key's parents.
func valueOrExpression(chartValues tf.Object, key string) tf.Value {
	path := values.SplitPath(key)
	for n := 1; n < len(path); n++ {
		if parent, _ := values.Get(chartValues, path[:n]...).(tf.String); parent.IsExpression() {
			return parent
		}
	}
	return helm.ValueAt(chartValues, key)
}

// envValue returns the value of a variable in controller.env, or an expression if only Terraform or Kubernetes knows.
func envValue(chartValues tf.Object, name string) tf.String {
	if env, isExpression := valueOrExpression(chartValues, "controller.env").(tf.String); isExpression {
		return env
	}
	value, _ := helm.UserVariable(chartValues, name)
	return value
}
