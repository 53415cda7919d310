package alibaba

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/assembly"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// chartKeys lists the keys that the chart reads, at its top level and in [chartSections]. Helm silently ignores any
// other key.
const chartKeys = `
	fullnameOverride imagePullSecrets metrics nameOverride rbac replicaCount service serviceAccount webhook
	controller.affinity controller.env controller.image controller.nodeSelector controller.resources
	controller.tolerations settings.clusterEndpoint settings.clusterID settings.region`

var chartSections = []string{"controller", "settings"}

var controllerChart = helm.Chart{
	Defaults: `
		serviceAccount.name=karpenter serviceAccount.name= settings.clusterID= settings.clusterEndpoint=
		settings.region= replicaCount=1 controller.image.tag=v0.2.3 controller.image.tag=v0.2.4
		controller.resources.requests.cpu=1 controller.resources.requests.memory=1Gi
		controller.resources.limits.cpu=2 controller.resources.limits.memory=2Gi`,
	Required: []string{"serviceAccount.name", "settings.clusterID", "settings.clusterEndpoint", "settings.region"},
	Image:    "registry-cn-hangzhou.ack.aliyuncs.com/acs/karpenter-provider-alibabacloud",
	Minimal:  true,
}

const tokenFile = "/var/run/secrets/ack.alibabacloud.com/rrsa-tokens/token"

// environment returns the controller's environment variables, which replace the chart's whole default list. The chart
// has no keys for the log level or the feature gates, so those are set here too.
func (s scope) environment(config chart.Config, gates tf.Object) helm.Env {
	const byRole, byKey = "controller.role", "the Secret that controller.accessKey names"
	var role, provider, token, featureGates tf.String
	var key AccessKey
	if s.Controller.AccessKey != nil {
		key = s.Controller.AccessKey.withDefaults()
	} else {
		role, provider = s.roleARN(), s.Cluster.OIDCProviderARN
		token = tf.Text(tokenFile)
	}
	for i, gate := range gates {
		name := gate.Key.String()
		value, isExpression := gate.Value.(tf.String)
		if !isExpression {
			value = tf.Text(fmt.Sprint(gate.Value))
		}
		if i > 0 {
			featureGates = tf.Concat(featureGates, tf.Text(","))
		}
		featureGates = tf.Concat(featureGates, tf.Text(strings.ToUpper(name[:1])+name[1:]+"="), value)
	}
	empty := tf.Text("")
	return helm.Env{
		// The chart mounts the RRSA token only if this variable is set.
		{Name: "ALIBABA_CLOUD_ROLE_ARN", Value: role, From: byRole, ChartDefault: empty},
		{
			Name: "ALIBABA_CLOUD_OIDC_PROVIDER_ARN", Value: provider, From: "cluster.oidcProviderArn",
			ChartDefault: empty,
		},
		{Name: "ALIBABA_CLOUD_OIDC_TOKEN_FILE", Value: token, From: byRole, ChartDefault: tf.Text(tokenFile)},
		{
			Name: "ALIBABA_CLOUD_ACCESS_KEY_ID", Secret: key.SecretName, SecretKey: key.IDKeyName, From: byKey,
			ChartDefault: empty,
		},
		{
			Name: "ALIBABA_CLOUD_ACCESS_KEY_SECRET", Secret: key.SecretName, SecretKey: key.SecretKeyName, From: byKey,
			ChartDefault: empty,
		},
		{Name: "ALIBABA_CLOUD_REGION", From: "cluster.region", ChartDefault: empty},
		{Name: "LOG_LEVEL", Value: helm.LogLevel(config)},
		{Name: "FEATURE_GATES", Value: featureGates, From: "install.featureGates"},
	}
}

// image returns the value of controller.image, or nil if the config sets no image. The chart has no key for a digest,
// so a digest is appended to the tag.
func (s scope) image(config chart.Image) tf.Value {
	if !config.Digest.IsZero() {
		config.Tag = tf.Format("%s@%s", config.Tag.Or(tf.Text("v"+s.Release.String())), config.Digest)
	}
	if parts, isSet := helm.Image(config).(tf.Object); isSet {
		return values.Without(parts, "digest")
	}
	return nil
}

// controllerAffinity returns a node affinity that keeps the controller off Karpenter's own nodes, so that Karpenter
// cannot delete the node that it runs on.
func controllerAffinity() tf.Value {
	absent := tf.Object{}.With("key", tf.Text("karpenter.sh/nodepool")).With("operator", tf.Text("DoesNotExist"))
	return values.Set(nil, "nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
		tf.Tuple{tf.Object{}.With("matchExpressions", tf.Tuple{absent})})
}

// values implements [assembly.ValuesFunc]. Its error has every problem that affects the chart's values.
func (s scope) values(config chart.Config, objects []nodes.Object) (generated, user tf.Object, err error) {
	var problems check.Problems
	problems.Refuse(map[string]bool{"cluster.endpoint": s.Cluster.Endpoint.IsZero()},
		"is required by the controller's chart")
	problems.Refuse(map[string]bool{
		"install.crds":          config.CRDs == chart.TakeOver,
		"install.chart.crdPath": !config.Chart.CRDPath.IsZero(),
	}, "needs a chart for the CRDs, and Karpenter for Alibaba Cloud has none: "+
		"the controller's chart installs any CRDs that are missing; remove this key")
	gates, err := helm.FeatureGates(config, objects,
		"nodeOverlay", "capacityBuffer", "podDeletionCostManagement")
	problems.Nest("install.featureGates", err)

	env := s.environment(config, gates)
	generated, err = s.BaseValues(config.Values, env, []assembly.Setting{
		{Key: "clusterID", Value: s.Cluster.ID, From: "cluster.id"},
		{Key: "clusterEndpoint", Value: s.Cluster.Endpoint, From: "cluster.endpoint"},
		{Key: "region", Value: s.Cluster.Region, From: "cluster.region"},
	})
	problems.Nest("install.values", err)

	set := func(key string, value tf.Value) { generated = values.Set(generated, key, value) }
	if config.Replicas != nil || fields.Has(config.Expressions, "replicas") {
		set("replicaCount", helm.Replicas(config, 1))
	}
	if helm.SetsResources(config) {
		set("controller.resources", helm.Resources(config, true))
	}
	set("controller.image", s.image(config.Image))
	set("controller.affinity", controllerAffinity())

	if helm.ValueAt(config.Values, "alibabacloud") != nil {
		problems.Addf("install.values.alibabacloud", "is for CloudPilot AI's chart, "+
			"and would put an access key in the state; use cluster.region and controller.accessKey")
	}
	generated, user = env.AddTo(generated, config.Values)
	return generated, user, problems.Err()
}
