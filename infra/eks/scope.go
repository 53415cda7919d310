// Package eks describes the cluster and the Karpenter release that the other
// parts are made for, and gives them what they share: ARNs, names and tags.
package eks

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Karpenter says which release of the controller will run, and as whom.
type Karpenter struct {
	// Version is "1.14.1", "v1.14.1" or "1.14". It has no default, so that
	// updating genhcl never changes which release is provided for.
	Version string `yaml:"version" validate:"required,release"`
	// Namespace holds the controller's pods. The default is kube-system.
	Namespace string `yaml:"namespace" validate:"omitempty,namespace"`
	// ServiceAccount is what they run as. The default is karpenter.
	ServiceAccount string `yaml:"serviceAccount" validate:"omitempty,serviceaccount"`
}

// Config is what every part needs to know.
type Config struct {
	// Name is the base of derived names. The default is the cluster's name.
	Name      tf.String `yaml:"name" validate:"omitempty,clustername"`
	Cluster   Cluster   `yaml:"cluster"`
	Karpenter Karpenter `yaml:"karpenter"`
	// Tags go on every resource that takes tags.
	Tags map[string]string `yaml:"tags" validate:"tags"`
}

// Scope is a checked [Config] with its gaps filled. Make one with [NewScope],
// and treat it as read-only.
type Scope struct {
	// Cluster is the cluster as it was given.
	Cluster     Cluster
	ClusterName tf.String
	Partition   string
	Region      string
	Account     tf.String

	Release        release.Version
	Namespace      string
	ServiceAccount string

	base      tf.String
	tags      map[string]string
	partition aws.Partition
	caller    *callerIdentity // nil if the config gives the account
	lookup    *clusterLookup
}

// NewScope checks config, and reports all of its mistakes at once.
func NewScope(config Config) (*Scope, error) {
	problems := check.Struct(config)
	problems.Nest("cluster", config.Cluster.contradictions())
	if len(problems) > 0 {
		return nil, problems
	}
	version, err := release.Parse(config.Karpenter.Version)
	if err != nil {
		return nil, err
	}

	cluster, home := config.Cluster, config.Cluster.home()
	s := &Scope{
		Cluster:        cluster,
		ClusterName:    cluster.Name,
		Partition:      home.Partition,
		Region:         home.Region,
		Release:        version,
		Namespace:      cmp.Or(config.Karpenter.Namespace, "kube-system"),
		ServiceAccount: cmp.Or(config.Karpenter.ServiceAccount, "karpenter"),
		base:           config.Name,
		tags:           maps.Clone(config.Tags),
	}
	s.partition, _ = aws.PartitionOf(s.Region)
	if name, ok := strings.CutPrefix(home.Resource, "cluster/"); ok {
		s.ClusterName = tf.Text(name)
	}
	if s.base.IsZero() {
		s.base = s.ClusterName
	}
	s.lookup = &clusterLookup{Meta: s.MetaInCluster("cluster"), Name: s.ClusterName}

	switch {
	case home.Account != "":
		s.Account = tf.Text(home.Account)
	case !cluster.ARN.IsZero():
		s.Account = aws.AccountIn(cluster.ARN)
	default:
		s.caller = &callerIdentity{Meta: s.Meta("account")}
		s.Account = tf.Ref(s.caller, "account_id")
	}
	return s, nil
}

// Err reports a scope that is nil, or that [NewScope] did not make.
func (s *Scope) Err() error {
	if s == nil || s.lookup == nil {
		return errors.New("the scope must come from eks.NewScope")
	}
	return nil
}

// Tags returns a copy of the common tags, which is nil if there are none.
func (s *Scope) Tags() map[string]string {
	if len(s.tags) == 0 {
		return nil
	}
	return maps.Clone(s.tags)
}

// Warnings returns what is legal in the config, but probably not what was meant.
func (s *Scope) Warnings() check.Problems {
	var warnings check.Problems
	if !s.Release.Known() {
		warnings.Addf("karpenter.version",
			"KARPENTER %s IS NEWER THAN THIS GENHCL KNOWS. It gets the permissions of %s, which may not be enough: "+
				"update genhcl, or read the release's upgrade notes before you apply", s.Release, s.Release.Minor())
	}
	for _, given := range []struct {
		field string
		value tf.String
	}{{"cluster.oidcProviderArn", s.Cluster.OIDCProviderARN}, {"cluster.oidcIssuer", s.Cluster.OIDCIssuer}} {
		issuer, _ := aws.BareIssuer(given.value).Literal()
		if region := aws.IssuerRegion(issuer); region != "" && region != s.Region {
			warnings.Addf(given.field, "names the region %s, but the cluster is in %s: is it another cluster's?", region, s.Region)
		}
	}
	if s.Cluster.CreateOIDCProvider && !s.Cluster.OIDCProviderARN.IsZero() {
		warnings.Addf("cluster.createOidcProvider",
			"cluster.oidcProviderArn suggests that the provider exists, and then apply fails; for a new one give cluster.oidcIssuer")
	}
	warnings.Nest("tags", check.TagWarnings(s.tags).Err())
	return warnings
}
