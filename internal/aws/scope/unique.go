package scope

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Account returns as much as the config tells of the cluster's account. Either may be empty.
func Account(s *eks.Scope) (id, profile string) {
	provider := s.Config.Provider
	if id, _ = s.Account.Literal(); id == "" {
		id, _ = facts.AccountIn(provider.AssumeRole.RoleARN).Literal()
	}
	profile, _ = provider.Profile.Literal()
	return id, profile
}

// LikelyPartition returns the cluster's partition as text.
func LikelyPartition(s *eks.Scope) tf.String {
	if s.Partition.IsExpression() {
		return tf.Text("aws") // all but certainly
	}
	return s.Partition
}

// IAMName marks a resource's IAM name as one that no other cluster of a stack or a fleet may use. kind is
// such as "role". given is the value of the config's field that would replace the derived name.
func IAMName(s *eks.Scope, kind string, given tf.String, field string) *tf.Unique {
	id, profile := Account(s)
	unique := &tf.Unique{
		Kind: "the IAM " + kind, Attribute: "name", Within: LikelyPartition(s),
		Account: []string{id, profile}, AccountField: "cluster.arn as text",
	}
	unique.Field, unique.WayOut = naming.WayOutOfClash(given, field)
	return unique
}
