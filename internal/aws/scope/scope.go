// Package scope holds what the parts for AWS ask of their scope and config, and no user does.
package scope

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// Home returns the cluster's partition, region and account. Each is empty if only Terraform knows it.
func Home(s *eks.Scope) (home facts.Home) {
	home.Partition, _ = s.Partition.Literal()
	home.Region, _ = s.Region.Literal()
	home.Account, _ = s.Account.Literal()
	return home
}

// Names returns the scope's scheme of names and labels.
func Names(s *eks.Scope) naming.Names {
	return naming.New(s.Prefix, s.Config.Name, s.ClusterName, s.Region)
}

// NameAfter is [eks.Scope.Name] for one of several names that the user may give a
// prefix for, to be followed by suffix.
func NameAfter(s *eks.Scope, prefix tf.String, suffix, purpose string, longest int) tf.String {
	if !prefix.IsZero() {
		return tf.Concat(prefix, tf.Text(suffix))
	}
	return s.Name(tf.String{}, purpose, longest)
}

// Host returns the regional endpoint of a service, such as "sqs".
func Host(s *eks.Scope, service string) tf.String {
	return tf.Format("%s.%s.%s", tf.Text(service), s.Region, facts.ByRegion(s.Region, func(p facts.Partition) string { return p.DNSSuffix }))
}

// InPlace returns a postcondition for a resource with a regional ARN: that the provider
// made it in the cluster's region and account, as the policies take for granted. Only
// a root's own provider is sure to.
func InPlace(s *eks.Scope, service string) tf.Condition {
	return tf.Condition{
		Test:    tf.Call("startswith", tf.Expr("self.arn"), s.ARN(service, tf.Text(""))),
		Message: tf.Format("The AWS provider must be for the cluster's region and account, %s and %s.", s.Region, s.Account),
	}
}

// Endpoint returns the URL of the cluster's API server and its certificate
// authority, which is unset if the config gives only the URL. If the config gave
// no URL, [eks.Scope.Lookup] reads it, and must be in the stack too.
func Endpoint(s *eks.Scope) (url, authority tf.String, lookedUp bool) {
	url, authority = s.Config.Cluster.Endpoint, s.Config.Cluster.CertificateAuthority
	if !url.IsZero() {
		return facts.BareEndpoint(url), authority, false
	}
	authority, _ = Authority(s)
	return tf.Ref(s.Lookup(), "endpoint"), authority, true
}

// Authority returns the API server's certificate authority, in base64. If the config gave
// none, [eks.Scope.Lookup] reads it, and must be in the stack too.
func Authority(s *eks.Scope) (authority tf.String, lookedUp bool) {
	given := s.Config.Cluster.CertificateAuthority
	return given.Or(tf.Ref(s.Lookup(), "certificate_authority[0].data")), given.IsZero()
}
