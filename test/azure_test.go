//go:build e2e

package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"

	"github.com/genhcl/genhcl/test/internal/rig"
)

// The values of examples/azure/own-network.yaml.
const (
	ownNetwork = "../examples/azure/own-network.yaml"
	nodeGroup  = "/subscriptions/" + subscription + "/resourceGroups/MC_platform_prod_westeurope"
	hub        = "/subscriptions/" + subscription +
		"/resourceGroups/network/providers/Microsoft.Network/virtualNetworks/hub"
	kubeletID = nodeGroup + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/prod-agentpool"
)

// runWithMocks runs terraform test with one run block, and returns its JSON output. The mock providers have the real
// providers' schemas and validation, and call no API.
func runWithMocks(r *rig.Root, run string) ([]byte, error) {
	rig.WriteFile(r.T, filepath.Join(r.Dir, "mocked.tftest.hcl"),
		[]byte("mock_provider \"azurerm\" {}\nmock_provider \"helm\" {}\nrun \"one\" {\n"+run+"\n}\n"))
	test := rig.IsolatedCommand(r.T, r.ExecPath(), "-chdir="+r.Dir, "test", "-verbose", "-json")
	test.Env = rig.EnvList(r.Env)
	return test.Output()
}

func mockedPlan(r *rig.Root) *tfjson.Plan {
	r.T.Helper()
	printed, err := runWithMocks(r, "command = plan")
	require.NoError(r.T, err, "%.4000s", printed)
	for line := range bytes.Lines(printed) {
		var message struct {
			Plan *struct {
				Changes []*tfjson.ResourceChange `json:"resource_changes"`
			} `json:"test_plan"`
		}
		require.NoError(r.T, json.Unmarshal(line, &message))
		if message.Plan != nil {
			return &tfjson.Plan{ResourceChanges: message.Plan.Changes}
		}
	}
	require.FailNow(r.T, "terraform test printed no plan")
	return nil
}

func rolesIn(resources testkit.Resources) (roles []string) {
	for _, address := range resources.Addresses("azurerm_role_assignment.") {
		roles = append(roles, resources[address].Text("role_definition_name")+" on "+resources[address].Text("scope"))
	}
	return roles
}

// All cases are modules of one root, because starting the provider takes most of the time.
func TestAzureIsValidAndPlansTheSameInEveryKindAndFormat(t *testing.T) {
	t.Parallel()
	r := rig.NewRoot(t, "terraform", nil).Offline()
	calls := object{}
	child := func(name, config, kind, format string, inputs object) {
		runGenhcl(t, "-c", config, "-o", filepath.Join(r.Dir, name), "--kind", kind, "--format", format)
		calls[name] = object{"source": "./" + name}
		maps.Copy(calls[name].(object), inputs)
	}
	config := rig.ParseObjects(t, rig.ReadFile(t, ownNetwork))[0]
	inputs, bare := object{"ssh_public_key": string(rig.ReadFile(t,
		"../examples/azure/nodes.pub"))}, object{"cluster": object{}, "nodes": object{"sshPublicKey": nil}}
	for input, key := range map[string]string{
		"cluster_name": "cluster.name", "region": "cluster.region", "subscription_id": "cluster.subscriptionId",
		"resource_group":      "cluster.resourceGroup",
		"node_resource_group": "cluster.nodeResourceGroup", "oidc_issuer": "cluster.oidcIssuer",
		"cluster_endpoint": "cluster.endpoint", "subnet_id": "nodes.subnetId",
		"kubelet_identity_id":        "cluster.kubeletIdentity.id",
		"kubelet_identity_client_id": "cluster.kubeletIdentity.clientId",
	} {
		steps := strings.Split(key, ".")
		inputs[input], bare[steps[0]].(object)[steps[1]] = at(config, key), nil
	}
	for format := range rig.FileNames {
		child("module_"+format, exampleWith(t, ownNetwork, bare), "module", format, inputs)
		child("fragment_"+format, ownNetwork, "fragment", format, nil)
	}
	for i, example := range cloudExamples(t, "azure") {
		child(fmt.Sprint("example", i), example, "fragment", "json", nil)
	}
	child("example_with_client_id", exampleWith(t, ownNetwork,
		rig.YAMLObject(t, "controller: {managedIdentity: {clientId: %s}}", subscription)), "fragment", "json", nil)
	rig.WriteFile(t, filepath.Join(r.Dir, "calls.tf.json"), rig.AsJSON(t, object{"module": calls}))

	for _, format := range []string{"json", "hcl"} {
		runGenhcl(t, "-c", exampleWith(t, ownNetwork,
			rig.YAMLObject(t, "terraform: {provider: {tenantId: %s}}", subscription)), "-o", r.Dir, "--format", format)
		r.InitOnce()
		r.MustValidate()
	}
	r.RequireFormatted()
	plan := mockedPlan(r)
	want := asHelmSeesThem(t, planned(plan, ""))
	for name := range calls {
		got := planned(plan, "module."+name)
		if strings.HasPrefix(name, "example") {
			assert.GreaterOrEqual(t, len(rolesIn(got)), 3, name)
			continue
		}
		// A module cannot know that its kubelet's identity is in the node resource group.
		if strings.HasPrefix(name, "module") {
			const extra = "azurerm_role_assignment.karpenter_kubelet_identity"
			assert.Equal(t, kubeletID, got[extra].Text("scope"), name)
			delete(got, extra)
		}
		assert.Equal(t, want, asHelmSeesThem(t, got), name)
	}

	assert.ElementsMatch(t, []string{
		"Virtual Machine Contributor on " + nodeGroup, "Network Contributor on " + nodeGroup,
		"Managed Identity Operator on " + nodeGroup,
		"Network Contributor on " + hub + "/subnets/aks", "Network Contributor on " + hub + "/subnets/batch",
		"Reader on " + hub,
	}, rolesIn(want))
	assert.Subset(t, want["azurerm_federated_identity_credential.karpenter_controller"], testkit.Attributes{
		"issuer": at(config, "cluster.oidcIssuer"), "subject": "system:serviceaccount:kube-system:karpenter",
		"audience": []any{"api://AzureADTokenExchange"},
	})
	assert.Subset(t, want["helm_release.karpenter_controller"], testkit.Attributes{
		"repository": "oci://mcr.microsoft.com/aks/karpenter", "chart": "karpenter", "version": "1.14.2",
	})

	// The mock invents a client ID, which differs from the ID in the config.
	const identity = "module.example_with_client_id.azurerm_user_assigned_identity.karpenter_controller"
	printed, err := runWithMocks(r, "plan_options {\ntarget = ["+identity+"]\n}")
	require.Error(t, err)
	assert.Contains(t, string(printed), "Put that in controller.managedIdentity.clientId")
}

