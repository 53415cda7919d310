package eks

import (
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/tf"
)

// Name returns the name for an AWS resource. If configured is set, that is the name. Otherwise the name is
// karpenter-PURPOSE-NAME-HASH, with NAME shortened so that the result has at most maxLength characters. maxLength must
// leave room for the other pieces.
//
// HASH is computed from the region and the full name. It keeps the names of two clusters different where NAME alone
// would not: IAM is global and ignores case, and long names may start the same.
func (s *Scope) Name(configured tf.String, purpose string, maxLength int) tf.String {
	if !configured.IsZero() {
		return configured
	}
	return s.orInvalid().names.Name(purpose, maxLength)
}

// Meta returns the Terraform label and provider for an AWS resource. The label is the prefix followed by purpose, a
// word such as "controller" that says what the resource is for. Labels are stored in users' state, so never rename a
// purpose.
func (s *Scope) Meta(purpose string) tf.Meta {
	if usable := s.orInvalid(); usable != s {
		return tf.Meta{Label: usable.names.Label(purpose), Lifecycle: tf.Lifecycle{Preconditions: usable.inCluster}}
	}
	return s.names.Meta(purpose, "aws", s.Config.Provider.Alias)
}

// ARN returns the ARN of a resource in the cluster's region and account.
func (s *Scope) ARN(service string, resource tf.String) tf.String {
	s = s.orInvalid()
	return tf.Format("arn:%s:%s:%s:%s:%s", s.Partition, tf.Text(service), s.Region, s.Account, resource)
}

// IAMARN returns the ARN of an IAM resource, such as "role/NAME", in the cluster's account.
func (s *Scope) IAMARN(resource tf.String) tf.String {
	s = s.orInvalid()
	return tf.Format("arn:%s:iam::%s:%s", s.Partition, s.Account, resource)
}

// Principal returns the IAM principal of a service, such as "ec2", in the cluster's partition.
func (s *Scope) Principal(service string) tf.String {
	s = s.orInvalid()
	principal := facts.ByRegion(s.Region, func(p facts.Partition) string { return p.Principal(service) })
	if !principal.IsExpression() {
		return principal
	}
	purpose := strings.ReplaceAll(service, ".", "-") + "-principal"
	return s.names.Named(purpose, "A service's principal depends on the partition.", principal)
}
