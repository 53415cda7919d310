package chart

import (
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	roleAnnotation  = "eks.amazonaws.com/role-arn"
	imageRepository = "public.ecr.aws/karpenter/controller"
)

const validatingKubernetes = "1.25"

// Values returns all that the controller's chart is given, the config's own values
// included, for a tool other than Terraform. Only an isolated cluster's endpoint is
// looked up: any other Karpenter finds by itself.
func Values(scope *eks.Scope, config chart.Config, wiring Wiring) (tf.Object, error) {
	if err := scope.Err(); err != nil {
		return nil, err
	}
	own, given, err := checkedValues(scope, config, wiring, false)
	if err != nil {
		return nil, err
	}
	return values.Merge(own, given), nil
}

// checkedValues returns genhcl's values and the config's, with every mistake in the config.
func checkedValues(scope *eks.Scope, config chart.Config, wiring Wiring, mayLookUp bool) (own, given tf.Object, err error) {
	var problems check.Problems
	problems.Nest("", validate(scope, config))
	own, err = ownValues(scope, config, wiring, mayLookUp)
	problems.Nest("", err)
	problems.Nest("values", contradictions(config.Values, scope, wiring))
	own, given = environment(scope, wiring).Into(own, config.Values)
	return own, given, problems.Err()
}

// ownValues returns those that the config's are laid over.
func ownValues(scope *eks.Scope, config chart.Config, wiring Wiring, mayLookUp bool) (tf.Object, error) {
	var chartValues tf.Object
	set := func(key string, value tf.Value) { chartValues = values.Set(chartValues, key, value) }
	v, cluster, keys := scope.Release, scope.Config.Cluster, settingKeys(scope.Release)

	set(keys.clusterName, scope.ClusterName)
	if endpoint, _, lookedUp := awsscope.Endpoint(scope); !lookedUp || mayLookUp || cluster.Isolated {
		set(keys.endpoint, endpoint)
	}
	set(keys.queue, wiring.QueueName)
	if cluster.Isolated {
		set(keys.isolated, tf.Bool(true))
	}
	if reads(v, profileKey) {
		set(profileKey, wiring.InstanceProfile)
	}
	gates, err := featureGates(config.FeatureGates, v, wiring.Objects)
	if len(gates) > 0 {
		set("settings.featureGates", gates)
	}

	set("serviceAccount.name", tf.Text(scope.ServiceAccount))
	if !wiring.RoleARN.IsZero() {
		set("serviceAccount.annotations", tf.Object{}.With(roleAnnotation, wiring.RoleARN))
	}
	set("replicas", helm.Replicas(config))
	level := helm.LogLevel(config)
	if set("logLevel", level); v.In(releases.NeedsLogConfig) {
		set("logConfig.logLevel.global", level)
		set("logConfig.logLevel.controller", level)
	}
	if v.In(releases.OptionalWebhook) && scope.Kubernetes.Before(validatingKubernetes) {
		set("webhook.enabled", tf.Bool(true))
	}

	set("controller.resources", helm.Resources(config, v.In(releases.ChartHasResources)))
	set("controller.image", image(config.Image, v))
	if wiring.Fargate {
		// CoreDNS may be waiting for the nodes that the controller is to launch.
		set("dnsPolicy", tf.Text("Default"))
	}
	return chartValues, check.Under("featureGates", err)
}

func environment(scope *eks.Scope, wiring Wiring) helm.Env {
	if wiring.Fargate || scope.Config.Cluster.Isolated { // the first has no instance metadata to ask
		return helm.Env{{Name: "AWS_REGION", Value: scope.Region}}
	}
	return nil
}

// image is nil if the chart's own will do.
func image(given chart.Image, v release.Version) tf.Value {
	if parts := helm.Image(given); parts == nil || v.In(releases.ImageInParts) {
		return parts
	}
	whole := tf.Format("%s:%s", given.Repository.Or(tf.Text(imageRepository)), given.Tag.Or(tf.Text(chartVersion(v))))
	if given.Digest.IsZero() {
		return whole
	}
	return tf.Format("%s@%s", whole, given.Digest)
}
