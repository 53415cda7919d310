package eks

import (
	"slices"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// MetaInCluster is [Scope.Meta] for what needs the cluster to exist. It has Terraform
// check those of the cluster's identifiers that refer to something, and so wait for
// whatever makes the cluster, even if its name is plain text.
func (s *Scope) MetaInCluster(purpose string) tf.Meta {
	meta := s.Meta(purpose)
	meta.Lifecycle.Preconditions = slices.Clone(s.orInvalid().inCluster)
	return meta
}

func (s *Scope) agreements() []tf.Condition {
	var conditions []tf.Condition
	require := func(of, test tf.String, message string) {
		if of.Optional() {
			test = tf.If(tf.Equal(of, nil), tf.Bool(true), test)
		}
		conditions = append(conditions, tf.Condition{Test: test, Message: tf.Text(message)})
	}
	refers := func(value tf.String) bool { return len(value.References()) > 0 }

	given := s.Config.Cluster
	if !given.ARN.IsZero() && (refers(given.ARN) || refers(given.Name) || refers(given.Region)) {
		want := tf.Format("arn:%s:eks:%s:%s:cluster/%s", s.Partition, given.Region.Or(s.Region), s.Account, given.Name.Or(s.ClusterName))
		require(given.ARN, tf.Equal(given.ARN, want), "The cluster's ARN does not agree with its name and region.")
	}
	for _, issuer := range given.issuers() {
		if refers(issuer.value) {
			require(issuer.value, tf.Call("can", tf.Call("regex", tf.Text(`^[^:/]+/.`), facts.BareIssuer(issuer.value))),
				issuer.field+" is neither an OIDC issuer nor the ARN of its provider.")
		}
	}
	return conditions
}
