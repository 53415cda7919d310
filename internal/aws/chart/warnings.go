package chart

import (
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// warnings returns the warnings about the section install. generated is genhcl's values for the controller's chart.
func warnings(scope *eks.Scope, config chart.Config, generated tf.Object) check.Problems {
	var warnings check.Problems
	isolated := scope.Config.Cluster.Isolated
	warnings.Nest("values", ignoredKeyWarnings(config.Values, scope.Release))
	warnings.Nest("values", overrideWarnings(config.Values, generated, scope.Release))
	if scope.Release.In(releases.CRDChart) {
		warnings.Nest("", helm.CheckSource(config, repository))
	}
	if isolated && config.Image.Repository.IsZero() && helm.ValueAt(config.Values, "controller.image") == nil {
		warnings.Addf("image", "the cluster is isolated, and the image still comes from %s; "+
			"set install.image.repository to a mirror", imageRepository)
	}
	if isolated && hasHook(scope.Release) && helm.ValueAt(config.Values, hookKey) == nil {
		warnings.Addf("values", "the cluster is isolated, and this patch's chart runs a hook from a public image; "+
			"set %s.image, or use a later patch", hookKey)
	}
	if config.Kubeconfig.IsZero() && !scope.Config.Provider.AssumeRole.ExternalID.IsZero() {
		warnings.Addf("",
			"aws eks get-token cannot pass the role's external ID, so Helm will probably be denied access; "+
				"assume the role in a profile, or set install.kubeconfig")
	}
	endpoint, _ := scope.Config.Cluster.Endpoint.Literal()
	if isLocal(endpoint) && helm.ValueAt(config.Values, settingKeys(scope.Release).endpoint) == nil {
		warnings.Addf("", "nodes are told to join at cluster.endpoint, which is on this machine; "+
			`for a tunnel, set %s to "" in install.values`, settingKeys(scope.Release).endpoint)
	}
	return warnings
}

func isLocal(endpoint string) bool {
	host := strings.TrimPrefix(endpoint, "https://")
	return strings.HasPrefix(host, "127.") || strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "[::1]")
}

// overrideWarnings warns about the user's chart values that work only if the user has created a queue or a service
// account separately.
func overrideWarnings(user, generated tf.Object, v release.Version) error {
	var warnings check.Problems
	queue := helm.ValueAt(generated, settingKeys(v).queue)
	for _, key := range allNamesOf("settings.interruptionQueue") {
		if chartReads(v, key) && helm.Overrides(user, queue, values.SplitPath(key)...) {
			warnings.Addf(key,
				"is not the queue that the controller may read, so interruptions may go unseen; change queue instead")
		}
	}
	if helm.ValueAt(user, "serviceAccount.create") == tf.Bool(false) {
		warnings.Addf("serviceAccount.create", "is false, so you must create the service account yourself, "+
			"and with IRSA give it the annotation %s", roleAnnotation)
	}
	return warnings.Err()
}
