package cloud

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// azureCloud is self-hosted Karpenter on Azure Kubernetes Service (AKS).
type azureCloud struct {
	File[azure.Config, azure.ProviderConfig]
	*azure.Parts
}

var azureInfo = Info{
	Key: "azure", Name: "Azure", Releases: release.Azure().String(), Hints: azureHints(),
	Class: Class{
		APIVersion: "karpenter.azure.com/v1beta1", Kind: "AKSNodeClass",
		Finalizer: "karpenter.azure.com/termination", HashPrefix: "karpenter.azure.com/aksnodeclass-hash",
	},
	ExpressionFixes: map[string]string{
		"azurerm_user_assigned_identity.": "apply first, and put the output controller_client_id in " +
			"controller.managedIdentity.clientId",
	},
}

func (*azureCloud) Info() *Info { return &azureInfo }

func (*azureCloud) New() Cloud { return &azureCloud{} }

func (*azureCloud) Starter(region string) Starter {
	const exampleID = "00000000-0000-0000-0000-000000000000"
	region = cmp.Or(region, "westeurope")
	group := "MC_my-group_my-cluster_" + region
	inGroup := "/subscriptions/" + exampleID + "/resourceGroups/" + group + "/providers/"
	issuer := "https://" + region + ".oic.prod-aks.azure.com/TENANT/CLUSTER/"
	kubeletIdentity := inGroup + "Microsoft.ManagedIdentity/userAssignedIdentities/my-cluster-agentpool"
	return Starter{
		ToInstall: "  sshPublicKey: {file: ~/.ssh/id_rsa.pub}\ninstall: {}\nnodePools: {default: {}}",
		Settings: []Setting{
			{"cloud", "azure", ""},
			{"cluster.name", "my-cluster", "put in your own values: az aks show prints them"},
			{"cluster.region", region, "location"},
			{"cluster.subscriptionId", exampleID, ""},
			{"cluster.resourceGroup", "my-group", ""},
			{"cluster.nodeResourceGroup", group, ""},
			{"cluster.oidcIssuer", issuer, "oidcIssuerProfile.issuerUrl"},
			{"cluster.endpoint", "https://my-cluster.hcp." + region + ".azmk8s.io:443", "from fqdn"},
			{"cluster.kubeletIdentity.id", kubeletIdentity, ""},
			{"cluster.kubeletIdentity.clientId", exampleID, "both are in identityProfile.kubeletidentity"},
			{"cluster.network.cni", "overlay", "or node-subnet, or none: see networkProfile"},
			{"cluster.network.dataplane", "cilium", "or azure"},
			{"karpenter.version", release.Azure().Newest().String(), "picks the chart"},
			{"nodes.subnetId", inGroup + "Microsoft.Network/virtualNetworks/aks-vnet-00000000/subnets/aks-subnet", ""},
		},
	}
}

func (a *azureCloud) build(c *Cluster, variables []tf.Variable) (err error) {
	config := &a.Config
	config.Provider, config.Prefix = a.Terraform.Provider, a.Terraform.Output.Prefix
	config.Variables = a.Terraform.Output.declared()
	if c.Kind == Module {
		a.Parts, err = azure.NewModule(*config, variables...)
	} else {
		a.Parts, err = azure.New(*config)
	}
	if err != nil {
		return err
	}
	c.Release, c.install, c.installConfig = a.Release(), a.Install, config.Install
	c.ClusterName, c.Base, c.Region = config.Cluster.Name, config.Name.Or(config.Cluster.Name), config.Cluster.Region
	return nil
}

// OnAzure is like [Cluster.OnAWS], for Azure.
func (c *Cluster) OnAzure() (azure.Config, *azure.Parts, bool) {
	if a, ok := c.Cloud.(*azureCloud); ok {
		return a.Config, a.Parts, true
	}
	return azure.Config{}, nil, false
}

func (*azureCloud) Policy() (json.Marshaler, bool, error) {
	return nil, false, errors.New("policy is for AWS and Alibaba Cloud only: " +
		"on Azure the controller has built-in roles, which docs/how-to/set-up-azure.md lists")
}

func (a *azureCloud) rootOnlyKeys() map[string]bool {
	install := a.Config.Install
	return map[string]bool{
		"terraform.provider": !a.Config.Provider.TenantID.IsZero(),
		"install.context":    install != nil && !hasKubeconfig(install) && !install.Context.IsZero(),
	}
}

