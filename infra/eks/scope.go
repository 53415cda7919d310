// Package eks describes the cluster and the Karpenter release that the other
// parts are made for, and gives them what they share: ARNs, names and tags.
package eks

import (
	"cmp"
	"errors"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Scope is a validated [Config], with its versions parsed and its defaults filled in. Every part takes one.
// Create it with [NewScope], and treat it as read-only.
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
	// Kubernetes is the cluster's version. It is zero if the config does not set it.
	Kubernetes release.Kubernetes

	Namespace      string
	ServiceAccount string

	names          naming.Names
	issuer         tf.String
	issuerLookedUp bool
	inCluster      []tf.Condition
	caller         *callerIdentity // nil if the config spells out the account
	lookup         *Lookup
}

// NewScope validates config and resolves it. It reports every error at once, as a [problem.List].
//
// With an error it still returns a scope, whose Err is not nil. No part can be built from that scope, but a part's
// constructor validates its own config against it, so that the user hears of all errors in one run.
func NewScope(config Config) (*Scope, error) {
	s := &Scope{
		Config:         config,
		Namespace:      cmp.Or(config.Karpenter.Namespace, naming.DefaultNamespace),
		ServiceAccount: cmp.Or(config.Karpenter.ServiceAccount, naming.DefaultServiceAccount),
	}
	if err := s.resolve(); err != nil {
		return s, err
	}
	if s.Region.String() == "" { // it is an expression
		s.Region = config.Cluster.Region
	}
	s.names = naming.New(config.Prefix, config.Name, s.ClusterName, s.Region)
	s.Prefix = s.names.Prefix
	s.Partition = s.names.Shared("partition", facts.ByRegion(s.Region, func(p facts.Partition) string { return p.Name }))
	s.findAccount()
	s.inCluster = s.agreements()
	s.lookup = s.newLookup()
	s.findIssuer()
	return s, nil
}

// Err returns an error if the scope is nil, did not come from [NewScope], or came from an invalid config.
func (s *Scope) Err() error {
	if s == nil || s.lookup == nil {
		return errNoScope
	}
	return nil
}

var errNoScope = errors.New("the scope must come from eks.NewScope, with no error")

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
