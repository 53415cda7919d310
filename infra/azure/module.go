package azure

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// NewModule is like [New], but builds the parts for [Parts.Module]. Each identifier of the cluster that config leaves
// out becomes a variable of the module.
//
// The argument own declares your variables, which the config's expressions refer to. If your variable has the same name
// as a variable that genhcl defines, the module gets a single variable, which cannot be null.
func NewModule(config Config, own ...tf.Variable) (*Parts, error) {
	module := kinds.ModuleConfig{
		Inputs: config.inputs(), Own: own, Provider: providerName, Alias: config.Provider.Alias,
		Install: config.Install,
	}
	return kinds.NewModule(module, func(v kinds.Variables) (*Parts, error) { return build(config, v) })
}

// Module returns a reusable module: the variables from [NewModule], the resources and the outputs, without a provider
// configuration. [tf.Stack.ModuleHCL] returns its files.
func (p *Parts) Module() *tf.Stack {
	outline := p.outline()
	outline.Readme.Cloud = moduleProvider
	return outline.Module()
}

// moduleProvider is the README's example.
const moduleProvider = `provider "azurerm" {
  subscription_id = "01234567-89ab-cdef-0123-456789abcdef"
  features {}
}`

const moduleAbout = "# Karpenter %s on AKS\n\nThe identity and role assignments that Karpenter %[1]s needs for one " +
	"cluster. The azurerm provider\nthat the module gets must be for the cluster's subscription."

// moduleNeeds lists what a module's caller must have before the first apply.
func (c Config) moduleNeeds() []string {
	token := c.Nodes.BootstrapToken
	return []string{
		"A cluster with workload identity turned on, and an identity for Terraform that may assign roles.",
		"The Secret `" + cmp.Or(c.Karpenter.Namespace, naming.DefaultNamespace) + "/" +
			cmp.Or(token.SecretName, naming.AzureTokenSecret) + "`, with a bootstrap token under the key `" +
			cmp.Or(token.KeyName, naming.AzureTokenKey) + "`.",
	}
}

// inputs lists the module's variables. Never rename a variable, because callers of the module set it by name.
func (c *Config) inputs() []kinds.Input {
	const (
		nameForm  = "must be 1 to 63 letters, digits, - and _, starting and ending with a letter or digit"
		groupForm = "must be a resource group's name, not its ID"
		guidForm  = "must be a GUID"
	)
	cluster, installs, shape := &c.Cluster, c.Install != nil, check.ShapeOf
	return []kinds.Input{
		kinds.Text(&cluster.Name, "cluster_name", "The cluster's name in AKS.", shape("aksname"), nameForm),
		kinds.Text(&cluster.Region, "region", "The cluster's location.", shape("location"),
			"must be a location's short name, such as westeurope"),
		kinds.Text(&cluster.SubscriptionID, "subscription_id",
			"The cluster's subscription, which must be the provider's too.", shape("guid"), guidForm),
		kinds.Text(&cluster.ResourceGroup, "resource_group", "The name of the cluster's resource group.",
			shape("resourcegroup"), groupForm),
		kinds.Text(&cluster.NodeResourceGroup, "node_resource_group", "The cluster's node_resource_group.",
			shape("resourcegroup"), groupForm),
		kinds.Text(&cluster.OIDCIssuer, "oidc_issuer", "The cluster's oidc_issuer_url.",
			check.Shape{Pattern: "^https://.*/$"}, "must start with https:// and end with /, as AKS gives it"),
		kinds.Text(&cluster.KubeletIdentity.ID, "kubelet_identity_id", "The resource ID of the kubelet's identity.",
			check.Shape{Pattern: identityIDPattern}, "must be the resource ID of a user-assigned identity"),
		kinds.Text(&c.Nodes.SubnetID, "subnet_id", "The subnet of the cluster's nodes.",
			check.Shape{Pattern: subnetIDPattern}, "must be the resource ID of a subnet"),
		kinds.Text(&cluster.KubeletIdentity.ClientID, "kubelet_identity_client_id",
			"The client ID of the kubelet's identity.", shape("guid"), guidForm).If(installs),
		kinds.Text(&cluster.Endpoint, "cluster_endpoint", "Where nodes join: https://, the cluster's FQDN and :443.",
			shape("apiserver"), "must be a URL such as https://HOST:443").If(installs),
		kinds.Text(&c.Nodes.SSHPublicKey, "ssh_public_key", "The public key that goes on every node.",
			shape("sshpublickey"), "must start with ssh-rsa or ssh-ed25519").If(installs),
		kinds.Text(&c.Name, "name", "The base of derived names.", shape("aksname"),
			nameForm).Optional("it is the cluster's name"),
		kinds.Tags(&c.Tags, maxTags, maxTagKey, maxTagValue,
			kinds.ShapeCondition("key", check.Shape{Pattern: "^[^" + regexp.QuoteMeta(refusedInTagKey) + "]*$"}),
			fmt.Sprintf("must be at most %d, with keys of 1 to %d characters and none of %s, and values of up to %d",
				maxTags, maxTagKey, refusedInTagKey, maxTagValue)),
	}
}
