package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/aws/catalog"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Cloud describes Karpenter for AWS in the scope's cluster, for validating the pools and adding their defaults.
func Cloud(scope *eks.Scope) nodes.Cloud {
	instances := []nodepool.Requirement{
		nodepool.Require(instance+"category", "In", "c", "m", "r"),
		nodepool.Require(instance+"generation", "Gt", "2"),
	}
	if scope.Config.Cluster.IPFamily == eks.IPv6 {
		// Pods get IPv6 addresses only on Nitro. Bare metal is Nitro too, but its hypervisor label
		// is empty, so "In nitro" would drift those nodes.
		instances = append(instances, nodepool.Require(hypervisor, "NotIn", "xen"))
	}
	region := awsscope.Location(scope).Region
	return nodes.Cloud{
		Release: scope.Release, Region: region, Group: group, Kind: kind,
		Labels: releases.AWSLabels, DefaultInstances: instances,
		Forms: formsIn(region), Implies: implies,
		ReviewPool: func(pool nodepool.Spec) (errors, warnings check.Problems) { return reviewPool(pool, scope) },
		Catalog:    func() *launch.Catalog { return catalog.For(scope.Release) },
		InstanceLabels: []string{
			instance + "category", instance + "family", instance + "generation",
			"node.kubernetes.io/instance-type",
		},
	}
}

// reviewPool reports what is left of an older API in a pool, and does not work as it did.
func reviewPool(pool nodepool.Spec, scope *eks.Scope) (faults, warnings check.Problems) {
	v := scope.Release
	if pool.Original.API == release.Alpha && v.In(releases.BothPoolKinds) && scope.UpgradeFrom.API() != release.Alpha {
		warnings.Warnf(warning.ProvisionerConverted, "", "becomes a NodePool, which is another object: "+
			"a Provisioner in the cluster is not taken over, and its nodes need the grants of Karpenter 0.31. "+
			"If the cluster has Provisioners, follow docs/how-to/upgrade-karpenter.md#crossing-032; "+
			"if not, replace this file with the output of genhcl manifests")
	}
	const move = "; move its settings to the kubelet of the pool's class, and remove it"
	path := []string{"metadata", "annotations", releases.KubeletAnnotation}
	switch {
	case values.Get(pool.Metadata.Annotations, releases.KubeletAnnotation) == nil:
	case v.In(releases.FatalKubeletAnnotation):
		faults.At(path, fmt.Errorf("keeps Karpenter %s from starting%s", v, move))
	case !v.In(releases.CompatibilityAnnotations):
		warnings.At(path, warning.KubeletIgnored.Errorf("is ignored by Karpenter %s%s", v, move))
	}
	return faults, warnings
}

// categoriesWithoutAccelerators are the instance categories that have no GPU or other accelerator.
var categoriesWithoutAccelerators = []string{"a", "c", "d", "h", "i", "m", "r", "t", "x", "z"}

// mayLaunchAccelerators reports whether a class with these pools may get instances with a GPU or other accelerator.
// The result is true for a class with no pools, because a pool from outside the config can use the class.
func mayLaunchAccelerators(pools []nodepool.Spec) bool {
	return len(pools) == 0 || slices.ContainsFunc(pools, allowsAccelerators)
}

// allowsAccelerators reports whether a pool may launch an instance with a GPU or other accelerator.
func allowsAccelerators(pool nodepool.Spec) bool {
	requirements := pool.Template.Spec.Requirements
	// The default requirements allow no accelerator, but they are dropped if a label of the pool selects instances.
	if requirements == nil {
		for label := range pool.Template.Metadata.Labels.Known() {
			if strings.Contains(label, "/instance-") {
				return true
			}
		}
		return false
	}
	mayAccelerate := func(category tf.String) bool {
		return !slices.Contains(categoriesWithoutAccelerators, category.String())
	}
	return !slices.ContainsFunc(requirements, func(r nodepool.Requirement) bool {
		categories, known := r.Values.Items()
		return r.Key == instance+"category" && r.Operator == "In" && known &&
			!slices.ContainsFunc(categories, mayAccelerate)
	})
}
