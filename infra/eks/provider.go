package eks

import "github.com/genhcl/genhcl/tf"

// Provider configures Terraform's AWS provider.
type Provider struct {
	Region            string  `tf:"region"`
	AllowedAccountIDs tf.List `tf:"allowed_account_ids"`
}

// TerraformProvider implements [tf.Provider].
func (*Provider) TerraformProvider() string { return "aws" }

// Provider returns a provider for the cluster's region. If the config names the
// account, the provider refuses any other: the policies' ARNs would be wrong there.
func (s *Scope) Provider() *Provider {
	if s.Err() != nil {
		return nil // which a stack refuses to write
	}
	provider := &Provider{Region: s.Region}
	if account, ok := s.Account.Literal(); ok {
		provider.AllowedAccountIDs = tf.TextList(account)
	}
	return provider
}

// callerIdentity reads the account that Terraform runs in.
type callerIdentity struct{ tf.Meta }

func (*callerIdentity) TerraformType() string { return "data.aws_caller_identity" }

// AddTo adds what every part needs: version constraints and, if the config does
// not give the account, its lookup. The parts call it themselves.
func (s *Scope) AddTo(stack *tf.Stack) {
	stack.RequireTerraform(">= 1.5.7")
	stack.RequireProvider(tf.Requirement{Name: "aws", Source: "hashicorp/aws", Version: ">= 5.100, < 7.0"})
	if s.caller != nil {
		stack.Add(s.caller)
	}
}
