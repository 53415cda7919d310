package genhcl

import (
	"sync/atomic"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config"
	"github.com/genhcl/genhcl/tf"
)

// Cluster is one cluster of a [Config]. Its parts are the resources that the config describes: change their fields
// before [Config.Write], or give them to [tf.Stack.Include].
type Cluster struct {
	loaded *config.Cluster
	stack  atomic.Pointer[tf.Stack] // set by the first call of Stack
}

// Name returns the cluster's key under clusters, which also names its folder. It is empty outside a fleet.
func (c *Cluster) Name() string {
	if !c.isLoaded() {
		return ""
	}
	return c.loaded.Folder
}

// Stack returns the stack that [Config.Write] writes for the cluster, so that you can add resources and outputs of your
// own. The first call settles which of the parts' resources it holds, and later calls return the same stack.
func (c *Cluster) Stack() *tf.Stack {
	if !c.isLoaded() {
		return nil
	}
	if c.stack.Load() == nil {
		c.stack.CompareAndSwap(nil, c.loaded.Stack())
	}
	return c.stack.Load()
}

// AWS returns the cluster's parts, or nil if it is in another cloud.
func (c *Cluster) AWS() *infra.Parts {
	_, parts, _ := c.built().OnAWS()
	return parts
}

// Azure returns the cluster's parts, or nil if it is in another cloud.
func (c *Cluster) Azure() *azure.Parts {
	_, parts, _ := c.built().OnAzure()
	return parts
}

// Alibaba returns the cluster's parts, or nil if it is in another cloud.
func (c *Cluster) Alibaba() *alibaba.Parts {
	_, parts, _ := c.built().OnAlibaba()
	return parts
}

// AWSConfig returns the config from which the parts were built, with a fleet's shared keys and the files that it names
// merged in. It is zero if the cluster is in another cloud.
//
// To generate from a changed config, call [infra.New] and [WriteStack]. Copy a map, slice or pointed-to struct before
// you change it, if you also use the cluster's own parts: they share those.
func (c *Cluster) AWSConfig() infra.Config {
	settings, _, _ := c.built().OnAWS()
	return settings
}

// AzureConfig is like [Cluster.AWSConfig], for [azure.New].
func (c *Cluster) AzureConfig() azure.Config {
	settings, _, _ := c.built().OnAzure()
	return settings
}

// AlibabaConfig is like [Cluster.AWSConfig], for [alibaba.New].
func (c *Cluster) AlibabaConfig() alibaba.Config {
	settings, _, _ := c.built().OnAlibaba()
	return settings
}

func (c *Cluster) isLoaded() bool { return c != nil && c.loaded != nil }

// built returns the cluster's resources. A Cluster that did not come from [Load] is in no cloud.
func (c *Cluster) built() *cloud.Cluster {
	if !c.isLoaded() {
		return &cloud.Cluster{}
	}
	return c.loaded.Cluster
}
