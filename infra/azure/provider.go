package azure

import "github.com/genhcl/genhcl/tf"

const providerName = "azurerm"

// Provider configures Terraform's Azure provider.
type Provider struct {
	Alias          string    `tf:"alias"`
	SubscriptionID tf.String `tf:"subscription_id"`
	TenantID       tf.String `tf:"tenant_id"`
	// Registrations is "none", so that Terraform registers no resource providers. The cluster has already registered
	// the needed ones, and registering requires permissions on the whole subscription.
	Registrations string `tf:"resource_provider_registrations"`
	// Features is a block that the provider requires, even if it is empty.
	Features *struct{} `tf:"features,block"`
}

// TerraformProvider implements [tf.Provider].
func (*Provider) TerraformProvider() string { return providerName }

func (s scope) provider() *Provider {
	return &Provider{
		Alias: s.Provider.Alias, SubscriptionID: s.Cluster.SubscriptionID, TenantID: s.Provider.TenantID,
		Registrations: none, Features: &struct{}{},
	}
}
