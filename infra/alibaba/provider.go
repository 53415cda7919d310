package alibaba

import (
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

const providerName = "alicloud"

// ProviderConfig says how Terraform reaches Alibaba Cloud. It holds no secret.
type ProviderConfig struct {
	// Alias makes every resource use the provider configuration `alicloud.ALIAS`. A root
	// declares it; for a fragment, you do.
	Alias string `yaml:"alias" validate:"omitempty,label"`
	// Profile is a profile of the Alibaba Cloud CLI of whoever runs Terraform.
	Profile tf.String `yaml:"profile" validate:"omitempty,line"`
	// AssumeRole is a role to assume, in the cluster's account.
	AssumeRole AssumeRole `yaml:"assumeRole"`
}

// AssumeRole is the provider's assume_role block.
type AssumeRole struct {
	// RoleARN is the role.
	RoleARN tf.String `yaml:"roleArn" tf:"role_arn" validate:"omitempty,ramrolearn"`
	// SessionName names the session in ActionTrail.
	SessionName tf.String `yaml:"sessionName" tf:"session_name" validate:"omitempty,sessionname"`
	// ExternalID is the external ID that the role's trust asks for.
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
	return &Provider{Alias: s.Provider.Alias, Region: s.Cluster.Region, Profile: s.Provider.Profile, AssumeRole: s.Provider.AssumeRole}
}
