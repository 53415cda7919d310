package chart

import (
	"cmp"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/compat"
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

// firstKubernetesWithCEL is the first Kubernetes version whose API server runs a CRD's validation rules. On older
// versions, Karpenter's webhook must validate instead.
const firstKubernetesWithCEL = "1.25"

// Values returns all the values of the controller's chart, including the user's, for installing with a tool other than
// Terraform. If the endpoint comes from a data source, the values leave it out, because Karpenter can find the endpoint
// itself. The exception is an isolated cluster, where Karpenter cannot.
func Values(scope *eks.Scope, config chart.Config, wiring Wiring) (tf.Object, error) {
	if err := scope.Err(); err != nil {
		return nil, err
	}
	if wiring.PodIdentityRole.IsExpression() { // the chart does not need it, so it is no reason to fail
		wiring.PodIdentityRole = tf.String{}
	}
	generated, user, _, err := checkedValues(scope, withoutDefaults(scope, config), wiring, false)
	if err != nil {
		return nil, err
	}
	return values.Merge(generated, user), nil
}

// checkedValues returns the generated values and the user's values for the controller's chart, the warnings about
// the user's values, and every error in the section install. mayLookUp allows the values to use an endpoint from the
// cluster's data source.
func checkedValues(
	scope *eks.Scope, config chart.Config, wiring Wiring, mayLookUp bool,
) (generated, user tf.Object, warnings check.Problems, err error) {
	var problems check.Problems
	problems.Nest("", validate(scope, config))
	generated, err = generatedValues(scope, config, wiring, mayLookUp)
	problems.Nest("", err)
	problems.Nest("values", checkOverrides(config.Values, scope, wiring))
	invalid, warnings := review(scope, config.Values, generated, wiring)
	problems.Nest("values", invalid.Err())
	generated, user = environment(scope, wiring).AddTo(generated, config.Values)
	return generated, user, warnings, problems.Err()
}

// generatedValues returns the values that genhcl sets for the controller's chart. The user's values override them.
func generatedValues(scope *eks.Scope, config chart.Config, wiring Wiring, mayLookUp bool) (tf.Object, error) {
	var chartValues tf.Object
	set := func(key string, value tf.Value) { chartValues = values.Set(chartValues, key, value) }
	v, cluster := scope.Release, scope.Config.Cluster

	set(keyInRelease(v, clusterKey), scope.ClusterName)
	if endpoint, _, lookedUp := awsscope.Endpoint(scope); !lookedUp || mayLookUp || cluster.Isolated {
		set(keyInRelease(v, endpointKey), endpoint)
	}
	set(keyInRelease(v, queueKey), wiring.QueueName)
	if cluster.Isolated {
		set(keyInRelease(v, "settings.isolatedVPC"), tf.Bool(true))
	}
	if chartReads(v, profileKey) {
		set(profileKey, wiring.InstanceProfile)
	}
	gates, err := featureGates(config, v, wiring.Objects)
	if len(gates) > 0 {
		set("settings.featureGates", gates)
	}

	set("serviceAccount.name", tf.Text(scope.ServiceAccount))
	if !wiring.RoleARN.IsZero() {
		set("serviceAccount.annotations", tf.Object{}.With(roleAnnotation, wiring.RoleARN))
	}
	set("podAnnotations", helm.RestartOn("identity", wiring.RoleARN.Or(wiring.PodIdentityRole)))
	set("replicas", helm.Replicas(config, helm.DefaultReplicas))
	set("strategy", helm.Strategy(config))
	level := helm.LogLevel(config)
	set("logLevel", level)
	if v.In(releases.NeedsLogConfig) {
		set("logConfig.logLevel.global", level)
		set("logConfig.logLevel.controller", level)
	}
	if v.In(releases.OptionalWebhook) && scope.Kubernetes.Before(firstKubernetesWithCEL) {
		set("webhook.enabled", tf.Bool(true))
	}

	set("controller.resources", helm.Resources(config, v.In(releases.ChartHasResources)))
	set("controller.image", image(config.Image, v))
	if !wiring.FargateProfile.IsZero() {
		// Use the VPC's DNS, because CoreDNS may be waiting for nodes that the controller has yet to launch.
		set("dnsPolicy", tf.Text("Default"))
	}
	return chartValues, check.Under("featureGates", err)
}

// environment sets AWS_REGION for a controller on Fargate, which has no instance metadata to read the region from, and
// for a controller in an isolated cluster.
func environment(scope *eks.Scope, wiring Wiring) helm.Env {
	if !wiring.FargateProfile.IsZero() || scope.Config.Cluster.Isolated {
		return helm.Env{{Name: "AWS_REGION", Value: scope.Region}}
	}
	return nil
}

// image returns the value of controller.image in the form that release v takes, or nil if the config sets no image.
func image(config chart.Image, v release.Version) tf.Value {
	if parts := helm.Image(config); parts == nil || v.In(releases.ImageInParts) {
		return parts
	}
	tag := config.Tag.Or(tf.Text(chartVersion(v)))
	reference := tf.Format("%s:%s", config.Repository.Or(tf.Text(imageRepository)), tag)
	if config.Digest.IsZero() {
		return reference
	}
	return tf.Format("%s@%s", reference, config.Digest)
}

// crdValues returns the values for the CRD chart. In releases with a conversion webhook, the CRDs must name the
// controller's webhook service, so the webhook's settings are copied from the controller's values.
func crdValues(scope *eks.Scope, config chart.Config, generated tf.Object) tf.Object {
	var chartValues tf.Object
	if compat.Converts(scope.Release) {
		controller := values.Merge(generated, config.Values)
		chartValues = values.Set(nil, "webhook.serviceNamespace", tf.Text(scope.Namespace))
		chartValues = values.Set(chartValues, "webhook.serviceName", serviceName(controller))
		for _, key := range []string{"webhook.enabled", "webhook.port"} {
			chartValues = values.Set(chartValues, key, helm.ValueAt(controller, key))
		}
	}
	if config.CRDs == chart.TakeOver && scope.Release.In(releases.CRDAnnotations) {
		// Terraform did not create these CRDs, so a destroy must leave them. Deleting the CRDs would also delete any
		// pools that genhcl does not manage.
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
