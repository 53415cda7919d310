package eks

import (
	"slices"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// MetaInCluster is like [Scope.Meta], for a resource that needs the cluster to exist. It adds a precondition for each
// cluster identifier that refers to another Terraform object. Terraform then waits for whatever creates the cluster,
// even if the cluster's name is plain text.
func (s *Scope) MetaInCluster(purpose string) tf.Meta {
	meta := s.Meta(purpose)
	meta.Lifecycle.Preconditions = slices.Clone(s.orInvalid().inCluster)
	return meta
}

// identifierChecks returns the preconditions for [Scope.MetaInCluster]. They check that the cluster's ARN agrees with
// its name and region, and that its OIDC issuer is well formed.
func (s *Scope) identifierChecks() []tf.Condition {
	var conditions []tf.Condition
	require := func(value, test tf.String, message string) {
		if value.Optional() {
			test = tf.If(tf.Equal(value, nil), tf.Bool(true), test)
		}
		conditions = append(conditions, tf.Condition{Test: test, Message: tf.Text(message)})
	}
	hasReferences := func(value tf.String) bool { return len(value.References()) > 0 }

	cluster := s.Config.Cluster
	usesReferences := hasReferences(cluster.ARN) || hasReferences(cluster.Name) || hasReferences(cluster.Region)
	if usesReferences && !cluster.ARN.IsZero() {
		want := tf.Format("arn:%s:eks:%s:%s:cluster/%s", s.Partition,
			cluster.Region.Or(s.Region), s.Account, cluster.Name.Or(s.ClusterName))
		require(cluster.ARN, tf.Equal(cluster.ARN, want), "The cluster's ARN does not agree with its name and region.")
	}
	for _, issuer := range cluster.issuers() {
		if hasReferences(issuer.value) {
			wellFormed := tf.Call("can", tf.Call("regex", tf.Text(`^[^:/]+/.`), facts.BareIssuer(issuer.value)))
			require(issuer.value, wellFormed, issuer.field+" is neither an OIDC issuer nor the ARN of its provider.")
		}
	}
	return conditions
}
