// Package eks describes the cluster and the Karpenter release that the other
// parts are made for, and gives them what they share: ARNs, names and tags.
package eks

import (
	"cmp"
	"errors"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Scope is a checked [Config] with its gaps filled. Make one with [NewScope],
// and treat it as read-only.
type Scope struct {
	// Config is the config as it was given.
	Config Config

	ClusterName tf.String
	Partition   tf.String
	Region      tf.String
	Account     tf.String
	// Prefix starts the label of every resource.
	Prefix string

	// Release is the config's version. Its Minor is the one whose facts apply, which Karpenter.TreatAs may name.
	Release release.Version
	// UpgradeFrom is the other release that may be running. With no upgrade it is Release.
	UpgradeFrom release.Version

	Namespace      string
	ServiceAccount string

	names          naming.Names
	issuer         tf.String
	issuerLookedUp bool
	inCluster      []tf.Condition
	caller         *callerIdentity // nil if the config spells out the account
	lookup         *Lookup
}

// NewScope checks config, and reports all of its mistakes at once.
func NewScope(config Config) (*Scope, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	from, version := config.Karpenter.releases()
	home := config.Cluster.home()
	s := &Scope{
		Config:         config,
		ClusterName:    config.Cluster.Name,
		Region:         config.Cluster.Region,
		Release:        version,
		UpgradeFrom:    from,
		Namespace:      cmp.Or(config.Karpenter.Namespace, naming.DefaultNamespace),
		ServiceAccount: cmp.Or(config.Karpenter.ServiceAccount, naming.DefaultServiceAccount),
	}
	if name, ok := strings.CutPrefix(home.Resource, "cluster/"); ok {
		s.ClusterName, s.Region = tf.Text(name), tf.Text(home.Region)
	}
	s.names = naming.New(config.Prefix, config.Name, s.ClusterName, s.Region)
	s.Prefix = s.names.Prefix
	s.Partition = s.names.Shared("partition", facts.ByRegion(s.Region, func(p facts.Partition) string { return p.Name }))
	s.findAccount(home.Account)
	s.inCluster = s.agreements()
	s.lookup = s.newLookup()
	s.findIssuer()
	return s, nil
}

// Err reports a scope that is nil, or that [NewScope] did not make.
func (s *Scope) Err() error {
	if s == nil || s.lookup == nil {
		return errNoScope
	}
	return nil
}

var errNoScope = errors.New("the scope must come from eks.NewScope")

// orInvalid replaces a nil or zero scope with one whose values it is an error to write.
func (s *Scope) orInvalid() *Scope {
	if s != nil && s.Prefix != "" {
		return s
	}
	invalid := tf.Invalid(errNoScope)
	return &Scope{
		Config: Config{Tags: invalid.AsMap()}, Partition: invalid, Region: invalid, Account: invalid,
		names: naming.New("", invalid, invalid, invalid), issuer: invalid, inCluster: []tf.Condition{{Test: invalid, Message: invalid}},
	}
}

// Tags returns the common tags with any further ones laid over them. It is unset if
// there are none.
func (s *Scope) Tags(further ...tf.Map) tf.Map {
	return tf.Merge(s.orInvalid().Config.Tags, tf.Merge(further...))
}
