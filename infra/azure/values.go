package azure

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/assembly"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const (
	clientAnnotation   = "azure.workload.identity/client-id"
	identitiesVariable = "NODE_IDENTITIES"
	identityLabel      = "azure.workload.identity/use"
)

// chartKeys lists the keys that the chart reads, at its top level and in [chartSections]. Helm silently ignores any
// other key.
const chartKeys = `
	additionalAnnotations additionalClusterRoleRules additionalLabels affinity dnsConfig dnsPolicy extraVolumes
	fullnameOverride hostNetwork imagePullPolicy imagePullSecrets initContainers logErrorOutputPaths logLevel
	logOutputPaths nameOverride nodeSelector podAnnotations podDisruptionBudget podLabels podSecurityContext
	priorityClassName replicas revisionHistoryLimit schedulerName service serviceAccount serviceMonitor strategy
	terminationGracePeriodSeconds tolerations topologySpreadConstraints webhook controller.containerName
	controller.env controller.envFrom controller.extraVolumeMounts controller.healthProbe controller.image
	controller.metrics controller.resources controller.securityContext controller.sidecarContainer
	controller.sidecarVolumeMounts settings.batchIdleDuration settings.batchMaxDuration settings.clusterCABundle
	settings.clusterEndpoint settings.clusterName settings.disableClusterStateObservability settings.ignoreDRARequests
	settings.minValuesPolicy settings.preferencePolicy settings.tags settings.vmMemoryOverheadPercent
	settings.featureGates.nodeOverlay settings.featureGates.nodeRepair settings.featureGates.reservedCapacity
	settings.featureGates.spotToSpotConsolidation settings.featureGates.staticCapacity`

var chartSections = []string{"controller", "settings", "settings.featureGates"}

var controllerChart = helm.Chart{
	Defaults: `
		serviceAccount.name= settings.clusterName= settings.clusterEndpoint= settings.preferencePolicy=
		settings.minValuesPolicy= replicas=2 strategy.rollingUpdate.maxUnavailable=1 logLevel=info
		controller.resources={} settings.featureGates.nodeOverlay=false settings.featureGates.nodeRepair=false
		settings.featureGates.reservedCapacity=false settings.featureGates.spotToSpotConsolidation=false
		settings.featureGates.staticCapacity=false`,
	Required: []string{"serviceAccount.name", "settings.clusterName", "settings.clusterEndpoint"},
	Image:    "mcr.microsoft.com/aks/karpenter/controller",
	Options:  releases.AzureOptions, Gates: helm.GatedFields{helm.StaticCapacity, helm.NodeOverlay},
}

// environment returns the controller's environment variables. The four NETWORK_ variables are set even if they are
// empty, because the controller's defaults for them are overlay and Cilium.
func (s scope) environment() helm.Env {
	cluster, network, token := s.Cluster, s.Cluster.Network, s.Nodes.BootstrapToken.withDefaults()
	plugin, mode, policy := "azure", "", strings.TrimPrefix(network.Policy, none)
	switch network.CNI {
	case none:
		plugin = none
	case overlay:
		mode = overlay
	}
	key := s.Nodes.SSHPublicKey
	if text, literal := key.Literal(); literal {
		key = tf.Text(strings.TrimSpace(text))
	} else if key.IsExpression() {
		key = tf.Call("trimspace", key)
	}
	return helm.Env{
		{Name: "CLUSTER_NAME", From: "cluster.name"},
		{Name: "CLUSTER_ENDPOINT", From: "cluster.endpoint"},
		{Name: "AZURE_SUBSCRIPTION_ID", Value: cluster.SubscriptionID, From: "cluster.subscriptionId"},
		{Name: "LOCATION", Value: cluster.Region, From: "cluster.region"},
		{Name: "ARM_RESOURCE_GROUP", Value: cluster.ResourceGroup, From: "cluster.resourceGroup"},
		{Name: "AZURE_NODE_RESOURCE_GROUP", Value: cluster.NodeResourceGroup, From: "cluster.nodeResourceGroup"},
		{Name: identitiesVariable, Value: cluster.KubeletIdentity.ID},
		{
			Name: "KUBELET_IDENTITY_CLIENT_ID", Value: cluster.KubeletIdentity.ClientID,
			From: "cluster.kubeletIdentity.clientId",
		},
		{Name: "NETWORK_PLUGIN", Value: tf.Text(plugin), From: "cluster.network.cni"},
		{Name: "NETWORK_PLUGIN_MODE", Value: tf.Text(mode), From: "cluster.network.cni"},
		{Name: "NETWORK_DATAPLANE", Value: tf.Text(network.Dataplane), From: "cluster.network.dataplane"},
		{Name: "NETWORK_POLICY", Value: tf.Text(policy), From: "cluster.network.policy"},
		{Name: "VNET_GUID", Value: network.VNetGUID, From: "cluster.network.vnetGuid"},
		{Name: "VNET_SUBNET_ID", Value: s.Nodes.SubnetID, From: "nodes.subnetId"},
		{Name: "SSH_PUBLIC_KEY", Value: key, From: "nodes.sshPublicKey"},
		{
			Name: "KUBELET_BOOTSTRAP_TOKEN", Secret: token.SecretName, SecretKey: token.KeyName,
			From: "the Secret that nodes.bootstrapToken names",
		},
		{Name: "ENABLE_AZURE_SDK_LOGGING", Value: tf.Text("false")}, // the SDK would log every request
	}
}

