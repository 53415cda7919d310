package azure

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Config describes Karpenter on one AKS cluster. genhcl looks nothing up, because the cluster's data source would write
// the cluster's credentials to the state.
type Config struct {
	// Name is the text that resource names are derived from. The default is the cluster's name.
	Name tf.String `yaml:"name" validate:"omitempty,aksname"`
	// Cluster describes the AKS cluster. `az aks show` prints these values. See
	// docs/how-to/set-up-azure.md#the-clusters-values.
	Cluster Cluster `yaml:"cluster"`
	// Karpenter sets the Karpenter version, and the controller's namespace and service account.
	Karpenter Karpenter `yaml:"karpenter"`
	// Controller configures the identity of Karpenter's pods.
	Controller ControllerConfig `yaml:"controller"`
	// Nodes configures where Karpenter's nodes launch, and how they join the cluster.
	Nodes Nodes `yaml:"nodes"`
	// Tags are added to the controller's managed identity.
	Tags tf.Map `yaml:"tags" validate:"azuretags"`
	// Install makes Terraform install Karpenter and its pools with Helm. Without it, no Helm release is created. See
	// docs/how-to/configure-the-controller.md.
	Install *chart.Config `yaml:"install" validate:"-"`
	// NodeClasses maps each AKSNodeClass's name to its spec. If a pool needs the class `default` and you define none,
	// genhcl creates it.
	NodeClasses map[string]NodeClass `yaml:"nodeClasses"`
	// NodePools maps each pool's name to its spec. An empty spec, `{}`, gets the defaults. See
	// docs/how-to/configure-node-pools.md.
	NodePools map[string]nodepool.Spec `yaml:"nodePools"`
	// NodeOverlays maps each overlay's name to its spec. An overlay changes the price or the resources that Karpenter
	// assumes for some instance types, and turns on the feature gate `nodeOverlay`.
	// See docs/how-to/choose-instance-types.md#overlays.
	NodeOverlays map[string]nodeoverlay.Spec `yaml:"nodeOverlays"`
	// Provider is terraform.provider in a config file.
	Provider ProviderConfig `validate:"-"`
	// Prefix is terraform.prefix in a config file. Each cluster in a stack needs a different prefix.
	Prefix string
	// Variables is terraform.variables in a config file. A variable gets its validation, and a type and a description
	// if it has none, from the fields that use it. [Parts.Root], [Parts.Fragment] and [Parts.Module] declare them.
	Variables []tf.Variable
}

// Cluster describes the AKS cluster. It must have an OIDC issuer, workload identity and a managed identity.
type Cluster struct {
	// Name is the cluster's name in AKS.
	Name tf.String `yaml:"name" validate:"required,aksname"`
	// Region is the cluster's location, such as `westeurope`.
	Region tf.String `yaml:"region" validate:"required,location"`
	// SubscriptionID is the ID of the cluster's subscription.
	SubscriptionID tf.String `yaml:"subscriptionId" validate:"required,guid"`
	// ResourceGroup is the name of the cluster's resource group.
	ResourceGroup tf.String `yaml:"resourceGroup" validate:"required,resourcegroup"`
	// NodeResourceGroup is the name of the resource group that AKS created for the cluster's nodes.
	NodeResourceGroup tf.String `yaml:"nodeResourceGroup" validate:"required,resourcegroup"`
	// OIDCIssuer is the URL of the cluster's OIDC issuer, exactly as AKS shows it.
	OIDCIssuer tf.String `yaml:"oidcIssuer" validate:"required,aksissuer"`
	// Endpoint is the API server URL that nodes join: `https://`, the cluster's FQDN and `:443`. Required to install
	// the chart.
	Endpoint tf.String `yaml:"endpoint" validate:"omitempty,apiserver"`
	// KubeletIdentity is the identity that nodes run as.
	KubeletIdentity KubeletIdentity `yaml:"kubeletIdentity"`
	// Network describes the cluster's pod network.
	Network Network `yaml:"network"`
}

// KubeletIdentity is the managed identity of the cluster's nodes.
type KubeletIdentity struct {
	// ID is the resource ID of the kubelet's identity.
	ID tf.String `yaml:"id" validate:"required,identityid"`
	// ClientID is the client ID of the kubelet's identity. Required to install the chart.
	ClientID tf.String `yaml:"clientId" validate:"omitempty,guid"`
}

