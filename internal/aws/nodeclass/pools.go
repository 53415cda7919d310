package nodeclass

import (
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

const instance = group + "/instance-"

// Cloud describes Karpenter for AWS in the scope's cluster, for validating the pools and adding their defaults.
func Cloud(scope *eks.Scope) nodes.Cloud {
	instances := []nodepool.Requirement{
		nodepool.Require(instance+"category", "In", "c", "m", "r"),
		nodepool.Require(instance+"generation", "Gt", "2"),
	}
	if scope.Config.Cluster.IPFamily == eks.IPv6 {
		// Pods get IPv6 addresses only on Nitro. Bare metal is Nitro too, but its hypervisor label
		// is empty, so "In nitro" would drift those nodes.
		instances = append(instances, nodepool.Require(instance+"hypervisor", "NotIn", "xen"))
	}
	return nodes.Cloud{
		Release: scope.Release, Region: awsscope.Location(scope).Region, Group: group, Kind: kind,
		Labels: releases.AWSLabels, DefaultInstances: instances,
		InstanceLabels: []string{
			instance + "category", instance + "family", instance + "generation",
			"node.kubernetes.io/instance-type",
		},
	}
}
