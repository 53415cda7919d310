package cloud

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Azure is a Karpenter that the user hosts on AKS.
var Azure = Definition[azure.Config, azure.ProviderConfig]{
	Cloud: &Cloud{
		Key: "azure", Name: "Azure", Releases: release.Azure().String(), Starter: azureStarter, Hints: azureHints(),
		Class: Class{"karpenter.azure.com/v1beta1", "AKSNodeClass", "karpenter.azure.com/termination", "karpenter.azure.com/aksnodeclass-hash"},
		WaysToKnow: map[string]string{
			"azurerm_user_assigned_identity.": "apply first, and put the output controller_client_id in controller.managedIdentity.clientId",
		},
	},
	build: buildAzure,
}

func azureStarter(region string) Starter {
	const subscription = "00000000-0000-0000-0000-000000000000"
	region = cmp.Or(region, "westeurope")
	group := "MC_my-group_my-cluster_" + region
	inGroup := "/subscriptions/" + subscription + "/resourceGroups/" + group + "/providers/"
	return Starter{
		ToInstall: "  sshPublicKey: {file: ~/.ssh/id_rsa.pub}\ninstall: {}\nnodePools: {default: {}}",
		Settings: []Setting{
			{"cloud", "azure", ""},
			{"cluster.name", "my-cluster", "put in your own values: az aks show prints them"},
			{"cluster.region", region, "location"},
			{"cluster.subscriptionId", subscription, ""},
			{"cluster.resourceGroup", "my-group", ""},
			{"cluster.nodeResourceGroup", group, ""},
			{"cluster.oidcIssuer", "https://" + region + ".oic.prod-aks.azure.com/TENANT/CLUSTER/", "oidcIssuerProfile.issuerUrl"},
			{"cluster.endpoint", "https://my-cluster.hcp." + region + ".azmk8s.io:443", "from fqdn"},
			{"cluster.kubeletIdentity.id", inGroup + "Microsoft.ManagedIdentity/userAssignedIdentities/my-cluster-agentpool", ""},
			{"cluster.kubeletIdentity.clientId", subscription, "both are in identityProfile.kubeletidentity"},
			{"cluster.network.cni", "overlay", "or node-subnet, or none: see networkProfile"},
			{"cluster.network.dataplane", "cilium", "or azure"},
			{"karpenter.version", release.Azure().Newest().String(), "picks the chart"},
			{"nodes.subnetId", inGroup + "Microsoft.Network/virtualNetworks/aks-vnet-00000000/subnets/aks-subnet", ""},
		},
	}
}

type onAzure struct {
	config *azure.Config
	parts  *azure.Parts
}

func buildAzure(config azure.Config, provider azure.ProviderConfig, request Request) (*Setup, error) {
	config.Provider, config.Prefix = provider, request.Prefix
	parts, err := newParts(config, request, azure.New, azure.NewModule)
	if err != nil {
		return nil, err
	}
	return &Setup{
		Parts: parts, own: onAzure{&config, parts}, Install: parts.Install, installConfig: config.Install, Release: parts.Release(),
		ClusterName: config.Cluster.Name, Base: config.Name.Or(config.Cluster.Name), Region: config.Cluster.Region,
	}, nil
}

func (onAzure) Policy() ([]byte, bool, error) {
	return nil, false, errors.New("policy is for AWS and Alibaba Cloud only: on Azure the controller has built-in roles, which docs/azure.md lists")
}

func (a onAzure) rootOnly() map[string]bool {
	install := a.config.Install
	return map[string]bool{
		"terraform.provider": !a.config.Provider.TenantID.IsZero(), "install.kubeconfig": hasKubeconfig(install),
		"install.context": install != nil && !hasKubeconfig(install) && !install.Context.IsZero(),
	}
}

func (a onAzure) holdings(s *Setup) Holdings {
	cluster, identity := a.config.Cluster, a.parts.Controller.ManagedIdentity
	h := Holdings{AccountKey: "cluster.subscriptionId as plain text", Realm: tf.Text("azure")}
	h.Account.ID, _ = cluster.SubscriptionID.Literal()
	h.Account.ID = strings.ToLower(h.Account.ID)
	h.named("the managed identity", identity.ResourceGroup, identity.Name, a.config.Controller.ManagedIdentity.Name, "controller.managedIdentity.name")
	h.Add("the node resource group", h.Realm, cluster.NodeResourceGroup, "cluster.nodeResourceGroup", "AKS makes one for each cluster")
	h.Add("the OIDC issuer", h.Realm, cluster.OIDCIssuer, "cluster.oidcIssuer", "AKS makes one for each cluster")
	h.release(s, tf.Format("%s/%s", cluster.ResourceGroup, cluster.Name))
	h.ignoreCase("")
	return h
}

func (a onAzure) steps(t todo) []string {
	token, namespace := a.config.Nodes.BootstrapToken, cmp.Or(a.config.Karpenter.Namespace, naming.DefaultNamespace)
	return slices.Concat(
		[]string{
			"Check that the cluster has workload identity turned on, and that Terraform's\nidentity may assign roles.",
			fmt.Sprintf("Create the Secret %s/%s, with a bootstrap\ntoken under the key %s, as docs/azure.md shows. The controller needs it to start.",
				namespace, cmp.Or(token.SecretName, naming.AzureTokenSecret), cmp.Or(token.KeyName, naming.AzureTokenKey)),
		},
		t.reach(hasKubeconfig(a.config.Install), "Run az aks get-credentials, since Helm uses the cluster's context in ~/.kube/config."),
		t.apply("Check that the root module's azurerm provider is for the cluster's\nsubscription, and is version 4.65 or later."),
		t.afterApply(withValues, "{}"),
	)
}