// Network describes the cluster's pod network. It has no defaults, because nodes that are configured for the wrong
// network join the cluster and then fail.
type Network struct {
	// CNI is the network plugin: `overlay` for Azure CNI Overlay, `node-subnet` for Azure CNI with pods in the nodes'
	// subnet, or `none` if you install your own. Karpenter does not support kubenet.
	CNI string `yaml:"cni" validate:"required,oneof=overlay node-subnet none"`
	// Dataplane is the cluster's network dataplane. Required with Azure CNI.
	Dataplane string `yaml:"dataplane" validate:"omitempty,oneof=azure cilium"`
	// Policy is the network policy engine, if there is one. Karpenter does not support Calico.
	Policy string `yaml:"policy" validate:"omitempty,oneof=none azure cilium"`
	// VNetGUID is the virtual network's `resourceGuid`. With `overlay`, the controller needs this GUID. If you leave it
	// out, the controller gets a role that lets it read the GUID from the virtual network.
	VNetGUID tf.String `yaml:"vnetGuid" validate:"omitempty,guid"`
}

const overlay, cilium, none = "overlay", "cilium", "none"

// Karpenter says which release of Karpenter will run, and in which namespace and service account.
type Karpenter struct {
	// Version is the version of Karpenter for Azure, such as `1.14.2`. With `install`, it must include the patch. It
	// has no default.
	Version string `yaml:"version" validate:"required,release"`
	// TreatAs lets you use a release that is newer than genhcl knows, by treating it as this minor, such as `"1.14"`.
	// The chart is still installed at `version`. See docs/reference/config-file.md#a-release-that-genhcl-does-not-know.
	TreatAs string `yaml:"treatAs" validate:"omitempty,minor"`
	// Namespace is the namespace of the controller's pods. The default is `kube-system`.
	Namespace string `yaml:"namespace" validate:"omitempty,namespace"`
	// ServiceAccount is the service account of the controller's pods. The default is `karpenter`.
	ServiceAccount string `yaml:"serviceAccount" validate:"omitempty,serviceaccount"`
}

// ControllerConfig configures the identity of Karpenter's pods.
type ControllerConfig struct {
	// ManagedIdentity configures the user-assigned identity that genhcl creates for the controller.
	ManagedIdentity ManagedIdentityConfig `yaml:"managedIdentity"`
}

// ManagedIdentityConfig configures the controller's identity.
type ManagedIdentityConfig struct {
	// Name is the identity's name. The default is derived from the top-level `name`, or from the cluster's name.
	Name tf.String `yaml:"name" validate:"omitempty,identityname"`
	// ResourceGroup is an existing resource group to create the identity in. The default is the cluster's group.
	ResourceGroup tf.String `yaml:"resourceGroup" validate:"omitempty,resourcegroup"`
	// ClientID is the identity's client ID, which `genhcl manifests --values` needs. Copy it from the output
	// `controller_client_id` of an earlier apply. Terraform checks that the ID still matches the identity.
	ClientID string `yaml:"clientId" validate:"omitempty,guid"`
}

// Nodes configures where Karpenter's nodes launch, and how they join the cluster.
type Nodes struct {
	// SubnetID is the subnet of the cluster's existing nodes. It is also the default subnet of every node class.
	SubnetID tf.String `yaml:"subnetId" validate:"required,azuresubnetid"`
	// SSHPublicKey is the SSH public key that every node gets. Required to install the chart. In a config file, `{file:
	// PATH}` reads the key from a file.
	SSHPublicKey tf.String `yaml:"sshPublicKey" validate:"omitempty,sshpublickey" load:"included"`
	// BootstrapToken names the Secret that you create with the token that nodes use to join. Never put the token itself
	// here. See docs/how-to/set-up-azure.md#the-bootstrap-token.
	BootstrapToken BootstrapToken `yaml:"bootstrapToken"`
}

// BootstrapToken names a Secret in the controller's namespace.
type BootstrapToken struct {
	// SecretName is the Secret's name. The default is `karpenter-bootstrap-token`.
	SecretName string `yaml:"secretName" validate:"omitempty,secretname"`
	// KeyName is the key in the Secret that contains the token. The default is `token`.
	KeyName string `yaml:"keyName" validate:"omitempty,secretkey"`
}

// withDefaults returns a copy with the default names filled in.
func (b BootstrapToken) withDefaults() BootstrapToken {
	return BootstrapToken{cmp.Or(b.SecretName, naming.AzureTokenSecret), cmp.Or(b.KeyName, naming.AzureTokenKey)}
}

// ProviderConfig says how Terraform connects to Azure. It contains no secrets.
type ProviderConfig struct {
	// Alias makes every resource use the provider configuration `azurerm.ALIAS`. genhcl declares that configuration in
	// a root module; for a fragment, declare it yourself.
	Alias string `yaml:"alias" validate:"omitempty,label"`
	// TenantID is the tenant to sign in to. The default comes from the environment or from the Azure CLI.
	TenantID tf.String `yaml:"tenantId" validate:"omitempty,guid"`
}
