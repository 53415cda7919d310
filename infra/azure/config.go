package azure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Config describes Karpenter on one AKS cluster. Nothing is looked up, since the
// cluster's data source would write its credentials to the state.
type Config struct {
	// Name is the base of derived names. The default is the cluster's name.
	Name tf.String `yaml:"name" validate:"omitempty,aksname"`
	// Cluster is the AKS cluster. `az aks show` prints its values. See docs/azure.md#the-clusters-values.
	Cluster Cluster `yaml:"cluster"`
	// Karpenter says which release will run, and as whom.
	Karpenter Karpenter `yaml:"karpenter"`
	// Controller is the identity of Karpenter's pods.
	Controller ControllerConfig `yaml:"controller"`
	// Nodes says where Karpenter's nodes launch, and how they join.
	Nodes Nodes `yaml:"nodes"`
	// Tags go on the controller's identity.
	Tags tf.Map `yaml:"tags" validate:"azuretags"`
	// Install has Terraform install Karpenter, with its pools. Without it no Helm release is made. See docs/install.md.
	Install *chart.Config `yaml:"install" validate:"-"`
	// NodeClasses maps each AKSNodeClass's name to its spec. If a pool needs one called `default`, it is made.
	NodeClasses map[string]NodeClass `yaml:"nodeClasses"`
	// NodePools maps each pool's name to its spec; `{}` will do. See docs/node-pools.md.
	NodePools map[string]nodepool.Spec `yaml:"nodePools"`
	// Provider is terraform.provider in a config file.
	Provider ProviderConfig `validate:"-"`
	// Prefix is terraform.prefix in a config file. Each cluster in a stack needs its own.
	Prefix string
}

// Cluster describes the AKS cluster. It must have an OIDC issuer, workload identity and a managed identity.
type Cluster struct {
	// Name is the cluster's name in AKS.
	Name tf.String `yaml:"name" validate:"required,aksname"`
	// Region is its location, such as `westeurope`.
	Region tf.String `yaml:"region" validate:"required,location"`
	// SubscriptionID is its subscription.
	SubscriptionID tf.String `yaml:"subscriptionId" validate:"required,guid"`
	// ResourceGroup is the name of the group that it is in.
	ResourceGroup tf.String `yaml:"resourceGroup" validate:"required,resourcegroup"`
	// NodeResourceGroup is the name of the group that AKS made for its nodes.
	NodeResourceGroup tf.String `yaml:"nodeResourceGroup" validate:"required,resourcegroup"`
	// OIDCIssuer is its issuer's URL, exactly as AKS gives it.
	OIDCIssuer tf.String `yaml:"oidcIssuer" validate:"required,aksissuer"`
	// Endpoint is where nodes join: `https://`, the cluster's FQDN and `:443`. The chart needs it.
	Endpoint tf.String `yaml:"endpoint" validate:"omitempty,apiserver"`
	// KubeletIdentity is the identity that nodes run as.
	KubeletIdentity KubeletIdentity `yaml:"kubeletIdentity"`
	// Network is how the cluster's pods are networked.
	Network Network `yaml:"network"`
}

// KubeletIdentity is the managed identity of the cluster's nodes.
type KubeletIdentity struct {
	// ID is its resource ID.
	ID tf.String `yaml:"id" validate:"required,identityid"`
	// ClientID is its client ID. The chart needs it.
	ClientID tf.String `yaml:"clientId" validate:"omitempty,guid"`
}

// Network is how the cluster's pods are networked. It has no defaults, since nodes that
// are set up for another network join and then fail.
type Network struct {
	// CNI is Azure CNI Overlay, Azure CNI with the pods in the nodes' subnet, or your own. Karpenter does not support kubenet.
	CNI string `yaml:"cni" validate:"required,oneof=overlay node-subnet none"`
	// Dataplane is required with Azure CNI.
	Dataplane string `yaml:"dataplane" validate:"omitempty,oneof=azure cilium"`
	// Policy is the network policy engine, if there is one. Karpenter does not support Calico.
	Policy string `yaml:"policy" validate:"omitempty,oneof=none azure cilium"`
	// VNetGUID is the virtual network's `resourceGuid`. With it the controller of an overlay cluster need not read that network.
	VNetGUID tf.String `yaml:"vnetGuid" validate:"omitempty,guid"`
}

const overlay, cilium, none = "overlay", "cilium", "none"

// Karpenter says which release of the controller will run, and as whom.
type Karpenter struct {
	// Version is that of Karpenter for Azure, such as `1.14.2`; `install` needs the patch. It has no default.
	Version string `yaml:"version" validate:"required,release"`
	// TreatAs is for a release newer than genhcl knows: take this minor's facts, such as `"1.14"`.
	// The chart keeps the version that you give. See docs/config.md#a-release-that-genhcl-does-not-know.
	TreatAs string `yaml:"treatAs" validate:"omitempty,minor"`
	// Namespace holds the controller's pods. The default is `kube-system`.
	Namespace string `yaml:"namespace" validate:"omitempty,namespace"`
	// ServiceAccount is what the pods run as. The default is `karpenter`.
	ServiceAccount string `yaml:"serviceAccount" validate:"omitempty,serviceaccount"`
}

// ControllerConfig configures the identity of Karpenter's pods.
type ControllerConfig struct {
	// ManagedIdentity is the user-assigned identity that genhcl makes.
	ManagedIdentity ManagedIdentityConfig `yaml:"managedIdentity"`
}

