package eks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// Cluster identifies an EKS cluster, by its ARN or by its name and region. What
// is given is used as it is; the account and issuer are otherwise looked up.
type Cluster struct {
	// ARN gives the partition, region, account and name. If it is an expression,
	// Name and Region are needed too.
	ARN tf.String `yaml:"arn" validate:"omitempty,clusterarn"`
	// Name is the cluster's name in EKS.
	Name tf.String `yaml:"name" validate:"omitempty,clustername"`
	// Region decides the partition too.
	Region string `yaml:"region" validate:"omitempty,region"`
	// OIDCProviderARN is the ARN of the cluster's IAM OIDC provider.
	OIDCProviderARN tf.String `yaml:"oidcProviderArn" validate:"omitempty,oidcproviderarn"`
	// OIDCIssuer is the cluster's issuer, with or without https://. Either this
	// or OIDCProviderARN is enough.
	OIDCIssuer tf.String `yaml:"oidcIssuer" validate:"omitempty,issuer"`
	// CreateOIDCProvider creates the IAM OIDC provider. IRSA needs one, and EKS
	// does not make it.
	CreateOIDCProvider bool `yaml:"createOidcProvider"`
}

func literalARN(value tf.String) (aws.ARN, bool) {
	text, _ := value.Literal()
	return aws.ParseARN(text)
}

// home returns as much of the cluster's ARN as its sound literal fields give,
// so that other fields can be judged even while one of these is wrong.
func (c Cluster) home() aws.ARN {
	arn, _ := literalARN(c.ARN)
	provider, _ := literalARN(c.OIDCProviderARN)
	issuer, _ := literalARN(c.OIDCIssuer)
	home := aws.ARN{Account: cmp.Or(arn.Account, provider.Account, issuer.Account), Resource: arn.Resource}
	region := cmp.Or(arn.Region, c.Region)
	if partition, ok := aws.PartitionOf(region); ok {
		home.Partition, home.Region = partition.Name, region
	}
	return home
}

// CheckARN reports a literal ARN that is not in the cluster's partition, region
// and account, as far as those are known without a lookup.
func (c Cluster) CheckARN(value tf.String) error {
	arn, _ := literalARN(value)
	home := c.home()
	for _, part := range []struct{ name, got, want string }{
		{"partition", arn.Partition, home.Partition},
		{"region", arn.Region, home.Region},
		{"account", arn.Account, home.Account},
	} {
		if part.got != "" && part.want != "" && part.got != part.want {
			return fmt.Errorf("is in the %s %s, but must be in the cluster's: %s", part.name, part.got, part.want)
		}
	}
	return nil
}

// contradictions applies the rules that span fields.
func (c Cluster) contradictions() error {
	var problems check.Problems
	switch {
	case c.ARN.IsZero() && c.Name.IsZero() && c.Region == "":
		problems.Addf("", "needs arn, or name and region")
	case c.ARN.IsZero() || c.ARN.IsExpression():
		const required = "is required unless cluster.arn is given as plain text"
		if c.Name.IsZero() {
			problems.Addf("name", required)
		}
		if c.Region == "" {
			problems.Addf("region", required)
		}
	}

	arn, _ := literalARN(c.ARN)
	if inARN, ok := strings.CutPrefix(arn.Resource, "cluster/"); ok {
		if name, ok := c.Name.Literal(); ok && name != inARN {
			problems.Addf("name", "is %q, but cluster.arn says %q; correct or remove one", name, inARN)
		}
		if c.Region != "" && c.Region != arn.Region {
			problems.Addf("region", "is %q, but cluster.arn says %q; correct or remove one", c.Region, arn.Region)
		}
	}

	problems.Nest("oidcProviderArn", c.CheckARN(c.OIDCProviderARN))
	problems.Nest("oidcIssuer", c.CheckARN(c.OIDCIssuer))
	_, providerIsARN := literalARN(c.OIDCProviderARN)
	inProvider := aws.BareIssuer(c.OIDCProviderARN).String()
	if issuer, ok := aws.BareIssuer(c.OIDCIssuer).Literal(); ok && providerIsARN && issuer != inProvider {
		problems.Addf("oidcIssuer", "is %q, but cluster.oidcProviderArn says %q; correct or remove one", issuer, inProvider)
	}
	return problems.Err()
}
