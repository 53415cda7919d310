package eks

import (
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Cluster identifies an EKS cluster, by its ARN or by its name and region. Terraform looks up the account and the OIDC
// issuer only if the fields here do not contain them.
type Cluster struct {
	// ARN is the cluster's ARN, from which genhcl reads the partition, region, account and name. If it is an
	// expression, `name` and `region` are required too.
	ARN tf.String `yaml:"arn" validate:"omitempty,clusterarn"`
	// Name is the cluster's name in EKS. It is required if `arn` is not set.
	Name tf.String `yaml:"name" validate:"omitempty,clustername"`
	// Region is the cluster's region, which also decides the partition. It is required if `arn` is not set.
	Region tf.String `yaml:"region" validate:"omitempty,region"`
	// OIDCProviderARN is the ARN of the cluster's IAM OIDC provider.
	OIDCProviderARN tf.String `yaml:"oidcProviderArn" validate:"omitempty,oidcproviderarn"`
	// OIDCIssuer is the URL of the cluster's OIDC issuer, with or without `https://`. Set this or `oidcProviderArn`. If
	// neither is set, Terraform looks the issuer up.
	OIDCIssuer tf.String `yaml:"oidcIssuer" validate:"omitempty,issuer"`
	// CreateOIDCProvider creates the IAM OIDC provider, which IRSA needs and EKS does not create. Every IRSA role of
	// the cluster depends on the provider, so destroy removes the provider only if no other role trusts it.
	CreateOIDCProvider bool `yaml:"createOidcProvider"`
	// Endpoint is the URL of the API server, used by `install` and `nodes.applyAwsAuth`. By default Terraform looks it
	// up.
	Endpoint tf.String `yaml:"endpoint" validate:"omitempty,endpoint"`
	// CertificateAuthority is the API server's certificate authority, in base64. Terraform looks it up if `endpoint` is
	// not set, or if the Helm provider needs it.
	CertificateAuthority tf.String `yaml:"certificateAuthority" validate:"omitempty,certificate"`
	// Isolated says that the cluster's VPC cannot reach IAM or the AWS pricing service. See
	// docs/how-to/configure-the-controller.md#private-clusters.
	Isolated bool `yaml:"isolated"`
	// KubernetesVersion is the cluster's Kubernetes version, such as `1.34`. If it is set, a Karpenter version that is
	// too old for it is an error.
	KubernetesVersion string `yaml:"kubernetesVersion" validate:"omitempty,kubernetes"`
	// IPFamily is the cluster's IP family, which decides the VPC CNI's permissions on the node role. With `ipv6`, a
	// pool's default requirements exclude Xen instances. The default is `ipv4`.
	IPFamily IPFamily `yaml:"ipFamily" validate:"omitempty,oneof=ipv4 ipv6"`
}

// IPFamily is the kind of IP address that a cluster gives its pods.
type IPFamily string

// The two IP families.
const (
	IPv4 IPFamily = "ipv4"
	IPv6 IPFamily = "ipv6"
)

// validate returns the errors that involve more than one field: required fields that are missing, and fields that
// contradict each other.
func (c Cluster) validate(location facts.Location) error {
	var problems check.Problems
	switch {
	case c.ARN.IsZero() && c.Name.IsZero() && c.Region.IsZero():
		problems.Addf("", "needs arn, or name and region")
	case c.ARN.IsZero() || c.ARN.IsExpression():
		const required = "is required unless cluster.arn is set to a literal value"
		if c.Name.IsZero() {
			problems.Addf("name", required)
		}
		if c.Region.IsZero() {
			problems.Addf("region", required)
		}
	}

	arn := facts.LiteralARN(c.ARN)
	if nameInARN, ok := strings.CutPrefix(arn.Resource, "cluster/"); ok {
		if name, ok := c.Name.Literal(); ok && name != nameInARN {
			problems.Addf("name", "is %q, but cluster.arn says %q; correct or remove one", name, nameInARN)
		}
		if region, ok := c.Region.Literal(); ok && region != arn.Region {
			problems.Addf("region", "is %q, but cluster.arn says %q; correct or remove one", region, arn.Region)
		}
	}

	problems.Nest("endpoint", facts.Mismatch("region", facts.EndpointRegion(c.Endpoint), location.Region))
	problems.Nest("oidcProviderArn", location.Check(c.OIDCProviderARN))
	problems.Nest("oidcIssuer", location.Check(c.OIDCIssuer))
	providerIsARN := facts.LiteralARN(c.OIDCProviderARN) != facts.ARN{}
	providerIssuer := facts.BareIssuer(c.OIDCProviderARN).String()
	issuer, isLiteral := facts.BareIssuer(c.OIDCIssuer).Literal()
	if isLiteral && providerIsARN && issuer != providerIssuer {
		problems.Addf("oidcIssuer", "is %q, but cluster.oidcProviderArn says %q; correct or remove one",
			issuer, providerIssuer)
	}
	return problems.Err()
}
