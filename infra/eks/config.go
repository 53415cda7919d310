package eks

import (
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/rules"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Config is what every part needs to know.
type Config struct {
	// Name is the base of derived names. The default is the cluster's name.
	Name      tf.String   `yaml:"name" validate:"omitempty,clustername"`
	Cluster   Cluster     `yaml:"cluster"`
	Karpenter Karpenter   `yaml:"karpenter"`
	IAM       IAMDefaults `yaml:"iam"`
	// Tags go on every resource that takes tags.
	Tags     tf.Map         `yaml:"tags" validate:"tags"`
	Provider ProviderConfig `validate:"-"`
	// Prefix starts the label of every resource. The default is karpenter.
	Prefix string `yaml:"terraform.prefix" validate:"omitempty,label"`
}

// Karpenter says which release of the controller will run, and as whom.
type Karpenter struct {
	// Version is `1.14.1`, `v1.14.1` or `1.14`; `install` needs the patch. It has no
	// default, so that updating genhcl never changes which release is provided for.
	Version string `yaml:"version" validate:"required,release"`
	// UpgradeFrom is the release that runs now, during an upgrade. While it
	// is set, both releases have their permissions. See docs/upgrading.md.
	UpgradeFrom string `yaml:"upgradeFrom" validate:"omitempty,release"`
	// TreatAs is for a release newer than genhcl knows: take this minor's facts, such as `"1.15"`.
	// The charts keep the version that you give. See docs/config.md#a-release-that-genhcl-does-not-know.
	TreatAs string `yaml:"treatAs" validate:"omitempty,minor"`
	// Namespace holds the controller's pods. A Helm release of your own must match. The
	// default is `kube-system`.
	Namespace string `yaml:"namespace" validate:"omitempty,namespace"`
	// ServiceAccount is what the pods run as, and must match too. The default is `karpenter`.
	ServiceAccount string `yaml:"serviceAccount" validate:"omitempty,serviceaccount"`
}

// IAMDefaults holds what an organisation asks of everything in IAM.
type IAMDefaults struct {
	// Path is the path of every policy, and of every role that sets none. The default is `/`.
	Path string `yaml:"path" validate:"omitempty,policypath"`
	// PermissionsBoundary is the boundary of every role that sets none.
	PermissionsBoundary tf.String `yaml:"permissionsBoundary" validate:"omitempty,policyarn"`
	// MaxAttachedPolicies is the account's quota of managed policies on one role. The default is 10.
	MaxAttachedPolicies int `yaml:"maxAttachedPolicies" validate:"omitempty,min=1"`
}

const providerField = "terraform.provider"

// resolve validates the config, and parses its versions and the cluster's location into the scope. A value that
// cannot be parsed stays zero, so that the parts can still be validated against the rest.
func (s *Scope) resolve() error {
	c := s.Config
	problems := check.Struct(c)

	home := facts.HomeOf(c.Cluster.ARN, c.Cluster.OIDCProviderARN, c.Cluster.OIDCIssuer, c.Cluster.Region)
	s.Partition, s.Region, s.Account = tf.Text(home.Partition), tf.Text(home.Region), tf.Text(home.Account)
	s.ClusterName = c.Cluster.Name
	if name, inARN := strings.CutPrefix(home.Resource, "cluster/"); inARN {
		s.ClusterName = tf.Text(name)
	}
	problems.Nest("cluster", c.Cluster.contradictions(home))
	problems.Nest("iam.permissionsBoundary", home.Check(c.IAM.PermissionsBoundary))
	problems.Nest(providerField, c.Provider.validate(home))
	problems.Nest("tags", rules.TagsFit(c.Tags, c.Provider.DefaultTags))

	var err error
	if c.Cluster.KubernetesVersion != "" {
		s.Kubernetes, err = release.ParseKubernetes(c.Cluster.KubernetesVersion)
		problems.Nest("cluster.kubernetesVersion", err)
	}
	s.Release, err = check.ParseRelease(release.Parse, "version", c.Karpenter.Version, c.Karpenter.TreatAs)
	problems.Nest("karpenter", err)
	problems.Nest("karpenter.version", compat.TooOldFor(s.Release, s.Kubernetes))
	s.UpgradeFrom = s.Release
	if c.Karpenter.UpgradeFrom != "" {
		from, err := check.ParseRelease(release.Parse, "upgradeFrom", c.Karpenter.UpgradeFrom, c.Karpenter.TreatAs)
		problems.Nest("karpenter", err)
		if unread := (release.Version{}); from != unread && s.Release != unread {
			s.UpgradeFrom = from
		}
	}
	problems.Nest("karpenter.upgradeFrom", validateRoute(s.UpgradeFrom, s.Release))
	return problems.Err()
}

// keyed is a value with its config key.
type keyed struct {
	field string
	value tf.String
}

// issuers returns the two keys that can give the issuer.
func (c Cluster) issuers() []keyed {
	return []keyed{{"cluster.oidcProviderArn", c.OIDCProviderARN}, {"cluster.oidcIssuer", c.OIDCIssuer}}
}

// Warnings returns what is legal in the config, but probably not what was meant.
func (s *Scope) Warnings() []problem.Problem {
	if err := s.Err(); err != nil {
		return []problem.Problem{{Message: err.Error()}}
	}
	var warnings check.Problems
	cluster := s.Config.Cluster
	warnings.Nest("karpenter.treatAs", check.Treated(s.Config.Karpenter.TreatAs, s.Release, s.UpgradeFrom))
	if caution := compat.Caution(s.Release, s.Kubernetes); caution != "" {
		warnings.Addf("karpenter.version", "%s", caution)
	}
	if region, _ := cluster.Region.Literal(); facts.OddDirection(region) {
		warnings.Addf("cluster.region", "%s is like no region that genhcl knows: is it misspelt?", region)
	}
	warnings.Nest("karpenter.upgradeFrom", s.upgradeWarning())
	for _, given := range cluster.issuers() {
		issuer, _ := facts.BareIssuer(given.value).Literal()
		home, known := s.Region.Literal()
		if region := facts.IssuerRegion(issuer); region != "" && known && region != home {
			warnings.Addf(given.field, "names the region %s, but the cluster is in %s: is it another cluster's?", region, s.Region)
		}
	}
	if cluster.CreateOIDCProvider && !cluster.OIDCProviderARN.IsZero() {
		warnings.Addf("cluster.createOidcProvider",
			"cluster.oidcProviderArn suggests that the provider exists, and then apply fails; for a new one give cluster.oidcIssuer")
	}
	warnings.Nest("tags", rules.TagWarnings(s.Config.Tags))
	warnings.Nest(providerField+".defaultTags", rules.TagWarnings(s.Config.Provider.DefaultTags))
	return warnings
}