// values implements [assembly.ValuesFunc] for the given identity. Its error has every problem that affects the chart's
// values.
func (s scope) values(
	config chart.Config, identity *ManagedIdentity, objects []nodes.Object,
) (generated, user tf.Object, err error) {
	var problems check.Problems
	problems.Refuse(map[string]bool{
		"cluster.endpoint": s.Cluster.Endpoint.IsZero(), "nodes.sshPublicKey": s.Nodes.SSHPublicKey.IsZero(),
		"cluster.kubeletIdentity.clientId": s.Cluster.KubeletIdentity.ClientID.IsZero(),
	}, "is required by the controller's chart")
	gates, err := helm.FeatureGates(config, objects, "capacityBuffer", "podDeletionCostManagement")
	problems.Nest("install.featureGates", err)

	env := s.environment()
	generated, err = s.BaseValues(config.Values, env, []assembly.Setting{
		{Key: "clusterName", Value: s.Cluster.Name, From: "cluster.name"},
		{Key: "clusterEndpoint", Value: s.Cluster.Endpoint, From: "cluster.endpoint"},
	})
	problems.Nest("install.values", err)
	problems.Nest("install.values", s.checkOverrides(config.Values, objects))

	set := func(key string, value tf.Value) { generated = values.Set(generated, key, value) }
	if len(gates) > 0 {
		set("settings.featureGates", gates)
	}
	set("serviceAccount.annotations", tf.Object{}.With(clientAnnotation, s.clientID(identity)))
	set("podLabels", tf.Object{}.With(identityLabel, tf.Text("true")))
	set("podAnnotations", helm.RestartOn("identity", s.clientID(identity)))
	set("replicas", helm.Replicas(config, helm.DefaultReplicas))
	set("strategy", helm.Strategy(config))
	set("logLevel", helm.LogLevel(config))
	set("controller.resources", helm.Resources(config, false))
	set("controller.image", helm.Image(config.Image))

	generated, user = env.AddTo(generated, config.Values)
	return generated, user, problems.Err()
}

// checkOverrides reports the user's chart values that would break the controller. It has only Azure's own checks;
// [assembly.Assembly.BaseValues] has the checks that other clouds share.
func (s scope) checkOverrides(user tf.Object, objects []nodes.Object) error {
	var problems check.Problems
	problems.Nest("", s.checkNodeIdentities(user))
	problems.Nest("settings.tags", checkSettingsTags(helm.ValueAt(user, "settings.tags")))
	problems.Nest("", helm.RefuseOverride(user, tf.Text("true"),
		`must be the text "true", or the controller gets no token`, "podLabels", identityLabel))
	gates := helm.ValueAt(user, "settings.featureGates")
	problems.Nest("settings.featureGates", controllerChart.Gates.CheckDisabled(gates, objects))
	// The real client ID is unknown until apply. So compare with a placeholder, which no literal client ID equals.
	problems.Nest("", helm.RefuseOverride(user, tf.Text("ours"),
		"must be the client ID of the controller's identity, and genhcl sets it; remove it",
		"serviceAccount", "annotations", clientAnnotation))
	return problems.Err()
}

// checkNodeIdentities reports a NODE_IDENTITIES variable in the user's values that lacks the kubelet's identity. The
// user may add identities, but must keep the kubelet's identity, which nodes need.
func (s scope) checkNodeIdentities(user tf.Object) error {
	entries, _ := helm.ValueAt(user, "controller.env").(tf.Tuple)
	return check.Under("controller.env", check.Each(entries, func(entry tf.Value) error {
		value, _ := values.Get(entry, "value").(tf.String)
		list, literal := value.Literal()
		kubeletID, known := s.Cluster.KubeletIdentity.ID.Literal()
		missing := literal && known && !strings.Contains(strings.ToLower(list), strings.ToLower(kubeletID))
		if missing && values.Text(values.Get(entry, "name")) == identitiesVariable {
			return errors.New(identitiesVariable + " replaces the list that genhcl sets, " +
				"so it must contain cluster.kubeletIdentity.id too")
		}
		return nil
	}))
}

// checkSettingsTags reports the tags in settings.tags that would keep the controller from starting. The chart joins the
// tags as KEY=VALUE,KEY=VALUE, so a tag cannot contain a comma or an equals sign.
func checkSettingsTags(tags tf.Value) error {
	var problems check.Problems
	fields, _ := tags.(tf.Object)
	for _, tag := range fields {
		value, _ := tag.Value.(tf.String)
		text, _ := value.Literal()
		if strings.ContainsAny(tag.Key.String(), refusedInTagKey+",=") || strings.ContainsAny(text, ",=") {
			problems.AtKey(tag.Key.String(), errors.New("cannot contain a comma or =, "+
				"and its key cannot contain any of "+refusedInTagKey+"; put the tag in a class's tags"))
		}
	}
	return problems.Err()
}
