package eks

import (
	"strings"

	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/rules"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Config has the settings that all the AWS parts share.
type Config struct {
	// Name is the name from which the names of the AWS resources are derived. The default is the cluster's name.
	Name      tf.String   `yaml:"name" validate:"omitempty,clustername"`
	Cluster   Cluster     `yaml:"cluster"`
	Karpenter Karpenter   `yaml:"karpenter"`
	IAM       IAMDefaults `yaml:"iam"`
	// Tags are added to every resource that supports tags.
	Tags     tf.Map         `yaml:"tags" validate:"tags"`
	Provider ProviderConfig `validate:"-"`
	// Prefix is the start of every resource's Terraform label. The default is karpenter.
	Prefix string `yaml:"terraform.prefix" validate:"omitempty,label"`
}

// Karpenter says which release of Karpenter will run, and in which namespace and service account.
type Karpenter struct {
	// Version is the Karpenter release, written as `1.14.1`, `v1.14.1` or `1.14`. With `install` it must include the
	// patch. There is no default, so that updating genhcl never changes the release.
	Version string `yaml:"version" validate:"required,release"`
	// UpgradeFrom is the release that is still running during an upgrade. While it is set, the controller's role has
	// the permissions of both releases. See docs/how-to/upgrade-karpenter.md.
	UpgradeFrom string `yaml:"upgradeFrom" validate:"omitempty,release"`
	// TreatAs lets you use a release that is newer than genhcl knows. Set it to a known minor version, such as
	// `"1.15"`, whose permissions and chart values are then used. The charts still get `version`. See
	// docs/reference/config-file.md#a-release-that-genhcl-does-not-know.
	TreatAs string `yaml:"treatAs" validate:"omitempty,minor"`
	// Namespace is the namespace of the controller's pods. If you install Karpenter yourself, use the same namespace.
	// The default is `kube-system`.
	Namespace string `yaml:"namespace" validate:"omitempty,namespace"`
	// ServiceAccount is the service account of the controller's pods. If you install Karpenter yourself, use the same
	// name. The default is `karpenter`.
	ServiceAccount string `yaml:"serviceAccount" validate:"omitempty,serviceaccount"`
}

// IAMDefaults has the settings that apply to every IAM role and policy, which organisations often require.
type IAMDefaults struct {
	// Path is the IAM path of every policy, and of every role that does not set its own. The default is `/`.
	Path string `yaml:"path" validate:"omitempty,policypath"`
	// PermissionsBoundary is the ARN of the permissions boundary for every role that does not set its own.
	PermissionsBoundary tf.String `yaml:"permissionsBoundary" validate:"omitempty,policyarn"`
	// MaxAttachedPolicies is the account's quota of managed policies for each role. The default is 10.
	MaxAttachedPolicies int `yaml:"maxAttachedPolicies" validate:"omitempty,min=1"`
}

const providerField = "terraform.provider"

// resolve validates the config, and parses its versions and the cluster's location into the scope. A value that
// cannot be parsed stays zero, so that the other sections of the config can still be validated against the values that
// did parse.
func (s *Scope) resolve() error {
	c := s.Config
	problems := check.Struct(c)

	location := facts.LocationOf(c.Cluster.ARN, c.Cluster.OIDCProviderARN, c.Cluster.OIDCIssuer, c.Cluster.Region)
	s.Partition = tf.Text(location.Partition)
	s.Region = tf.Text(location.Region)
	s.Account = tf.Text(location.Account)
	s.ClusterName = c.Cluster.Name
	if name, inARN := strings.CutPrefix(location.Resource, "cluster/"); inARN {
		s.ClusterName = tf.Text(name)
	}
	problems.Nest("cluster", c.Cluster.validate(location))
	problems.Nest("iam.permissionsBoundary", location.Check(c.IAM.PermissionsBoundary))
	problems.Nest(providerField, c.Provider.validate(location))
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
		if unparsed := (release.Version{}); from != unparsed && s.Release != unparsed {
			s.UpgradeFrom = from
		}
	}
	problems.Nest("karpenter.upgradeFrom", validateRoute(s.UpgradeFrom, s.Release))
	return problems.Err()
}

// fieldValue is a value from the config, with its key.
type fieldValue struct {
	field string
	value tf.String
}

// issuers returns the two fields that can contain the OIDC issuer.
func (c Cluster) issuers() []fieldValue {
	return []fieldValue{{"cluster.oidcProviderArn", c.OIDCProviderARN}, {"cluster.oidcIssuer", c.OIDCIssuer}}
}

// Warnings returns the settings in the config that are valid, but probably not what the user meant.
func (s *Scope) Warnings() []problem.Problem {
	if err := s.Err(); err != nil {
		return []problem.Problem{{Message: err.Error()}}
	}
	var warnings check.Problems
	cluster := s.Config.Cluster
	warnings.Nest("karpenter.treatAs", check.TreatAsWarning(s.Config.Karpenter.TreatAs, s.Release, s.UpgradeFrom))
	if caution := compat.Caution(s.Release, s.Kubernetes); caution != "" {
		kind := warning.UntestedKubernetes
		if compat.KnownBug(s.Release, s.Kubernetes) != "" {
			kind = warning.BrokenRelease
		}
		warnings.Warnf(kind, "karpenter.version", "%s", caution)
	}
	if region, _ := cluster.Region.Literal(); facts.LooksMisspelled(region) {
		warnings.Warnf(warning.UnknownRegion, "cluster.region",
			"%s does not look like any region that genhcl knows: is it misspelt?", region)
	}
	warnings.Nest("karpenter.upgradeFrom", s.upgradeWarning())
	for _, source := range cluster.issuers() {
		issuer, _ := facts.BareIssuer(source.value).Literal()
		clusterRegion, known := s.Region.Literal()
		if region := facts.IssuerRegion(issuer); region != "" && known && region != clusterRegion {
			warnings.Warnf(warning.ForeignIssuer, source.field,
				"names the region %s, but the cluster is in %s: is it another cluster's?", region, s.Region)
		}
	}
	if cluster.CreateOIDCProvider && !cluster.OIDCProviderARN.IsZero() {
		warnings.Warnf(warning.OIDCProviderExists, "cluster.createOidcProvider",
			"cluster.oidcProviderArn is set too, so the provider probably exists, and creating it would fail; "+
				"to create a new provider, set cluster.oidcIssuer instead")
	}
	warnings.Nest("tags", rules.TagWarnings(s.Config.Tags))
	warnings.Nest(providerField+".defaultTags", rules.TagWarnings(s.Config.Provider.DefaultTags))
	return warnings
}
