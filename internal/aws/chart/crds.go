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

// crdValues returns the values for the CRD chart. In releases with a conversion webhook, the CRDs must name the
// controller's webhook service, so these values follow the controller's.
func crdValues(scope *eks.Scope, config chart.Config, generated tf.Object) tf.Object {
	var chartValues tf.Object
	if compat.Converts(scope.Release) {
		controller := values.Merge(generated, config.Values)
		chartValues = values.Set(chartValues, "webhook.serviceNamespace", tf.Text(scope.Namespace))
		chartValues = values.Set(chartValues, "webhook.serviceName", serviceName(controller))
		for _, key := range []string{"webhook.enabled", "webhook.port"} {
			chartValues = values.Set(chartValues, key, helm.ValueAt(controller, key))
		}
	}
	if config.CRDs == chart.TakeOver && scope.Release.In(releases.CRDAnnotations) {
		// Terraform did not create these CRDs, so a destroy must leave them, and with them any pools that genhcl does
		// not manage.
		chartValues = chartValues.With("additionalAnnotations",
			tf.Object{}.With("helm.sh/resource-policy", tf.Text("keep")))
	}
	return chartValues
}

// serviceName returns the name of the controller's Service, by Helm's usual "fullname" rule for a release called
// karpenter.
func serviceName(chartValues tf.Object) tf.String {
	const release = "karpenter"
	if full, _ := values.Get(chartValues, "fullnameOverride").(tf.String); full.String() != "" {
		return full
	}
	name := cmp.Or(values.Text(values.Get(chartValues, "nameOverride")), release)
	if !strings.Contains(release, name) {
		return tf.Text(release + "-" + name)
	}
	return tf.Text(release)
}
