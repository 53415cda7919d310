package eks

import (
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Cluster identifies an EKS cluster, by its ARN or by its name and region. What
// is given is used as it is; the account and issuer are otherwise looked up.
type Cluster struct {
	// ARN gives the partition, region, account and name. If it is an expression, the
	// name and region are required too.
	ARN tf.String `yaml:"arn" validate:"omitempty,clusterarn"`
	// Name is the cluster's name in EKS. It is required without the ARN.
	Name tf.String `yaml:"name" validate:"omitempty,clustername"`
	// Region decides the partition too. It is required without the ARN.
	Region tf.String `yaml:"region" validate:"omitempty,region"`
	// OIDCProviderARN is the ARN of the cluster's IAM OIDC provider.
	OIDCProviderARN tf.String `yaml:"oidcProviderArn" validate:"omitempty,oidcproviderarn"`
	// OIDCIssuer is the cluster's issuer, with or without `https://`. Either this or the
	// provider's ARN is enough; with neither it is looked up.
	OIDCIssuer tf.String `yaml:"oidcIssuer" validate:"omitempty,issuer"`
	// CreateOIDCProvider creates the IAM OIDC provider, which IRSA needs and EKS does not
	// make. Every IRSA role of the cluster relies on it, so destroy removes it only when no other role trusts it.
	CreateOIDCProvider bool `yaml:"createOidcProvider"`
	// Endpoint is the URL of the API server, for `install` and `nodes.applyAwsAuth`. It is otherwise looked up.
	Endpoint tf.String `yaml:"endpoint" validate:"omitempty,endpoint"`
	// CertificateAuthority is the API server's certificate authority, in base64. It is
	// looked up if the endpoint is, or if the Helm provider needs it.
	CertificateAuthority tf.String `yaml:"certificateAuthority" validate:"omitempty,certificate"`
	// Isolated says that the VPC has no route to IAM or to the pricing service. See docs/install.md#private-clusters.
	Isolated bool `yaml:"isolated"`
	// KubernetesVersion is the cluster's version, such as `1.34`. A Karpenter too old for
	// it is an error.
	KubernetesVersion string `yaml:"kubernetesVersion" validate:"omitempty,kubernetes"`
	// IPFamily picks the CNI's permissions on the node role. With `ipv6`, a pool's default requirements
	// leave out Xen instances. The default is `ipv4`.
	IPFamily IPFamily `yaml:"ipFamily" validate:"omitempty,oneof=ipv4 ipv6"`
}

// IPFamily is the kind of address that a cluster gives its pods.
type IPFamily string

// The two families.
const (
	IPv4 IPFamily = "ipv4"
	IPv6 IPFamily = "ipv6"
)

// contradictions applies the rules that span fields.
func (c Cluster) contradictions(home facts.Home) error {
	var problems check.Problems
	switch {
	case c.ARN.IsZero() && c.Name.IsZero() && c.Region.IsZero():
		problems.Addf("", "needs arn, or name and region")
	case c.ARN.IsZero() || c.ARN.IsExpression():
		const required = "is required unless cluster.arn is given as plain text"
		if c.Name.IsZero() {
			problems.Addf("name", required)
		}
		if c.Region.IsZero() {
			problems.Addf("region", required)
		}
	}

	arn := facts.LiteralARN(c.ARN)
	if inARN, ok := strings.CutPrefix(arn.Resource, "cluster/"); ok {
		if name, ok := c.Name.Literal(); ok && name != inARN {
			problems.Addf("name", "is %q, but cluster.arn says %q; correct or remove one", name, inARN)
		}
		if region, ok := c.Region.Literal(); ok && region != arn.Region {
			problems.Addf("region", "is %q, but cluster.arn says %q; correct or remove one", region, arn.Region)
		}
	}

	problems.Nest("endpoint", facts.Mismatch("region", facts.EndpointRegion(c.Endpoint), home.Region))
	problems.Nest("oidcProviderArn", home.Check(c.OIDCProviderARN))
	problems.Nest("oidcIssuer", home.Check(c.OIDCIssuer))
	providerIsARN := facts.LiteralARN(c.OIDCProviderARN) != facts.ARN{}
	inProvider := facts.BareIssuer(c.OIDCProviderARN).String()
	if issuer, ok := facts.BareIssuer(c.OIDCIssuer).Literal(); ok && providerIsARN && issuer != inProvider {
		problems.Addf("oidcIssuer", "is %q, but cluster.oidcProviderArn says %q; correct or remove one", issuer, inProvider)
	}
	return problems.Err()
}
