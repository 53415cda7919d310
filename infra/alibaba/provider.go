package alibaba

import (
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

const providerName = "alicloud"

// ProviderConfig says how Terraform connects to Alibaba Cloud. It contains no secrets.
type ProviderConfig struct {
	// Alias makes every resource use the provider configuration `alicloud.ALIAS`. genhcl declares that configuration in
	// a root module; for a fragment, declare it yourself.
	Alias string `yaml:"alias" validate:"omitempty,label"`
	// Profile is the Alibaba Cloud CLI profile to use, on the machine that runs Terraform.
	Profile tf.String `yaml:"profile" validate:"omitempty,line"`
	// AssumeRole is a role in the cluster's account for Terraform to assume.
	AssumeRole AssumeRole `yaml:"assumeRole"`
}

// AssumeRole is the provider's assume_role block.
type AssumeRole struct {
	// RoleARN is the ARN of the role to assume.
	RoleARN tf.String `yaml:"roleArn" tf:"role_arn" validate:"omitempty,ramrolearn"`
	// SessionName names the session in ActionTrail.
	SessionName tf.String `yaml:"sessionName" tf:"session_name" validate:"omitempty,sessionname"`
	// ExternalID is the external ID that the role's trust policy requires.
	ExternalID tf.String `yaml:"externalId" tf:"external_id" validate:"omitempty,externalid"`
}

func (c ProviderConfig) validate() error {
	problems := check.Struct(c)
	if role := c.AssumeRole; role.RoleARN.IsZero() && (!role.SessionName.IsZero() || !role.ExternalID.IsZero()) {
		problems.Addf("assumeRole.roleArn", "is required")
	}
	return problems.Err()
}

// Provider configures Terraform's Alibaba Cloud provider.
type Provider struct {
	Alias      string     `tf:"alias"`
	Region     tf.String  `tf:"region"`
	Profile    tf.String  `tf:"profile"`
	AssumeRole AssumeRole `tf:"assume_role,block"`
}

// TerraformProvider implements [tf.Provider].
func (*Provider) TerraformProvider() string { return providerName }

func (s scope) provider() *Provider {
	return &Provider{
		Alias: s.Provider.Alias, Region: s.Cluster.Region, Profile: s.Provider.Profile,
		AssumeRole: s.Provider.AssumeRole,
	}
}
