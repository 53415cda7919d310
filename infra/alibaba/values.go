package alibaba

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// chartKeys holds what the chart reads at its top level and in its sections. Helm ignores any other key in silence.
const chartKeys = `fullnameOverride imagePullSecrets metrics nameOverride rbac replicaCount service serviceAccount webhook
	controller.affinity controller.env controller.image controller.nodeSelector controller.resources controller.tolerations
	settings.clusterEndpoint settings.clusterID settings.region`

var chartSections = []string{"controller", "settings"}

// environment replaces the chart's whole list. That has no value for the log level or the gates, which Karpenter's core reads here.
func (s scope) environment(config chart.Config, gates tf.Object) helm.Env {
	const byRole, byKey = "controller.role", "the Secret that controller.accessKey names"
	var role, provider, token tf.String
	var key AccessKey
	if given := s.Controller.AccessKey; given != nil {
		key = given.filled()
	} else {
		role, provider, token = s.roleARN(), s.Cluster.OIDCProviderARN, tf.Text("/var/run/secrets/ack.alibabacloud.com/rrsa-tokens/token")
	}
	env := helm.Env{
		{Name: "ALIBABA_CLOUD_ROLE_ARN", Value: role, From: byRole}, // by which the chart decides to mount the token
		{Name: "ALIBABA_CLOUD_OIDC_PROVIDER_ARN", Value: provider, From: "cluster.oidcProviderArn"},
		{Name: "ALIBABA_CLOUD_OIDC_TOKEN_FILE", Value: token, From: byRole},
		{Name: "ALIBABA_CLOUD_ACCESS_KEY_ID", Secret: key.SecretName, SecretKey: key.IDKeyName, From: byKey},
		{Name: "ALIBABA_CLOUD_ACCESS_KEY_SECRET", Secret: key.SecretName, SecretKey: key.SecretKeyName, From: byKey},
		{Name: "ALIBABA_CLOUD_REGION", From: "cluster.region"},
		{Name: "LOG_LEVEL", Value: helm.LogLevel(config)},
	}
	var settings []string
	for _, gate := range gates {
		name := gate.Key.String()
		settings = append(settings, fmt.Sprintf("%s%s=%v", strings.ToUpper(name[:1]), name[1:], gate.Value))
	}
	list := helm.Variable{Name: "FEATURE_GATES", From: "install.featureGates"}
	if settings != nil {
		list.Value = tf.Text(strings.Join(settings, ","))
	}
	return append(env, list)
}

// image writes a digest into the tag, since the chart has no key for one.
func (s scope) image(given chart.Image) tf.Value {
	if !given.Digest.IsZero() {
		given.Tag = tf.Format("%s@%s", given.Tag.Or(tf.Text("v"+s.Release.String())), given.Digest)
	}
	parts, _ := helm.Image(given).(tf.Object)
	if parts == nil {
		return nil
	}
	return values.Without(parts, "digest")
}

// offOwnNodes keeps the controller from a node that it might take away.
func offOwnNodes() tf.Value {
	absent := tf.Object{}.With("key", tf.Text("karpenter.sh/nodepool")).With("operator", tf.Text("DoesNotExist"))
	return values.Set(nil, "nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms", tf.Tuple{tf.Object{}.With("matchExpressions", tf.Tuple{absent})})
}

// values returns genhcl's values and the config's, with every mistake that bears on them.
func (s scope) values(config chart.Config, objects []nodes.Object) (own, given tf.Object, err error) {
	var problems check.Problems
	problems.Refuse(map[string]bool{"cluster.endpoint": s.Cluster.Endpoint.IsZero()}, "is required by the controller's chart")
	problems.Refuse(map[string]bool{"install.crds": config.CRDs == chart.TakeOver, "install.chart.crdPath": !config.Chart.CRDPath.IsZero()},
		"needs a chart for the CRDs, and Karpenter for Alibaba Cloud has none: its own chart lays down those that are missing; remove this")
	gates, err := helm.Gates(config.FeatureGates, objects, "nodeOverlay", "capacityBuffer", "podDeletionCostManagement")
	problems.Nest("install.featureGates", err)

	set := func(key string, value tf.Value) { own = values.Set(own, key, value) }
	set("settings.clusterID", s.Cluster.ID)
	set("settings.clusterEndpoint", s.Cluster.Endpoint)
	set("settings.region", s.Cluster.Region)
	set("serviceAccount.name", tf.Text(s.ServiceAccount))
	if config.Replicas != nil {
		set("replicaCount", helm.Replicas(config))
	}
	if !config.Resources.Requests.IsZero() || !config.Resources.Limits.IsZero() {
		set("controller.resources", helm.Resources(config, true))
	}
	set("controller.image", s.image(config.Image))
	set("controller.affinity", offOwnNodes())

	env := s.environment(config, gates)
	for _, err := range []error{
		env.Check(config.Values),
		helm.KeepAccount(config.Values, s.ServiceAccount),
		helm.KeepSetting(config.Values, "clusterID", s.Cluster.ID, "cluster.id"),
		helm.KeepSetting(config.Values, "clusterEndpoint", s.Cluster.Endpoint, "cluster.endpoint"),
		helm.KeepSetting(config.Values, "region", s.Cluster.Region, "cluster.region"),
	} {
		problems.Nest("install.values", err)
	}
	if helm.At(config.Values, "alibabacloud") != nil {
		problems.Addf("install.values.alibabacloud", "is for CloudPilot AI's chart, and would put an access key in the state; use cluster.region and controller.accessKey")
	}
	own, given = env.Into(own, config.Values)
	return own, given, problems.Err()
}
