package eks

import (
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// Name returns given if it is set, and otherwise derives
// karpenter-PURPOSE-NAME-HASH, with NAME cut so that the whole fits in longest,
// which must leave room for the rest.
//
// HASH covers the region and the uncut name. It keeps clusters apart where NAME
// alone would not: IAM is global and ignores case, and long names share a start.
func (s *Scope) Name(given tf.String, purpose string, longest int) tf.String {
	if !given.IsZero() {
		return given
	}
	return s.orInvalid().names.Name(purpose, longest)
}

// Meta returns the Terraform identity of one of the AWS provider's resources. Its label
// is the prefix and the purpose, and is stored in users' state, so never rename a purpose.
func (s *Scope) Meta(purpose string) tf.Meta {
	if usable := s.orInvalid(); usable != s {
		return tf.Meta{Label: usable.names.Label(purpose), Lifecycle: tf.Lifecycle{Preconditions: usable.inCluster}}
	}
	return s.names.Meta(purpose, "aws", s.Config.Provider.Alias)
}

// ARN returns the ARN of something in the cluster's region and account.
func (s *Scope) ARN(service string, resource tf.String) tf.String {
	s = s.orInvalid()
	return tf.Format("arn:%s:%s:%s:%s:%s", s.Partition, tf.Text(service), s.Region, s.Account, resource)
}

// IAMARN returns the ARN of something that IAM holds for the cluster's account.
func (s *Scope) IAMARN(resource tf.String) tf.String {
	s = s.orInvalid()
	return tf.Format("arn:%s:iam::%s:%s", s.Partition, s.Account, resource)
}

// Principal returns the name by which policies know a service, such as "ec2".
func (s *Scope) Principal(service string) tf.String {
	return facts.ByRegion(s.orInvalid().Region, func(p facts.Partition) string { return p.Principal(service) })
}