func TestAzureInstallsThroughTheClustersOwnContext(t *testing.T) {
	t.Parallel()
	server := rig.NewAPIServer(t)
	// The reference data for Azure lacks this CRD, which is the same in every cloud.
	const claims = "nodeclaims.karpenter.sh"
	for _, crd := range referenceCRDs(t, "1.14") {
		if at(crd, "metadata.name") == claims {
			applyObject(server, crd)
		}
	}
	// The kubeconfig's current context is another cluster's.
	r := installOn(t, server, "azure/1.14.2", ownNetwork,
		map[string][]string{"azurerm_user_assigned_identity": {"id", "client_id", "principal_id"}},
		rig.YAMLObject(t, `{cluster: {name: ours, endpoint: %q},
			install: {values: {controller: {env: [{name: MINE, value: a}]}}}}`, server.URL))

	_, values := installedController(server, "kube-system")
	assert.Empty(t, missingPaths(rig.YAMLObject(t,
		`{settings: {clusterName: ours, clusterEndpoint: %q}, podLabels: {azure.workload.identity/use: "true"},
		serviceAccount: {name: karpenter, annotations: {azure.workload.identity/client-id: the client_id}}}`,
		server.URL), values, ""))
	assert.Equal(t, object{
		"AZURE_SUBSCRIPTION_ID": subscription, "LOCATION": "westeurope", "ARM_RESOURCE_GROUP": "platform",
		"AZURE_NODE_RESOURCE_GROUP": "MC_platform_prod_westeurope",
		"NODE_IDENTITIES":           kubeletID, "KUBELET_IDENTITY_CLIENT_ID": "33333333-3333-3333-3333-333333333333",
		"VNET_SUBNET_ID": hub + "/subnets/aks",
		"NETWORK_PLUGIN": "azure", "NETWORK_PLUGIN_MODE": "overlay", "NETWORK_DATAPLANE": "cilium",
		"NETWORK_POLICY":           "",
		"SSH_PUBLIC_KEY":           strings.TrimSpace(string(rig.ReadFile(t, "../examples/azure/nodes.pub"))),
		"KUBELET_BOOTSTRAP_TOKEN":  object{"secretKeyRef": object{"name": "node-token", "key": "token"}},
		"ENABLE_AZURE_SDK_LOGGING": "false", "MINE": "a",
	}, envOf(values))

	// Even if the context points at another cluster, Helm connects only to the endpoint in the config.
	kubeconfig := filepath.Join(r.Env["HOME"], ".kube", "config")
	original := rig.ReadFile(t, kubeconfig)
	rig.WriteFile(t, kubeconfig,
		bytes.Replace(original, []byte("context: {cluster: ours"), []byte("context: {cluster: other"), 1))
	r.RequireNoChanges()
	rig.WriteFile(t, kubeconfig, original)

	assertGuarded(t, r, server, "The managed identity was")
	createNodeClaim(server)
	rig.RequireErrorHas(t, r.Destroy(t.Context()), "Karpenter still has nodes")
	version, _ := installedController(server, "kube-system")
	assert.NotNil(t, version)
	server.Delete(nodeClaims + "/a")
	require.Eventually(t, func() bool { return r.Destroy(t.Context()) == nil }, time.Minute, time.Second)
	assert.Len(t, server.Get(crdsPath)["items"], 1, claims)

	// The guard recognizes an AKS cluster by the provider IDs of its nodes.
	node := func(name, group string) {
		server.Create("/api/v1/nodes",
			object{"metadata": object{"name": name}, "spec": object{"providerID": "azure://" + group + "/providers/a"}})
	}
	node("theirs", nodeGroup+"2")
	rig.RequireErrorHas(t, r.Apply(t.Context()), "Helm is connected to another cluster")
	assert.Empty(t, helmRevisions(server))
	node("ours", strings.ToLower(nodeGroup))
	r.MustApply()
}
