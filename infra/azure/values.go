package azure

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const (
	clientAnnotation   = "azure.workload.identity/client-id"
	identitiesVariable = "NODE_IDENTITIES"
	identityLabel      = "azure.workload.identity/use"
)

// chartKeys holds what the chart reads at its top level and in its sections. Helm ignores any other key in silence.
const chartKeys = `additionalAnnotations additionalClusterRoleRules additionalLabels affinity dnsConfig dnsPolicy extraVolumes fullnameOverride
	hostNetwork imagePullPolicy imagePullSecrets initContainers logErrorOutputPaths logLevel logOutputPaths nameOverride nodeSelector podAnnotations
	podDisruptionBudget podLabels podSecurityContext priorityClassName replicas revisionHistoryLimit schedulerName service serviceAccount
	serviceMonitor strategy terminationGracePeriodSeconds tolerations topologySpreadConstraints webhook
	controller.containerName controller.env controller.envFrom controller.extraVolumeMounts controller.healthProbe controller.image
	controller.metrics controller.resources controller.securityContext controller.sidecarContainer controller.sidecarVolumeMounts
	settings.batchIdleDuration settings.batchMaxDuration settings.clusterCABundle settings.clusterEndpoint settings.clusterName
	settings.disableClusterStateObservability settings.ignoreDRARequests settings.minValuesPolicy settings.preferencePolicy settings.tags
	settings.vmMemoryOverheadPercent settings.featureGates.nodeOverlay settings.featureGates.nodeRepair settings.featureGates.reservedCapacity
	settings.featureGates.spotToSpotConsolidation settings.featureGates.staticCapacity`

var chartSections = []string{"controller", "settings", "settings.featureGates"}

// environment has all four network variables even if they are empty: left out, they would mean overlay and Cilium.
func (s scope) environment() helm.Env {
	cluster, network, token := s.Cluster, s.Cluster.Network, s.Nodes.BootstrapToken.filled()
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
		{Name: "KUBELET_IDENTITY_CLIENT_ID", Value: cluster.KubeletIdentity.ClientID, From: "cluster.kubeletIdentity.clientId"},
		{Name: "NETWORK_PLUGIN", Value: tf.Text(plugin), From: "cluster.network.cni"},
		{Name: "NETWORK_PLUGIN_MODE", Value: tf.Text(mode), From: "cluster.network.cni"},
		{Name: "NETWORK_DATAPLANE", Value: tf.Text(network.Dataplane), From: "cluster.network.dataplane"},
		{Name: "NETWORK_POLICY", Value: tf.Text(policy), From: "cluster.network.policy"},
		{Name: "VNET_GUID", Value: network.VNetGUID, From: "cluster.network.vnetGuid"},
		{Name: "VNET_SUBNET_ID", Value: s.Nodes.SubnetID, From: "nodes.subnetId"},
		{Name: "SSH_PUBLIC_KEY", Value: key, From: "nodes.sshPublicKey"},
		{Name: "KUBELET_BOOTSTRAP_TOKEN", Secret: token.SecretName, SecretKey: token.KeyName, From: "the Secret that nodes.bootstrapToken names"},
		{Name: "ENABLE_AZURE_SDK_LOGGING", Value: tf.Text("false")}, // which would log every request
	}
}

// values returns genhcl's values and the config's, with every mistake that bears on them.
func (s scope) values(config chart.Config, identity *ManagedIdentity, objects []nodes.Object) (own, given tf.Object, err error) {
	var problems check.Problems
	problems.Refuse(map[string]bool{
		"cluster.endpoint": s.Cluster.Endpoint.IsZero(), "nodes.sshPublicKey": s.Nodes.SSHPublicKey.IsZero(),
		"cluster.kubeletIdentity.clientId": s.Cluster.KubeletIdentity.ClientID.IsZero(),
	}, "is required by the controller's chart")
	gates, err := helm.Gates(config.FeatureGates, objects, "capacityBuffer", "podDeletionCostManagement")
	problems.Nest("install.featureGates", err)

	set := func(key string, value tf.Value) { own = values.Set(own, key, value) }
	set("settings.clusterName", s.Cluster.Name)
	set("settings.clusterEndpoint", s.Cluster.Endpoint)
	if len(gates) > 0 {
		set("settings.featureGates", gates)
	}
	set("serviceAccount.name", tf.Text(s.ServiceAccount))
	set("serviceAccount.annotations", tf.Object{}.With(clientAnnotation, s.clientID(identity)))
	set("podLabels", tf.Object{}.With(identityLabel, tf.Text("true")))
	set("replicas", helm.Replicas(config))
	set("logLevel", helm.LogLevel(config))
	set("controller.resources", helm.Resources(config, false))
	set("controller.image", helm.Image(config.Image))

	env := s.environment()
	for _, err := range []error{
		env.Check(config.Values),
		helm.KeepAccount(config.Values, s.ServiceAccount),
		helm.KeepSetting(config.Values, "clusterName", s.Cluster.Name, "cluster.name"),
		helm.KeepSetting(config.Values, "clusterEndpoint", s.Cluster.Endpoint, "cluster.endpoint"),
		s.keepsKubeletIdentity(config.Values),
		check.Under("settings.tags", checkSettingsTags(helm.At(config.Values, "settings.tags"))),
		helm.Keep(config.Values, tf.Text("true"), `must be the text "true", or the controller gets no token`, "podLabels", identityLabel),
		check.Under("settings.featureGates", helm.Gated{helm.Static}.Closed(helm.At(config.Values, "settings.featureGates"), objects)),
	} {
		problems.Nest("install.values", err)
	}
	// Against text that no client ID equals, since any that the user gives is not known to be ours.
	problems.Nest("install.values", helm.Keep(config.Values, tf.Text("ours"),
		"is set by genhcl, to the identity that holds the controller's roles; remove it", "serviceAccount", "annotations", clientAnnotation))
	own, given = env.Into(own, config.Values)
	return own, given, problems.Err()
}

// keepsKubeletIdentity lets the user's values give nodes further identities, and not take the kubelet's away.
func (s scope) keepsKubeletIdentity(items tf.Object) error {
	entries, _ := helm.At(items, "controller.env").(tf.Tuple)
	return check.Under("controller.env", check.Each(entries, func(entry tf.Value) error {
		theirs, _ := values.Get(entry, "value").(tf.String)
		list, literal := theirs.Literal()
		ours, known := s.Cluster.KubeletIdentity.ID.Literal()
		if values.Text(values.Get(entry, "name")) == identitiesVariable && literal && known && !strings.Contains(strings.ToLower(list), strings.ToLower(ours)) {
			return errors.New(identitiesVariable + " replaces genhcl's, so its list must hold cluster.kubeletIdentity.id too")
		}
		return nil
	}))
}

// checkSettingsTags finds the tags with which the controller does not start. The chart joins them with , and =.
func checkSettingsTags(tags tf.Value) error {
	var problems check.Problems
	fields, _ := tags.(tf.Object)
	for _, tag := range fields {
		value, _ := tag.Value.(tf.String)
		if text, _ := value.Literal(); strings.ContainsAny(tag.Key.String(), refusedInTagKey+",=") || strings.ContainsAny(text, ",=") {
			problems.At([]string{tag.Key.String()}, errors.New("cannot hold , or =, nor one of "+refusedInTagKey+" in its key; put it in a class's tags"))
		}
	}
	return problems.Err()
}