// ManagedIdentityConfig configures the controller's identity.
type ManagedIdentityConfig struct {
	// Name is derived by default.
	Name tf.String `yaml:"name" validate:"omitempty,identityname"`
	// ResourceGroup holds it, and must exist. The default is the cluster's.
	ResourceGroup tf.String `yaml:"resourceGroup" validate:"omitempty,resourcegroup"`
	// ClientID is the output `controller_client_id` of an earlier apply, for `genhcl manifests --values`.
	// Terraform checks that it is still the identity's.
	ClientID string `yaml:"clientId" validate:"omitempty,guid"`
}

// Nodes says where Karpenter's nodes launch, and how they join.
type Nodes struct {
	// SubnetID is the subnet of the cluster's own nodes, and of each class that names none.
	SubnetID tf.String `yaml:"subnetId" validate:"required,azuresubnetid"`
	// SSHPublicKey goes on every node. The chart needs it. In a file, `{file: PATH}` reads it from another.
	SSHPublicKey tf.String `yaml:"sshPublicKey" validate:"omitempty,sshpublickey" load:"included"`
	// BootstrapToken names your Secret with the token by which nodes join. It never takes the token.
	// See docs/azure.md#the-bootstrap-token.
	BootstrapToken BootstrapToken `yaml:"bootstrapToken"`
}

// BootstrapToken names a Secret in the controller's namespace.
type BootstrapToken struct {
	// SecretName is its name. The default is `karpenter-bootstrap-token`.
	SecretName string `yaml:"secretName" validate:"omitempty,secretname"`
	// KeyName is the name of its key that holds the token. The default is `token`.
	KeyName string `yaml:"keyName" validate:"omitempty,secretkey"`
}

// filled returns the reference with its defaults.
func (b BootstrapToken) filled() BootstrapToken {
	return BootstrapToken{cmp.Or(b.SecretName, naming.AzureTokenSecret), cmp.Or(b.KeyName, naming.AzureTokenKey)}
}

// ProviderConfig says how Terraform reaches Azure. It holds no secret.
type ProviderConfig struct {
	// Alias makes every resource use the provider configuration `azurerm.ALIAS`. A root
	// declares it; for a fragment, you do.
	Alias string `yaml:"alias" validate:"omitempty,label"`
	// TenantID is the tenant to sign in to. The default is that of the environment, or of the Azure CLI.
	TenantID tf.String `yaml:"tenantId" validate:"omitempty,guid"`
}

func (c Config) validate() check.Problems {
	problems := check.Struct(c)
	problems.Nest("terraform.provider", check.Struct(c.Provider).Err())
	problems.Nest("cluster.network", c.Cluster.Network.contradictions())
	if sameText(c.Cluster.ResourceGroup, c.Cluster.NodeResourceGroup) {
		problems.Addf("cluster.nodeResourceGroup", "is the cluster's own group; give the one that AKS made, whose name usually starts with MC_")
	}
	_, literal := c.Cluster.SubscriptionID.Literal()
	if subnet, known := parseID(c.Nodes.SubnetID); known && literal && !sameText(tf.Text(subnet.subscription), c.Cluster.SubscriptionID) {
		problems.Addf("nodes.subnetId", "is not in the cluster's subscription, %s, the only one in which Karpenter looks", c.Cluster.SubscriptionID)
	}
	return problems
}

func (n Network) contradictions() error {
	var problems check.Problems
	switch {
	case n.CNI == "":
	case n.CNI == none:
		problems.Refuse(map[string]bool{"dataplane": n.Dataplane != "", "policy": n.Policy != "" && n.Policy != none}, "is Azure CNI's, but cni is none; remove it")
	case n.Dataplane == "":
		problems.Addf("dataplane", "is required with Azure CNI: azure or cilium")
	case n.Policy != "" && n.Policy != none && n.Policy != n.Dataplane:
		problems.Addf("policy", "is %s, which AKS does not run on the dataplane %s", n.Policy, n.Dataplane)
	}
	return problems.Err()
}

func (c Config) warnings() (warnings check.Problems) {
	region, _ := c.Cluster.Region.Literal()
	if strings.HasPrefix(region, "china") || strings.HasPrefix(region, "usgov") || strings.HasPrefix(region, "usdod") {
		warnings.Addf("cluster.region", "is in a sovereign cloud, and genhcl writes for the public one; "+
			"at least set ARM_ENVIRONMENT for Terraform, and ARM_CLOUD in install.values.controller.env")
	}
	issuer, _ := c.Cluster.OIDCIssuer.Literal()
	if named, _, found := strings.Cut(strings.TrimPrefix(issuer, "https://"), ".oic."); found && region != "" && named != region {
		warnings.Addf("cluster.oidcIssuer", "names the region %s, and the cluster is in %s; is it another cluster's?", named, region)
	}
	identity := c.Controller.ManagedIdentity
	replacing := map[string]tf.String{
		"name": c.Name, "cluster.name": c.Cluster.Name, "cluster.region": c.Cluster.Region, "cluster.subscriptionId": c.Cluster.SubscriptionID,
		"cluster.resourceGroup": c.Cluster.ResourceGroup, "cluster.nodeResourceGroup": c.Cluster.NodeResourceGroup,
		"cluster.kubeletIdentity.id": c.Cluster.KubeletIdentity.ID, "nodes.subnetId": c.Nodes.SubnetID,
		"controller.managedIdentity.name": identity.Name, "controller.managedIdentity.resourceGroup": identity.ResourceGroup,
	}
	for _, field := range slices.Sorted(maps.Keys(replacing)) {
		warnings.Nest(field, check.DataSourceWarning(replacing[field]))
	}
	return warnings
}
