// Package eks describes an EKS cluster and its Karpenter release. It gives the other AWS parts the ARNs, names and tags
// that they share. Start at [NewScope], which turns a [Config] into the [Scope] that every part takes.
package eks

import (
	"cmp"
	"errors"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Scope is a validated [Config], with its versions parsed and its defaults filled in. The constructor of every part,
// such as the queue or the controller's role, takes a Scope. Create it with [NewScope], and treat it as read-only.
type Scope struct {
	// Config is the config that was passed to NewScope, unchanged.
	Config Config

	ClusterName tf.String
	Partition   tf.String
	Region      tf.String
	Account     tf.String
	// Prefix is the start of every resource's Terraform label.
	Prefix string

	// Release is the parsed Karpenter.Version. Its Minor method returns the minor version that decides the permissions,
	// which Karpenter.TreatAs can override.
	Release release.Version
	// UpgradeFrom is the release that is still running during an upgrade. Without an upgrade it equals Release.
	UpgradeFrom release.Version
	// Kubernetes is the cluster's version. It is zero if the config does not set it.
	Kubernetes release.Kubernetes

	Namespace      string
	ServiceAccount string

	names          naming.Names
	tags           tf.Map
	issuer         tf.String
	issuerLookedUp bool
	inCluster      []tf.Condition
	caller         *callerIdentity // nil if the config contains the account ID
	lookup         *Lookup
}

// NewScope validates config, parses its versions and fills in its defaults. It returns all errors at once, as a
// [problem.List].
//
// NewScope returns a scope even if it also returns an error. The scope's Err method then returns an error too. No part
// can be built from such a scope, but each part's constructor still validates its own config, so that the user sees all
// errors in one run.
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
	partition := facts.ByRegion(s.Region, func(p facts.Partition) string { return p.Name })
	s.Partition = s.names.Shared("partition", naming.LocationComment, partition)
	s.tags = s.names.Tags(config.Tags)
	s.findAccount()
	s.inCluster = s.identifierChecks()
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

// orInvalid returns s if it is usable. For a nil, zero or invalid scope it returns a substitute whose values are all
// invalid, so that the caller gets an error when the stack is written, and no panic.
func (s *Scope) orInvalid() *Scope {
	if s != nil && s.Prefix != "" {
		return s
	}
	invalid := tf.Invalid(errNoScope)
	return &Scope{
		tags: invalid.AsMap(), Partition: invalid, Region: invalid, Account: invalid,
		names: naming.New("", invalid, invalid, invalid), issuer: invalid,
		inCluster: []tf.Condition{{Test: invalid, Message: invalid}},
	}
}

// Tags returns the config's common tags merged with overrides, where a later map wins. The result is unset if there are
// no tags.
func (s *Scope) Tags(overrides ...tf.Map) tf.Map {
	return tf.Merge(s.orInvalid().tags, tf.Merge(overrides...))
}
