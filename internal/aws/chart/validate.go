package chart

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// checkOverrides reports the user's chart values that would make the controller stop matching its IAM role or its
// Fargate profile, or that turn off something genhcl's own values need.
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
	for _, key := range allNamesOf("settings.clusterName") {
		if chartReads(scope.Release, key) {
			const why = "the controller's permissions are for the cluster %s; change cluster instead"
			refuse(scope.ClusterName, fmt.Sprintf(why, scope.ClusterName), values.SplitPath(key)...)
		}
	}
	if helm.ValueAt(user, "namespaceOverride") != nil {
		const why = "the controller's role is for the namespace %s; change karpenter.namespace instead"
		refuse(tf.Text(scope.Namespace), fmt.Sprintf(why, scope.Namespace), "namespaceOverride")
	}
	problems.Nest("settings.featureGates",
		gatedFields.CheckDisabled(helm.ValueAt(user, "settings.featureGates"), wiring.Objects))
	if wiring.Fargate {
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
	_, err := featureGates(config.FeatureGates, v, nil)
	problems.Nest("featureGates", err)
	return problems.Err()
}
