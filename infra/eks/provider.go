package eks

import (
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// ProviderConfig says how Terraform reaches AWS. It holds no secret.
type ProviderConfig struct {
	// Alias makes every resource use the provider configuration `aws.ALIAS`. A root
	// declares it; for a fragment, you do.
	Alias string `yaml:"alias" validate:"omitempty,label"`
	// Profile is a profile in the AWS config of whoever runs Terraform.
	Profile tf.String `yaml:"profile" validate:"omitempty,line"`
	// AssumeRole is a role to assume, in the cluster's account.
	AssumeRole AssumeRole `yaml:"assumeRole"`
	// DefaultTags are the provider's default tags, which reach your own resources
	// in the same folder too.
	DefaultTags tf.Map `yaml:"defaultTags" validate:"tags" load:"wrapped"`
	// IgnoreTags names the tags that something else manages.
	IgnoreTags IgnoreTags `yaml:"ignoreTags"`
	// UseFIPSEndpoint makes the provider call FIPS endpoints.
	UseFIPSEndpoint bool `yaml:"useFipsEndpoint"`
}

// AssumeRole is the provider's assume_role block.
type AssumeRole struct {
	// RoleARN is the role.
	RoleARN tf.String `yaml:"roleArn" tf:"role_arn" validate:"omitempty,rolearn"`
	// SessionName names the session in CloudTrail.
	SessionName tf.String `yaml:"sessionName" tf:"session_name" validate:"omitempty,sessionname"`
	// ExternalID is the external ID that the role's trust asks for.
	ExternalID tf.String `yaml:"externalId" tf:"external_id" validate:"omitempty,externalid"`
	// Duration is how long the session lasts, from 15m to 12h.
	Duration string `yaml:"duration" tf:"duration" validate:"omitempty,duration"`
}

// IgnoreTags is the provider's ignore_tags block.
type IgnoreTags struct {
	// Keys are whole keys.
	Keys []string `yaml:"keys" tf:"keys" load:"verbatim"`
	// KeyPrefixes are the starts of keys.
	KeyPrefixes []string `yaml:"keyPrefixes" tf:"key_prefixes" load:"verbatim"`
}

func (c ProviderConfig) validate(home facts.Home) error {
	problems := check.Struct(c)
	role := c.AssumeRole
	problems.Nest("assumeRole.roleArn", home.Check(role.RoleARN))
	if role.RoleARN.IsZero() && (!role.SessionName.IsZero() || !role.ExternalID.IsZero() || role.Duration != "") {
		problems.Addf("assumeRole.roleArn", "is required")
	}
	return problems.Err()
}

// Provider configures Terraform's AWS provider.
type Provider struct {
	Alias             string      `tf:"alias"`
	Region            tf.String   `tf:"region"`
	Profile           tf.String   `tf:"profile"`
	AllowedAccountIDs tf.List     `tf:"allowed_account_ids"`
	UseFIPSEndpoint   bool        `tf:"use_fips_endpoint"`
	AssumeRole        AssumeRole  `tf:"assume_role,block"`
	DefaultTags       DefaultTags `tf:"default_tags,block"`
	IgnoreTags        IgnoreTags  `tf:"ignore_tags,block"`
}

// DefaultTags is the provider's default_tags block.
type DefaultTags struct {
	Tags tf.Map `tf:"tags"`
}

// TerraformProvider implements [tf.Provider].
func (*Provider) TerraformProvider() string { return "aws" }

// Provider returns a provider for the cluster's region. If the config names the
// account, the provider refuses any other: the policies' ARNs would be wrong there.
func (s *Scope) Provider() *Provider {
	if s.Err() != nil {
		return nil // which a stack refuses to write
	}
	given := s.Config.Provider
	provider := &Provider{
		Alias: given.Alias, Region: s.Region, Profile: given.Profile, UseFIPSEndpoint: given.UseFIPSEndpoint, AssumeRole: given.AssumeRole,
		IgnoreTags: IgnoreTags{Keys: append([]string(nil), given.IgnoreTags.Keys...), KeyPrefixes: append([]string(nil), given.IgnoreTags.KeyPrefixes...)},
	}
	if !given.DefaultTags.IsEmpty() {
		provider.DefaultTags.Tags = given.DefaultTags
	}
	if account, ok := s.Account.Literal(); ok {
		provider.AllowedAccountIDs = tf.TextList(account)
	}
	return provider
}

// AddTo adds what every part needs: version constraints and, if the config does
// not spell out the account, its lookup. The parts call it themselves.
func (s *Scope) AddTo(stack *tf.Stack) {
	if s == nil {
		return
	}
	stack.RequireTerraform(kinds.Terraform)
	stack.RequireProvider(tf.Requirement{Name: "aws", Source: "hashicorp/aws", Version: ">= 5.100, < 7.0"})
	if s.caller != nil {
		stack.Add(s.caller)
	}
}
