package awschart

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/tree"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

func overridden(values tf.Object, key string) tf.Value { return tree.Get(values, tree.Keys(key)...) }

// changes reports whether the user's values surely give a path another value than ours, or take it away.
func changes(given tf.Object, ours tf.Value, path ...string) bool {
	want, _ := ours.(tf.String)
	for depth := range path {
		switch theirs := tree.Get(given, path[:depth+1]...).(type) {
		case nil:
			return false
		case tf.Object:
		case tf.String:
			unknown := theirs.IsExpression() || (want.IsExpression() && theirs.String() != "")
			return !unknown && theirs.String() != want.String()
		default:
			return true
		}
	}
	return true
}

// contradictions reports values that would part the controller from what IAM and Fargate were told.
func contradictions(given tf.Object, scope *eks.Scope, wiring Wiring) error {
	var problems check.Problems
	refuse := func(ours tf.Value, why string, path ...string) {
		if changes(given, ours, path...) {
			problems.At(path, errors.New(why))
		}
	}
	refuse(tf.Text(scope.ServiceAccount), fmt.Sprintf("the controller's role is for the service account %s; change karpenter.serviceAccount instead", scope.ServiceAccount),
		"serviceAccount", "name")
	refuse(wiring.RoleARN, "is not how the controller gets the role that holds its permissions; change controller.role or controller.identity instead",
		"serviceAccount", "annotations", roleAnnotation)
	for _, key := range sameAs("settings.clusterName") {
		if reads(scope.Release, key) {
			refuse(scope.ClusterName, fmt.Sprintf("the controller's permissions are for the cluster %s; change cluster instead", scope.ClusterName), tree.Keys(key)...)
		}
	}
	if overridden(given, "namespaceOverride") != nil {
		refuse(tf.Text(scope.Namespace), fmt.Sprintf("the controller's role is for the namespace %s; change karpenter.namespace instead", scope.Namespace), "namespaceOverride")
	}
	problems.Nest("settings.featureGates", closedGates(overridden(given, "settings.featureGates"), wiring.Objects))
	if wiring.Fargate {
		const why = "the Fargate profile selects pods by the name karpenter, so these would never start; remove this"
		if name := tree.Text(overridden(given, "nameOverride")); name != "" && name != "karpenter" {
			problems.Addf("nameOverride", why)
		}
		if tree.Get(given, "podLabels", "app.kubernetes.io/name") != nil {
			refuse(tf.Text("karpenter"), why, "podLabels", "app.kubernetes.io/name")
		}
	}
	return problems.Err()
}

// doubtful warns of values that work only with something that the user has made elsewhere.
func doubtful(given, own tf.Object, v release.Version) error {
	var warnings check.Problems
	queue := overridden(own, settingKeys(v).queue)
	for _, key := range sameAs("settings.interruptionQueue") {
		if reads(v, key) && changes(given, queue, tree.Keys(key)...) {
			warnings.Addf(key, "is not the queue that the controller may read, so interruptions may go unseen; change queue instead")
		}
	}
	if create, isSwitch := overridden(given, "serviceAccount.create").(tf.Bool); isSwitch && !bool(create) {
		warnings.Addf("serviceAccount.create", "you must then make the service account yourself, and with IRSA give it the annotation %s", roleAnnotation)
	}
	if env, _ := overridden(given, "controller.env").(tf.String); env.IsExpression() && overridden(own, "controller.env") != nil {
		warnings.Addf("controller.env", "replaces genhcl's list, so it must hold %s", regionVariable)
	}
	return warnings.Err()
}
