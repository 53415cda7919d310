package eks

import (
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// ProviderConfig configures how Terraform connects to AWS. It contains no secrets.
type ProviderConfig struct {
	// Alias makes every resource use the provider configuration `aws.ALIAS`. A root module declares that configuration.
	// If the output is a fragment of your own module, you must declare the configuration yourself.
	Alias string `yaml:"alias" validate:"omitempty,label"`
	// Profile is the name of a profile in the AWS config of the user who runs Terraform.
	Profile tf.String `yaml:"profile" validate:"omitempty,line"`
	// AssumeRole is a role in the cluster's account for Terraform to assume.
	AssumeRole AssumeRole `yaml:"assumeRole"`
	// DefaultTags are the provider's default tags. They also apply to your own resources in the same folder.
	DefaultTags tf.Map `yaml:"defaultTags" validate:"tags" load:"wrapped"`
	// IgnoreTags lists the tags that Terraform must leave alone, because another tool manages them.
	IgnoreTags IgnoreTags `yaml:"ignoreTags"`
	// UseFIPSEndpoint makes the provider call FIPS endpoints.
	UseFIPSEndpoint bool `yaml:"useFipsEndpoint"`
}

// AssumeRole is the provider's assume_role block.
type AssumeRole struct {
	// RoleARN is the ARN of the role to assume.
	RoleARN tf.String `yaml:"roleArn" tf:"role_arn" validate:"omitempty,rolearn"`
	// SessionName is the name of the session, as shown in CloudTrail.
	SessionName tf.String `yaml:"sessionName" tf:"session_name" validate:"omitempty,sessionname"`
	// ExternalID is the external ID that the role's trust policy requires.
	ExternalID tf.String `yaml:"externalId" tf:"external_id" validate:"omitempty,externalid"`
	// Duration is how long the session lasts, from 15m to 12h.
	Duration string `yaml:"duration" tf:"duration" validate:"omitempty,duration"`
}

// IgnoreTags is the provider's ignore_tags block.
type IgnoreTags struct {
	// Keys are the tag keys to ignore.
	Keys []string `yaml:"keys" tf:"keys" load:"verbatim"`
	// KeyPrefixes are the prefixes of the tag keys to ignore.
	KeyPrefixes []string `yaml:"keyPrefixes" tf:"key_prefixes" load:"verbatim"`
}

func (c ProviderConfig) validate(location facts.Location) error {
	problems := check.Struct(c)
	role := c.AssumeRole
	problems.Nest("assumeRole.roleArn", location.Check(role.RoleARN))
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

// Provider returns the AWS provider for the cluster's region. If the config contains the account ID, the provider
// refuses to run in any other account, where the ARNs in the policies would be wrong.
func (s *Scope) Provider() *Provider {
	if s.Err() != nil {
		return nil // writing a stack with a nil provider returns an error
	}
	config := s.Config.Provider
	provider := &Provider{
		Alias: config.Alias, Region: s.Region, Profile: config.Profile,
		UseFIPSEndpoint: config.UseFIPSEndpoint, AssumeRole: config.AssumeRole,
		DefaultTags: DefaultTags{tf.Merge(config.DefaultTags)}, // Merge turns an empty map into an unset map
		IgnoreTags: IgnoreTags{ // the copy of an empty slice is nil, and so is left out of the output
			Keys:        append([]string(nil), config.IgnoreTags.Keys...),
			KeyPrefixes: append([]string(nil), config.IgnoreTags.KeyPrefixes...),
		},
	}
	if account, ok := s.Account.Literal(); ok {
		provider.AllowedAccountIDs = tf.TextList(account)
	}
	return provider
}

// AddTo adds what every part needs to a stack: the version constraints, and the lookup of the account if the config
// does not contain the account ID. Each part, such as the queue, calls AddTo itself.
func (s *Scope) AddTo(stack *tf.Stack) {
	if s == nil {
		return
	}
	stack.RequireTerraform(kinds.TerraformVersions)
	stack.RequireProvider(tf.Requirement{Name: "aws", Source: "hashicorp/aws", Version: ">= 5.100, < 7.0"})
	if s.caller != nil {
		stack.Add(s.caller)
	}
}
