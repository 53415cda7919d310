package eks

import (
	"slices"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// callerIdentity is the data source that reads the AWS account in which Terraform runs.
type callerIdentity struct{ tf.Meta }

func (*callerIdentity) TerraformType() string { return "data.aws_caller_identity" }

// findAccount sets s.Account if no literal ARN in the config contains the account. It adds a lookup of the account in
// which Terraform runs. If the cluster's ARN is an expression, the lookup also checks that the two accounts are the
// same.
func (s *Scope) findAccount() {
	if s.Account.String() != "" {
		return
	}
	s.caller = &callerIdentity{Meta: s.Meta("account")}
	s.Account = s.names.Named("account-id", naming.LocationComment, tf.Ref(s.caller, "account_id"))
	if arn := s.Config.Cluster.ARN; !arn.IsZero() {
		// The provider's allowed_account_ids cannot do this check, because the same provider may create the cluster.
		wanted, running := facts.AccountIn(arn.Or(tf.Expr("self.arn"))), tf.Expr("self.account_id")
		s.caller.Lifecycle.Postconditions = []tf.Condition{{
			Test:    tf.Equal(wanted, running),
			Message: tf.Format("Terraform is running in the account %s, but the cluster is in %s.", running, wanted),
		}}
		s.Account = s.names.Shared("account", naming.LocationComment, facts.AccountIn(arn.Or(tf.Ref(s.caller, "arn"))))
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
	lookup.Comment = "The cluster. The plan stops here if it is not as the config describes it."
	// The condition has a second effect. If the cluster's name comes from a variable or a module, and the cluster does
	// not exist yet, Terraform delays the lookup until apply.
	lookup.Lifecycle.Postconditions = []tf.Condition{{
		Test:    tf.Equal(facts.RegionIn(tf.Expr("self.arn")), s.Region),
		Message: tf.Format("The AWS provider must be for the cluster's region, %s.", s.Region),
	}}
	return lookup
}

// Lookup returns the data source that reads the cluster, which all parts share. A part that uses it must add it to the
// stack.
func (s *Scope) Lookup() *Lookup { return s.orInvalid().lookup }

// Issuer returns the cluster's OIDC issuer as IAM writes it: the host and path, without https://. If the issuer is not
// in the config, or is a variable that can be null, lookedUp is true, and the caller must add [Scope.Lookup] to the
// stack.
func (s *Scope) Issuer() (issuer tf.String, lookedUp bool) {
	s = s.orInvalid()
	return s.issuer, s.issuerLookedUp
}

const issuerComment = "The cluster's OIDC issuer as IAM writes it, without https://."

func (s *Scope) findIssuer() {
	cluster := s.Config.Cluster
	source := cluster.OIDCProviderARN
	if _, literal := cluster.OIDCIssuer.Literal(); literal || source.IsZero() {
		source = cluster.OIDCIssuer // prefer a literal value, which is always known at plan
	}
	s.issuerLookedUp = source.IsZero() || source.Optional()
	if s.issuerLookedUp {
		source = source.Or(tf.Ref(s.lookup, "identity[0].oidc[0].issuer"))
	}
	s.issuer = s.names.Shared("issuer", issuerComment, facts.BareIssuer(source))
}

// MetaInCluster is like [Scope.Meta], for a resource that needs the cluster to exist. It adds a precondition for each
// of the cluster's ARN, name, region and issuer that refers to another Terraform object. Terraform then waits for
// whatever creates the cluster, even if the cluster's name is a literal value.
func (s *Scope) MetaInCluster(purpose string) tf.Meta {
	meta := s.Meta(purpose)
	meta.Lifecycle.Preconditions = slices.Clone(s.orInvalid().inCluster)
	return meta
}

// identifierChecks returns the preconditions for [Scope.MetaInCluster]. They check that the cluster's ARN agrees with
// its name and region, and that its OIDC issuer is well formed.
func (s *Scope) identifierChecks() []tf.Condition {
	var conditions []tf.Condition
	unlessNull := func(value, test tf.String) tf.String {
		if value.Optional() {
			return tf.If(tf.Equal(value, nil), tf.Bool(true), test)
		}
		return test
	}
	require := func(test tf.String, message string) {
		conditions = append(conditions, tf.Condition{Test: test, Message: tf.Text(message)})
	}
	hasReferences := func(value tf.String) bool { return len(value.References()) > 0 }

	cluster := s.Config.Cluster
	usesReferences := hasReferences(cluster.ARN) || hasReferences(cluster.Name) || hasReferences(cluster.Region)
	if usesReferences && !cluster.ARN.IsZero() {
		want := tf.Format("arn:%s:eks:%s:%s:cluster/%s", s.Partition,
			cluster.Region.Or(s.Region), s.Account, cluster.Name.Or(s.ClusterName))
		want = s.names.Named("cluster-arn", naming.ARNComment, want)
		require(unlessNull(cluster.ARN, tf.Equal(cluster.ARN, want)),
			"The cluster's ARN does not agree with its name and region.")
	}
	for _, issuer := range cluster.issuers() {
		if hasReferences(issuer.value) {
			wellFormed := tf.Call("can", tf.Call("regex", tf.Text(`^[^:/]+/.`), facts.BareIssuer(issuer.value)))
			wellFormed = s.names.Named("issuer-is-valid", issuerComment, unlessNull(issuer.value, wellFormed))
			require(wellFormed, issuer.field+" is neither an OIDC issuer nor the ARN of its provider.")
		}
	}
	return conditions
}
