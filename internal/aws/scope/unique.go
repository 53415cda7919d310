package scope

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Account returns what the config says about the cluster's account: its ID, and the AWS profile that is used to reach
// it. Either may be empty.
func Account(s *eks.Scope) (id, profile string) {
	provider := s.Config.Provider
	if id, _ = s.Account.Literal(); id == "" {
		id, _ = facts.AccountIn(provider.AssumeRole.RoleARN).Literal()
	}
	profile, _ = provider.Profile.Literal()
	return id, profile
}

// LikelyPartition returns the cluster's partition as literal text. If only Terraform knows the partition, it returns
// "aws", which is nearly always right.
func LikelyPartition(s *eks.Scope) tf.String {
	if s.Partition.IsExpression() {
		return tf.Text("aws")
	}
	return s.Partition
}

// IAMName returns a marker which makes it an error for two clusters in a stack or a fleet to use the same IAM name.
// kind is the kind of resource, such as "role". field is the config key that overrides the derived name, and configured
// is the value of that key.
func IAMName(s *eks.Scope, kind string, configured tf.String, field string) *tf.Unique {
	id, profile := Account(s)
	unique := &tf.Unique{
		Kind: "the IAM " + kind, Attribute: "name", Within: LikelyPartition(s),
		Account: []string{id, profile}, AccountField: "cluster.arn as text",
	}
	unique.Field, unique.WayOut = naming.FixForClash(configured, field)
	return unique
}