func (a *azureCloud) claims(c *Cluster) Claims {
	cluster, identity, everywhere := a.Config.Cluster, a.Controller.ManagedIdentity, tf.Text("azure")
	subscription, _ := cluster.SubscriptionID.Literal()
	claims := Claims{
		Account:    Account{ID: strings.ToLower(subscription)},
		AccountKey: "cluster.subscriptionId to a literal value", IDScope: everywhere,
	}
	claims.addNamed("the managed identity", identity.ResourceGroup, identity.Name,
		a.Config.Controller.ManagedIdentity.Name, "controller.managedIdentity.name")
	const fix = "AKS creates one for each cluster, so use the value that az aks show prints"
	claims.Add("the node resource group", everywhere, cluster.NodeResourceGroup, "cluster.nodeResourceGroup", fix)
	claims.Add("the OIDC issuer", everywhere, cluster.OIDCIssuer, "cluster.oidcIssuer", fix)
	claims.addHelmRelease(c, tf.Format("%s/%s", cluster.ResourceGroup, cluster.Name))
	claims.ignoreCase("")
	return claims
}

func (a *azureCloud) steps(r run) []string {
	token, namespace := a.Config.Nodes.BootstrapToken, cmp.Or(a.Config.Karpenter.Namespace, naming.DefaultNamespace)
	secret, key := cmp.Or(token.SecretName, naming.AzureTokenSecret), cmp.Or(token.KeyName, naming.AzureTokenKey)
	var before []string
	if r.isNew() {
		before = append(before,
			"Check that the cluster has workload identity turned on, and that Terraform's\nidentity may assign roles.")
	}
	if r.isNew(helmRelease, secret, key) {
		before = append(before, fmt.Sprintf("Create the Secret %s/%s, with a bootstrap\n"+
			"token under the key %s, as docs/how-to/set-up-azure.md shows. The controller needs it to start.",
			namespace, secret, key))
	}
	helm := r.helmAccessSteps("Run az aks get-credentials, since Helm uses the cluster's context in ~/.kube/config.")
	return r.aroundApply(slices.Concat(before, helm),
		"Check that the root module's azurerm provider is for the cluster's\n"+
			"subscription, and is version 4.65 or later.",
		r.installSteps(installWithValues, "{}"))
}

// azureHints returns [Info.Hints] for Azure. Most hints are for kubelet and boot script settings that an AKSNodeClass
// cannot change. Users may know those settings from another cloud's node class, or from the Azure provider's source.
func azureHints() map[string]string {
	const (
		fixed       = "is fixed by Karpenter for Azure, "
		notPassedOn = fixed + "whose boot script does not pass it on outside AKS's managed mode; remove it"
	)
	hints := map[string]string{
		"nodes.bootstrapToken.token":    secretHint + "put the token in a Kubernetes Secret, and set secretName",
		"nodeClasses.*.kubelet.maxPods": "is not under kubelet on Azure; move it up one level",
		"nodeClasses.*.subnetID":        "is called vnetSubnetID in an AKSNodeClass",
		"nodeClasses.*.kubeletConfig":   "is called kubelet in an AKSNodeClass",
	}
	for _, row := range []struct{ keys, why string }{
		{"kubeReserved", fixed + "which computes it from the machine's size; remove it"},
		{"systemReserved", fixed + "at zero; remove it"},
		{"evictionHard", fixed + "at 750Mi of memory.available; remove it"},
		{"evictionSoft evictionSoftGracePeriod evictionMaxPodGracePeriod", fixed +
			"which sets no soft eviction; remove it"},
		{"clusterDNS", fixed + "at the address of the Service kube-dns; remove it"},
		{"podsPerCore", fixed + "which sets no such limit; use maxPods"},
		{"failSwapOn linuxOSConfig localDNS artifactStreaming", notPassedOn},
		{"userData customData", fixed + "which writes the whole boot script; remove it"},
		{"imageID imageVersion", fixed + "which takes the newest image of the imageFamily; remove it"},
		{"caBundle", fixed + "which takes it from the controller's own connection; remove it"},
		{"clusterName", fixed + "at cluster.name; remove it"},
		{"clusterEndpoint", fixed + "at cluster.endpoint; remove it"},
		{"gpuNode gpuDriverVersion gpuDriverType gpuImageSHA", fixed + "by the machine's size; " +
			"pick GPUs with the pool's sku-gpu requirements, or set gpu.mode to None and install your own driver"},
		{"taints startupTaints", "belongs to the node pool; move it under template.spec there"},
		{"labels", "belongs to the node pool; move it under template.metadata there"},
	} {
		for key := range strings.FieldsSeq(row.keys) {
			hints["nodeClasses.*."+key], hints["nodeClasses.*.kubelet."+key] = row.why, row.why
		}
	}
	return hints
}
