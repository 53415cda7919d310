package azure_test

import (
	"encoding/json"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

const (
	guid    = "01234567-89ab-cdef-0123-456789abcdef"
	groups  = "/subscriptions/" + guid + "/resourceGroups/"
	network = groups + "net/providers/Microsoft.Network/virtualNetworks/hub"
	kubelet = "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/kubelet"
)

// managed returns a cluster whose subnet and kubelet identity are in its node resource group. The group's name is in
// mixed and in lower case, as in the IDs that Azure returns.
func managed() azure.Config {
	return azure.Config{
		Cluster: azure.Cluster{
			Name: tf.Text("prod"), Region: tf.Text("westeurope"), SubscriptionID: tf.Text(guid),
			ResourceGroup:     tf.Text("platform"),
			NodeResourceGroup: tf.Text("MC_prod"), OIDCIssuer: tf.Text("https://example.com/a/"),
			Endpoint: tf.Text("https://example.com:443"),
			KubeletIdentity: azure.KubeletIdentity{
				ID:       tf.Text(strings.ToLower(groups+"MC_prod") + kubelet),
				ClientID: tf.Text(guid),
			},
			Network: azure.Network{CNI: "overlay", Dataplane: "azure"},
		},
		Karpenter: azure.Karpenter{Version: "1.14.2"},
		Nodes: azure.Nodes{
			SubnetID: tf.Text(groups + "MC_prod/providers/Microsoft.Network/virtualNetworks/" +
				"aks-vnet-12345678/subnets/aks-subnet"),
			SSHPublicKey: tf.Text("ssh-rsa AAAAB3Nz $(USER)\n"),
		},
	}
}

// The test also pins the assignments' labels, which are in users' state.
func TestRolesHaveTheNarrowestScope(t *testing.T) {
	const contributor, subnet = "Network Contributor on ", network + "/subnets/aks"
	ownSubnet := func(c *azure.Config) { c.Nodes.SubnetID = tf.Text(subnet) }
	for name, tc := range map[string]struct {
		change     func(*azure.Config)
		additional map[string]string
	}{
		"managed": {func(*azure.Config) {}, nil},
		"own kubelet identity": {
			func(c *azure.Config) { c.Cluster.KubeletIdentity.ID = tf.Text(groups + "ids" + kubelet) },
			map[string]string{"karpenter_kubelet_identity": "Managed Identity Operator on " + groups + "ids" + kubelet},
		},
		"overlay reads the network": {
			ownSubnet,
			map[string]string{"karpenter_subnet": contributor + subnet, "karpenter_vnet": "Reader on " + network},
		},
		"overlay with the GUID does not read the network": {
			func(c *azure.Config) { ownSubnet(c); c.Cluster.Network.VNetGUID = tf.Text(guid) },
			map[string]string{"karpenter_subnet": contributor + subnet},
		},
		"each subnet once": {
			func(c *azure.Config) {
				ownSubnet(c)
				c.Cluster.Network.CNI = "node-subnet"
				c.NodeClasses = map[string]azure.NodeClass{
					"a": {VNetSubnetID: tf.Text(subnet)}, "b": {VNetSubnetID: tf.Text(network + "/subnets/b")},
					"c": {VNetSubnetID: tf.Text(network + "/subnets/B")},
				}
			},
			map[string]string{
				"karpenter_subnet":          contributor + subnet,
				"karpenter_subnet_05e081ce": contributor + network + "/subnets/b",
			},
		},
	} {
		config := managed()
		tc.change(&config)
		parts, err := azure.New(config)
		require.NoError(t, err, name)
		got, want := map[string]string{}, map[string]string{
			"karpenter_machines":   "Virtual Machine Contributor on " + groups + "MC_prod",
			"karpenter_network":    contributor + groups + "MC_prod",
			"karpenter_identities": "Managed Identity Operator on " + groups + "MC_prod",
		}
		maps.Copy(want, tc.additional)
		for _, assignment := range parts.Controller.Assignments {
			got[assignment.Label] = assignment.Role + " on " + assignment.Scope.String()
		}
		assert.Equal(t, want, got, name)
	}
}

func environment(t *testing.T, config azure.Config) map[string]tf.Value {
	parts, err := azure.New(config)
	require.NoError(t, err)
	chartValues, err := parts.ChartValues()
	require.NoError(t, err)
	env := map[string]tf.Value{}
	for _, entry := range values.Get(chartValues, "controller", "env").(tf.Tuple) {
		env[values.Text(values.Get(entry, "name"))] = values.Get(entry, "value")
	}
	return env
}

func TestThePodsRestartWithANewIdentityAndHelmWaitsForASingleOne(t *testing.T) {
	config := managed()
	config.Install = &chart.Config{Replicas: new(1)}
	parts, err := azure.New(config)
	require.NoError(t, err)
	chartValues, err := parts.ChartValues()
	require.NoError(t, err)
	clientID := values.Get(chartValues, "serviceAccount", "annotations", "azure.workload.identity/client-id")
	require.NotNil(t, clientID)
	assert.Equal(t, clientID, values.Get(chartValues, "podAnnotations", "genhcl/identity"))
	assert.Equal(t, tf.Text("Recreate"), values.Get(chartValues, "strategy", "type"))
}

// If these variables were left out, the controller would default to overlay and Cilium.
func TestNetworkVariablesAreAlwaysSet(t *testing.T) {
	for want, network := range map[[4]string]azure.Network{
		{"azure", "overlay", "cilium", "cilium"}: {CNI: "overlay", Dataplane: "cilium", Policy: "cilium"},
		{"azure", "", "azure", ""}:               {CNI: "node-subnet", Dataplane: "azure", Policy: "none"},
		{"none", "", "", ""}:                     {CNI: "none"},
	} {
		config := managed()
		config.Cluster.Network = network
		env := environment(t, config)
		for i, name := range []string{"NETWORK_PLUGIN", "NETWORK_PLUGIN_MODE", "NETWORK_DATAPLANE", "NETWORK_POLICY"} {
			assert.Equal(t, tf.Text(want[i]), env[name], "%s of %v", name, network)
		}
	}
}

func TestDollarSignsInTheSSHKeyAreEscaped(t *testing.T) {
	assert.Equal(t, tf.Text("ssh-rsa AAAAB3Nz $$(USER)"), environment(t, managed())["SSH_PUBLIC_KEY"])
}

func TestPartsThatWereNeverBuiltAreAnError(t *testing.T) {
	for _, stack := range []*tf.Stack{new(azure.Parts).Root(), new(azure.Parts).Fragment(), new(azure.Parts).Module()} {
		assert.Error(t, stack.WriteJSON(io.Discard))
	}
}

func TestContextWithoutKubeconfigKeepsTheDefaultFileAndTheHost(t *testing.T) {
	config := managed()
	config.Install = &chart.Config{Context: tf.Text("prod-admin")}
	parts, err := azure.New(config)
	require.NoError(t, err)
	cluster := parts.Install.Provider.Cluster
	assert.Equal(t, []string{`${pathexpand("~/.kube/config")}`, "prod-admin", "https://example.com:443"},
		[]string{cluster.Kubeconfig.String(), cluster.Context.String(), cluster.Host.String()})
}

func TestNodeIdentitiesMustIncludeTheKubeletIdentity(t *testing.T) {
	config := managed()
	setIdentities := func(list string) {
		entry := tf.Object{}.With("name", tf.Text("NODE_IDENTITIES")).With("value", tf.Text(list))
		config.Install = &chart.Config{Values: values.Set(nil, "controller.env", tf.Tuple{entry})}
	}
	setIdentities("/other")
	_, err := azure.New(config)
	require.ErrorContains(t, err, "must contain cluster.kubeletIdentity.id too")
	both := groups + "MC_prod" + kubelet + ",/other"
	setIdentities(both)
	assert.Equal(t, tf.Text(both), environment(t, config)["NODE_IDENTITIES"])
}

func TestChangingTheConfigAfterNewDoesNotChangeTheParts(t *testing.T) {
	userValues := values.Set(nil, "nodeSelector.team", tf.Text("before"))
	extra := values.Set(nil, "newer.field", tf.Text("before"))
	config := managed()
	config.Install = &chart.Config{Replicas: new(3), Values: userValues}
	config.NodePools = map[string]nodepool.Spec{"default": {Extra: extra}}
	parts, err := azure.New(config)
	require.NoError(t, err)
	render := func() string {
		var text strings.Builder
		require.NoError(t, parts.Root().WriteJSON(&text))
		chartValues, err := parts.ChartValues()
		require.NoError(t, err)
		require.NoError(t, json.NewEncoder(&text).Encode(chartValues))
		return text.String()
	}
	before := render()

	*config.Install.Replicas = 9
	userValues[0].Value.(tf.Object)[0].Value = tf.Text("after")
	extra[0].Value.(tf.Object)[0].Value = tf.Text("after")
	assert.Equal(t, before, render())
}

func TestWarningsStartWithTheVersionAndEndWithTheInstall(t *testing.T) {
	config := managed()
	config.Karpenter.TreatAs, config.Cluster.Region = "1.14", tf.Text("chinaeast")
	config.Install = &chart.Config{CRDs: chart.TakeOver, Values: values.Set(nil, "replica", tf.Number(1))}
	parts, err := azure.New(config)
	require.NoError(t, err)
	var paths []string
	for _, warning := range parts.Warnings() {
		paths = append(paths, strings.Join(warning.Path, "."))
	}
	assert.Equal(t, []string{"karpenter.treatAs", "cluster.region", "install.values.replica", "install.crds"}, paths)
}

func TestAnInvalidVersionDoesNotHideAnInvalidTreatAs(t *testing.T) {
	config := managed()
	config.Karpenter = azure.Karpenter{Version: "x", TreatAs: "y"}
	_, err := azure.New(config)
	require.ErrorContains(t, err, "karpenter.version: ")
	require.ErrorContains(t, err, `karpenter.treatAs: "y" is not a minor version`)
}
