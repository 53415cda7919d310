package chart

import (
	"cmp"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// crdValues points the CRDs at the controller's webhook, wherever its own values put it.
func crdValues(scope *eks.Scope, config chart.Config, own tf.Object) tf.Object {
	var chartValues tf.Object
	if compat.Converts(scope.Release) {
		controller := values.Merge(own, config.Values)
		chartValues = values.Set(chartValues, "webhook.serviceNamespace", tf.Text(scope.Namespace))
		chartValues = values.Set(chartValues, "webhook.serviceName", serviceName(controller))
		for _, key := range []string{"webhook.enabled", "webhook.port"} {
			chartValues = values.Set(chartValues, key, helm.At(controller, key))
		}
	}
	if config.CRDs == chart.TakeOver && scope.Release.In(releases.CRDAnnotations) {
		// Apply did not make them, so destroy is to leave them, with any pools that are not ours.
		chartValues = chartValues.With("additionalAnnotations", tf.Object{}.With("helm.sh/resource-policy", tf.Text("keep")))
	}
	return chartValues
}

// serviceName follows Helm's custom for a release that is called karpenter.
func serviceName(chartValues tf.Object) tf.String {
	const release = "karpenter"
	if full, _ := values.Get(chartValues, "fullnameOverride").(tf.String); full.String() != "" {
		return full
	}
	if name := cmp.Or(values.Text(values.Get(chartValues, "nameOverride")), release); !strings.Contains(release, name) {
		return tf.Text(release + "-" + name)
	}
	return tf.Text(release)
}
