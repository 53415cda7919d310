package eks

import (
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// callerIdentity reads the account that Terraform runs in.
type callerIdentity struct{ tf.Meta }

func (*callerIdentity) TerraformType() string { return "data.aws_caller_identity" }

// findAccount sets the account, and the lookup that gives or checks it.
func (s *Scope) findAccount() {
	if s.Account.String() != "" { // an ARN in the config has it
		return
	}
	s.caller = &callerIdentity{Meta: s.Meta("account")}
	s.Account = tf.Ref(s.caller, "account_id")
	if arn := s.Config.Cluster.ARN; !arn.IsZero() {
		// A provider's allowed_account_ids cannot wait for a value that it makes itself.
		wanted, running := facts.AccountIn(arn.Or(tf.Expr("self.arn"))), tf.Expr("self.account_id")
		s.caller.Lifecycle.Postconditions = []tf.Condition{{
			Test:    tf.Equal(wanted, running),
			Message: tf.Format("Terraform is running in the account %s, but the cluster is in %s.", running, wanted),
		}}
		s.Account = s.names.Shared("account", facts.AccountIn(arn.Or(tf.Ref(s.caller, "arn"))))
	}
}

// Lookup is the data source that reads an existing cluster.
type Lookup struct {
	tf.Meta
	Name tf.String `tf:"name"`
}

// TerraformType implements [tf.Resource].
func (*Lookup) TerraformType() string { return "data.aws_eks_cluster" }

func (s *Scope) newLookup() *Lookup {
	lookup := &Lookup{Meta: s.MetaInCluster("cluster"), Name: s.ClusterName}
	// Having a condition also makes Terraform put the lookup off while a cluster that
	// is named through a variable or a module is yet to be made.
	lookup.Lifecycle.Postconditions = []tf.Condition{{
		Test:    tf.Equal(facts.RegionIn(tf.Expr("self.arn")), s.Region),
		Message: tf.Format("The AWS provider must be for the cluster's region, %s.", s.Region),
	}}
	return lookup
}

// Lookup returns the scope's one lookup of the cluster. It is in a stack only if
// something adds it.
func (s *Scope) Lookup() *Lookup { return s.orInvalid().lookup }

// Issuer returns the cluster's OIDC issuer as IAM spells it: host and path. If
// the config gave none, [Scope.Lookup] reads it, and must be in the stack too.
func (s *Scope) Issuer() (issuer tf.String, lookedUp bool) {
	s = s.orInvalid()
	return s.issuer, s.issuerLookedUp
}

func (s *Scope) findIssuer() {
	cluster := s.Config.Cluster
	given := cluster.OIDCProviderARN
	if _, literal := cluster.OIDCIssuer.Literal(); literal || given.IsZero() {
		given = cluster.OIDCIssuer // text is known at plan; an expression may not be
	}
	if s.issuerLookedUp = given.IsZero() || given.Optional(); s.issuerLookedUp {
		given = given.Or(tf.Ref(s.lookup, "identity[0].oidc[0].issuer"))
	}
	s.issuer = s.names.Shared("issuer", facts.BareIssuer(given))
}
