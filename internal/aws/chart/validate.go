package chart

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// checkOverrides reports the user's chart values that would make the controller stop matching its IAM role or its
// Fargate profile, or that turn off a feature gate which a pool or a class needs.
func checkOverrides(user tf.Object, scope *eks.Scope, wiring Wiring) error {
	var problems check.Problems
	refuse := func(generated tf.Value, why string, path ...string) {
		problems.Nest("", helm.RefuseOverride(user, generated, why, path...))
	}
	problems.Nest("", helm.CheckServiceAccount(user, scope.ServiceAccount))
	if env := environment(scope, wiring); env != nil {
		problems.Nest("", env.Check(user))
	}
	refuse(wiring.RoleARN, "would take the controller away from the role that has its permissions; "+
		"change controller.role or controller.identity instead",
		"serviceAccount", "annotations", roleAnnotation)
	for _, key := range allNamesOf(clusterKey) {
		if chartReads(scope.Release, key) {
			const why = "the controller's permissions are for the cluster %s; change the top-level key cluster instead"
			refuse(scope.ClusterName, fmt.Sprintf(why, scope.ClusterName), values.SplitPath(key)...)
		}
	}
	if helm.ValueAt(user, "namespaceOverride") != nil {
		const why = "the controller's role is for the namespace %s; change karpenter.namespace instead"
		refuse(tf.Text(scope.Namespace), fmt.Sprintf(why, scope.Namespace), "namespaceOverride")
	}
	problems.Nest("settings.featureGates",
		gatedFields.CheckDisabled(helm.ValueAt(user, "settings.featureGates"), wiring.Objects))
	if !wiring.FargateProfile.IsZero() {
		const why = "the Fargate profile selects pods by the name karpenter, " +
			"so the controller's pods would never start; remove this value"
		if name := values.Text(helm.ValueAt(user, "nameOverride")); name != "" && name != "karpenter" {
			problems.Addf("nameOverride", why)
		}
		if values.Get(user, "podLabels", "app.kubernetes.io/name") != nil {
			refuse(tf.Text("karpenter"), why, "podLabels", "app.kubernetes.io/name")
		}
	}
	return problems.Err()
}

// validate reports the errors in a config that do not depend on its [Wiring].
func validate(scope *eks.Scope, config chart.Config) error {
	var problems check.Problems
	v := scope.Release
	problems.Nest("", helm.Validate(config))
	if config.CRDs == chart.TakeOver {
		problems.Nest("crds", check.Needs(v, releases.CRDChart, "take-over"))
	}
	if !config.Chart.CRDPath.IsZero() {
		problems.Nest("chart.crdPath", check.Needs(v, releases.CRDChart, "a chart for the CRDs"))
	}
	_, err := featureGates(config, v, nil)
	problems.Nest("featureGates", err)
	return problems.Err()
}

// warnings returns the warnings about the section install. generated is genhcl's values for the controller's chart.
func warnings(scope *eks.Scope, config chart.Config, generated tf.Object) check.Problems {
	var warnings check.Problems
	isolated := scope.Config.Cluster.Isolated
	warnings.Nest("values", ignoredKeyWarnings(config.Values, scope.Release))
	warnings.Nest("values", overrideWarnings(config.Values, generated, scope.Release))
	warnings.Nest("", helm.Chart{}.CheckReplicas(config))
	if scope.Release.In(releases.CRDChart) {
		warnings.Nest("", helm.CheckSource(config, repository))
	}
	if isolated && config.Image.Repository.IsZero() && helm.ValueAt(config.Values, "controller.image") == nil {
		warnings.Warnf(warning.PublicImage, "image", "the cluster is isolated, and the image still comes from %s; "+
			"set install.image.repository to a mirror", imageRepository)
	}
	if isolated && hasHook(scope.Release) && helm.ValueAt(config.Values, hookKey) == nil {
		warnings.Warnf(warning.PublicImage, "values",
			"the cluster is isolated, and the chart of this release runs a hook from a "+
				"public image; set %s.image to a mirror, or use a later patch release", hookKey)
	}
	if config.Kubeconfig.IsZero() && !scope.Config.Provider.AssumeRole.ExternalID.IsZero() {
		warnings.Warnf(warning.ExternalID, "",
			"aws eks get-token cannot pass the role's external ID, so Helm will probably be denied access; "+
				"assume the role in a profile, or set install.kubeconfig")
	}
	endpoint, _ := scope.Config.Cluster.Endpoint.Literal()
	if key := keyInRelease(scope.Release, endpointKey); isLocal(endpoint) && helm.ValueAt(config.Values, key) == nil {
		warnings.Warnf(warning.LoopbackEndpoint, "", "nodes are told to join at cluster.endpoint, "+
			"which is a loopback address that they cannot reach; "+
			`for a tunnel, set %s to "" in install.values`, key)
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
	queue := helm.ValueAt(generated, keyInRelease(v, queueKey))
	for _, key := range allNamesOf(queueKey) {
		if chartReads(v, key) && helm.Overrides(user, queue, values.SplitPath(key)...) {
			warnings.Warnf(warning.OtherQueue, key,
				"is not the queue that the controller may read, so Karpenter may miss interruptions; "+
					"change the top-level key queue instead")
		}
	}
	if helm.ValueAt(user, "serviceAccount.create") == tf.Bool(false) {
		warnings.Warnf(warning.OwnServiceAccount, "serviceAccount.create",
			"is false, so you must create the service account yourself, "+
				"and with IRSA give it the annotation %s", roleAnnotation)
	}
	return warnings.Err()
}
