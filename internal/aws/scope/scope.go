// Package scope derives values from an eks.Scope that several AWS parts need: names, endpoints and the cluster's
// location. They are functions here, and not methods of the scope, to keep them out of the public API.
package scope

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Location returns the cluster's partition, region and account. A field is empty if only Terraform knows its value.
func Location(s *eks.Scope) (location facts.Location) {
	location.Partition, _ = s.Partition.Literal()
	location.Region, _ = s.Region.Literal()
	location.Account, _ = s.Account.Literal()
	return location
}

// Names returns the generator of the cluster's derived names and Terraform labels.
func Names(s *eks.Scope) naming.Names {
	return naming.New(s.Prefix, s.Config.Name, s.ClusterName, s.Region)
}

// Name is like [eks.Scope.Name], and makes a derived name a local value in HCL. kind is what has the name, such as
// "role".
func Name(s *eks.Scope, configured tf.String, purpose, kind string, maxLength int) tf.String {
	name := s.Name(configured, purpose, maxLength)
	if !configured.IsZero() || s.Err() != nil {
		return name
	}
	return Labels(s).Derived(purpose, kind, name)
}

// Labels is like [Names], for labels and local values only. It does not compute the hash of the cluster's name.
func Labels(s *eks.Scope) naming.Names { return naming.Names{Prefix: s.Prefix} }

// NamedARN makes an ARN that is an expression a local value in HCL.
func NamedARN(s *eks.Scope, purpose string, arn tf.String) tf.String {
	return Labels(s).Named(purpose+"-arn", naming.ARNComment, arn)
}

// NameWithPrefix returns prefix followed by suffix, if the user has set a prefix. Otherwise it derives a name from
// purpose, like [Name].
func NameWithPrefix(s *eks.Scope, prefix tf.String, suffix, purpose, kind string, maxLength int) tf.String {
	if !prefix.IsZero() {
		return tf.Concat(prefix, tf.Text(suffix))
	}
	return Name(s, tf.String{}, purpose, kind, maxLength)
}

// Host returns the host name of a service, such as "sqs", in the cluster's region.
func Host(s *eks.Scope, service string) tf.String {
	suffix := facts.ByRegion(s.Region, func(p facts.Partition) string { return p.DNSSuffix })
	return tf.Format("%s.%s.%s", tf.Text(service), s.Region, suffix)
}

// Endpoint returns the URL of the cluster's API server and its certificate authority. If the config sets only the URL,
// authority is unset. If the config sets no URL, lookedUp is true, and the caller must add [eks.Scope.Lookup] to the
// stack.
func Endpoint(s *eks.Scope) (url, authority tf.String, lookedUp bool) {
	url, authority = s.Config.Cluster.Endpoint, s.Config.Cluster.CertificateAuthority
	if !url.IsZero() {
		return facts.BareEndpoint(url), authority, false
	}
	authority, _ = Authority(s)
	return tf.Ref(s.Lookup(), "endpoint"), authority, true
}

// Authority returns the API server's certificate authority, in base64. If the config does not set it, lookedUp is true,
// and the caller must add [eks.Scope.Lookup] to the stack.
func Authority(s *eks.Scope) (authority tf.String, lookedUp bool) {
	configured := s.Config.Cluster.CertificateAuthority
	return configured.Or(tf.Ref(s.Lookup(), "certificate_authority[0].data")), configured.IsZero()
}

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

// IAMName returns the [tf.Unique] for an IAM resource, so that genhcl reports an error if two clusters in a stack or a
// fleet use the same name. kind is the kind of resource, such as "role". field is the config key that overrides the
// derived name, and configured is the value of that key.
func IAMName(s *eks.Scope, kind string, configured tf.String, field string) *tf.Unique {
	id, profile := Account(s)
	unique := &tf.Unique{
		Kind: "the IAM " + kind, Attribute: "name", Within: LikelyPartition(s),
		Account: []string{id, profile}, AccountField: "cluster.arn",
	}
	unique.Field, unique.WayOut = naming.FixForClash(configured, field)
	return unique
}
