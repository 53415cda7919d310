package nodeclass

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	group = "karpenter.k8s.aws"
	kind  = "EC2NodeClass"
)

// checkRelease reports what the release cannot express.
func (s classSpec) checkRelease(given tf.Object, v release.Version) error {
	var problems check.Problems
	if s.InstanceStorePolicy != "" && s.family().name == bottlerocket.name {
		problems.Nest("instanceStorePolicy", check.Needs(v, releases.BottlerocketRAID, "with Bottlerocket this field"))
	}
	if !s.InstanceProfile.IsZero() && v.In(releases.NoClassProfile) {
		problems.Nest("instanceProfile", check.Needs(v, releases.ClassProfile, "this field"))
	}
	problems.Nest("", check.SupportedFields(given, v, releases.ClassFields))
	for path, disk := range values.Find(given, "blockDeviceMappings.*") {
		if values.Get(disk, "deviceName") == nil || values.Get(disk, "ebs") == nil { // which the alpha webhook refuses
			problems.At(path, check.Needs(v, releases.BetaOrLater, "a disk without both deviceName and ebs"))
		}
	}
	for key := range s.Tags.Known() {
		if span, reserved := releases.ReservedTags[key]; (reserved && v.In(span)) || strings.HasPrefix(key, "kubernetes.io/cluster") {
			problems.At([]string{"tags", key}, errors.New("is a tag that Karpenter sets itself; remove it"))
		}
	}
	for path, value := range values.Walk(given) {
		if len(path) == 4 && path[2] == "tags" && strings.Contains(values.Text(value), ",") {
			problems.At(path, check.Needs(v, releases.CommaInTagValue, "a value with a comma"))
		}
	}
	return problems.Err()
}

const instance = group + "/instance-"

// Cloud returns what pools need to know of Karpenter on a cluster in AWS.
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
		Release: scope.Release, Region: awsscope.Location(scope).Region, Group: group, Kind: kind, Labels: releases.AWSLabels, Instances: instances,
		InstanceLabels: []string{instance + "category", instance + "family", instance + "generation", "node.kubernetes.io/instance-type"},
	}
}
