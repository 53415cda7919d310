// Package eks describes the cluster and the Karpenter release that the other
// parts are made for, and gives them what they share: ARNs, names and tags.
package eks

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Scope is a checked [Config] with its gaps filled. Make one with [NewScope],
// and treat it as read-only.
type Scope struct {
	// Config is the config as it was given.
	Config Config

	ClusterName tf.String
	Partition   string
	Region      string
	Account     tf.String

	Release        release.Version
	Namespace      string
	ServiceAccount string

	base      tf.String
	partition aws.Partition
	caller    *callerIdentity // nil if the config spells out the account
	lookup    *Lookup
}

// NewScope checks config, and reports all of its mistakes at once.
func NewScope(config Config) (*Scope, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	version, err := release.Parse(config.Karpenter.Version)
	if err != nil {
		return nil, err
	}

	home := config.Cluster.home()
	s := &Scope{
		Config:         config,
		ClusterName:    config.Cluster.Name,
		Partition:      home.Partition,
		Region:         home.Region,
		Release:        version,
		Namespace:      cmp.Or(config.Karpenter.Namespace, "kube-system"),
		ServiceAccount: cmp.Or(config.Karpenter.ServiceAccount, "karpenter"),
	}
	s.partition, _ = aws.PartitionOf(s.Region)
	if name, ok := strings.CutPrefix(home.Resource, "cluster/"); ok {
		s.ClusterName = tf.Text(name)
	}
	s.base = config.Name.Or(s.ClusterName)
	s.lookup = &Lookup{Meta: s.MetaInCluster("cluster"), Name: s.ClusterName}
	s.findAccount(home.Account)
	return s, nil
}

// Err reports a scope that is nil, or that [NewScope] did not make.
func (s *Scope) Err() error {
	if s == nil || s.lookup == nil {
		return errors.New("the scope must come from eks.NewScope")
	}
	return nil
}

// Tags returns a copy of the common tags with any further ones laid over them. It
// is nil if there are none.
func (s *Scope) Tags(further ...map[string]string) map[string]string {
	tags := map[string]string{}
	maps.Copy(tags, s.Config.Tags)
	for _, more := range further {
		maps.Copy(tags, more)
	}
	if len(tags) == 0 {
		return nil
	}
	return tags
}
