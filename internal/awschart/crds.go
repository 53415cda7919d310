package awschart

import (
	"cmp"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/compat"
	"github.com/genhcl/genhcl/internal/helm"
	"github.com/genhcl/genhcl/internal/tree"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

var crdAnnotations = release.Span{Since: "1.2"}

// crdValues points the CRDs at the controller's webhook, wherever its own values put it.
func crdValues(scope *eks.Scope, config chart.Config, own tf.Object) tf.Object {
	var values tf.Object
	if compat.Converts(scope.Release) {
		controller := tree.Merge(own, config.Values)
		values = tree.Set(values, "webhook.serviceNamespace", tf.Text(scope.Namespace))
		values = tree.Set(values, "webhook.serviceName", serviceName(controller))
		for _, key := range []string{"webhook.enabled", "webhook.port"} {
			values = tree.Set(values, key, helm.At(controller, key))
		}
	}
	if config.CRDs == chart.TakeOver && crdAnnotations.Contains(scope.Release) {
		// Apply did not make them, so destroy is to leave them, with any pools that are not ours.
		values = values.With("additionalAnnotations", tf.Object{}.With("helm.sh/resource-policy", tf.Text("keep")))
	}
	return values
}

// serviceName follows Helm's custom for a release that is called karpenter.
func serviceName(values tf.Object) tf.String {
	const release = "karpenter"
	if full, _ := tree.Get(values, "fullnameOverride").(tf.String); full.String() != "" {
		return full
	}
	if name := cmp.Or(tree.Text(tree.Get(values, "nameOverride")), release); !strings.Contains(release, name) {
		return tf.Text(release + "-" + name)
	}
	return tf.Text(release)
}
