package chart

import (
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// contradictions reports values that would part the controller from what IAM and Fargate were told.
func contradictions(given tf.Object, scope *eks.Scope, wiring Wiring) error {
	var problems check.Problems
	refuse := func(ours tf.Value, why string, path ...string) {
		problems.Nest("", helm.Keep(given, ours, why, path...))
	}
	problems.Nest("", helm.KeepAccount(given, scope.ServiceAccount))
	if env := environment(scope, wiring); env != nil {
		problems.Nest("", env.Check(given))
	}
	refuse(wiring.RoleARN, "is not how the controller gets the role that holds its permissions; change controller.role or controller.identity instead",
		"serviceAccount", "annotations", roleAnnotation)
	for _, key := range sameAs("settings.clusterName") {
		if reads(scope.Release, key) {
			refuse(scope.ClusterName, fmt.Sprintf("the controller's permissions are for the cluster %s; change cluster instead", scope.ClusterName), values.Keys(key)...)
		}
	}
	if helm.At(given, "namespaceOverride") != nil {
		refuse(tf.Text(scope.Namespace), fmt.Sprintf("the controller's role is for the namespace %s; change karpenter.namespace instead", scope.Namespace), "namespaceOverride")
	}
	problems.Nest("settings.featureGates", gated.Closed(helm.At(given, "settings.featureGates"), wiring.Objects))
	if wiring.Fargate {
		const why = "the Fargate profile selects pods by the name karpenter, so these would never start; remove this"
		if name := values.Text(helm.At(given, "nameOverride")); name != "" && name != "karpenter" {
			problems.Addf("nameOverride", why)
		}
		if values.Get(given, "podLabels", "app.kubernetes.io/name") != nil {
			refuse(tf.Text("karpenter"), why, "podLabels", "app.kubernetes.io/name")
		}
	}
	return problems.Err()
}

// doubtful warns of values that work only with something that the user has made elsewhere.
func doubtful(given, own tf.Object, v release.Version) error {
	var warnings check.Problems
	queue := helm.At(own, settingKeys(v).queue)
	for _, key := range sameAs("settings.interruptionQueue") {
		if reads(v, key) && helm.Changes(given, queue, values.Keys(key)...) {
			warnings.Addf(key, "is not the queue that the controller may read, so interruptions may go unseen; change queue instead")
		}
	}
	if create, isSwitch := helm.At(given, "serviceAccount.create").(tf.Bool); isSwitch && !bool(create) {
		warnings.Addf("serviceAccount.create", "you must then make the service account yourself, and with IRSA give it the annotation %s", roleAnnotation)
	}
	return warnings.Err()
}
