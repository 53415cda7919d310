package compat

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/release"
)

// Stop is a run of releases, one of which must run on the way past them.
type Stop struct {
	Releases release.Span
	// Version is the one to pick: the last that genhcl knows.
	Version release.Version
	// Why says what happens there.
	Why string
}

var stops = []Stop{
	{Releases: release.Span{Since: "0.31", Until: "0.31"}, Why: "The move to 0.32 starts from it, and only 0.31.4 or later can take a rollback"},
	{Releases: release.Span{Since: "0.32", Until: "0.32"}, Why: "Only it serves both Provisioners and NodePools: move every node to a NodePool there"},
	{Releases: release.Span{Since: "0.33", Until: "0.37"}, Why: "1.0 can be reached only from these, whose last patches convert between v1beta1 and v1"},
	{Releases: release.Span{Since: "1.0.6", Until: "1.0"}, Why: "It stores every object as v1, the only API of later releases"},
}

// Upgrade reads the release that an upgrade starts from, which may be empty, and the pinned
// one. With no upgrade, or if either cannot be read, the two are the same. A release that
// is not known gets the facts of the minor treatAs. The config's tags report any mistake.
func Upgrade(upgradeFrom, version, treatAs string) (from, to release.Version) {
	to = resolve(version, treatAs)
	if upgradeFrom == "" || to == (release.Version{}) {
		return to, to
	}
	return cmp.Or(resolve(upgradeFrom, treatAs), to), to
}

// resolve returns the zero version for text that cannot be read.
func resolve(text, treatAs string) release.Version {
	v, _ := release.Parse(text)
	if treatAs != "" {
		v, _ = v.TreatAs(treatAs)
	}
	return v
}

// ordered returns the older of two versions first.
func ordered(a, b release.Version) (older, newer release.Version) {
	if b.Before(a) {
		return b, a
	}
	return a, b
}

// Stops returns the stops that lie between two releases, in the order in which they are met.
func Stops(from, to release.Version) []Stop {
	older, newer := ordered(from, to)
	var between []Stop
	for _, stop := range stops {
		if !(release.Span{Since: stop.Releases.Since}).Contains(older) && !(release.Span{Until: stop.Releases.Until}).Contains(newer) {
			stop.Version = lastPatch(stop.Releases.Until)
			between = append(between, stop)
		}
	}
	if older != from {
		slices.Reverse(between)
	}
	return between
}

// hazards holds what to know when going from any release of one run to any of another.
var hazards = []struct {
	from, to release.Span
	text     string
}{
	{release.Span{Until: "0.32"}, release.Span{Since: "0.33"}, "the CRD chart of 0.33 deletes every Provisioner, Machine and AWSNodeTemplate: none may be left"},
	{release.Span{Until: "0.32"}, release.Span{Since: "0.33"}, "0.33 turns drift on by default, so it replaces each node " +
		"that no longer matches its pool or class"},
	{release.Span{Since: "0.32"}, release.Span{Since: "0.31", Until: "0.31.3"}, "a rollback from 0.32 needs 0.31.4 or later"},
	{release.Span{Since: "0.36"}, release.Span{Since: "0.32", Until: "0.32.8"}, driftsOnRollback + "0.32.9"},
	{release.Span{Since: "0.36"}, release.Span{Since: "0.33", Until: "0.33.3"}, driftsOnRollback + "0.33.4"},
	{release.Span{Since: "0.36"}, release.Span{Since: "0.34", Until: "0.34.4"}, driftsOnRollback + "0.34.5"},
	{release.Span{Since: "0.36"}, release.Span{Since: "0.35", Until: "0.35.3"}, driftsOnRollback + "0.35.4"},
	{release.Span{Until: "0.37"}, release.Span{Since: "1.0"}, "1.0 ignores the annotations karpenter.sh/do-not-evict and " +
		"karpenter.sh/do-not-consolidate: replace them with karpenter.sh/do-not-disrupt first"},
	{release.Span{Until: "0.37"}, release.Span{Since: "1.0"}, "1.0 drops the AMI family Ubuntu: " +
		"give such a class amiSelectorTerms first"},
	{release.Span{Until: "0.37"}, release.Span{Since: "1.0"}, "1.0 drains an expired node at once, " +
		"without waiting for a replacement or for the disruption budgets"},
	{release.Span{Until: "0.37"}, release.Span{Since: "1.0"}, "1.0 lowers the default httpPutResponseHopLimit to 1, which " +
		"cuts pods off from instance metadata in a new class; genhcl's classes have that default in every release"},
	{release.Span{Until: "1.0"}, release.Span{Since: "1.1"}, "1.1 no longer serves v1beta1, and does not start while a pool has the annotation " +
		"compatibility.karpenter.sh/v1beta1-kubelet-conversion: remove it on 1.0"},
	{release.Span{Until: "1.0"}, release.Span{Since: "1.1"}, "1.1 applies instanceStorePolicy: RAID0 on Bottlerocket, " +
		"and a node with that setting joins only with Bottlerocket 1.22.0 or later"},
	{release.Span{Until: "1.5"}, release.Span{Since: "1.6"}, "1.6 stops using open capacity reservations that no node class " +
		"selects, and they are still billed: list them in capacityReservationSelectorTerms first"},
	{release.Span{Until: "1.11"}, release.Span{Since: "1.12"}, "1.12 adds the cluster's certificate authority to its test " +
		"for drift, and may replace every node, at the pace of the pools' disruption budgets"},
	{release.Span{Until: "1.14"}, release.Span{Since: "1.15"}, "1.15 launches no node from a class whose kubelet has " +
		"podsPerCore on Bottlerocket, or a second clusterDNS on AL2, Bottlerocket or Windows: remove those first"},
	{release.Span{Until: "1.14"}, release.Span{Since: "1.15"}, "from 1.15 the API server accepts a wrong kubelet, and the " +
		"class then launches no node: check the condition ValidationSucceeded of each class that genhcl does not write"},
	{release.Span{Until: "1.14"}, release.Span{Since: "1.15"}, "1.15 makes node repair obey disruption budgets and " +
		"PodDisruptionBudgets, so a budget of 0 that names no reasons stops repair too"},
	{release.Span{Until: "1.14"}, release.Span{Since: "1.15"}, "1.15 raises Bottlerocket's default /dev/xvda to 6Gi, which " +
		"its NVIDIA AMIs need from Kubernetes 1.37: raise it in any blockDeviceMappings of your own"},
}

const driftsOnRollback = "a rollback from 0.36 or later to this patch may drift every node: use at least "

// Hazards says what else befalls running nodes between two releases, or must be done by hand.
func Hazards(from, to release.Version) []string {
	var found []string
	if older, newer := ordered(from, to); (release.Span{Since: "0.33", Until: "0.37"}).Contains(older) && newer.API() == release.V1 && !Converts(older) {
		found = append(found, older.String()+" cannot convert between v1beta1 and v1: go by way of "+older.LastPatch().String())
	}
	for _, hazard := range hazards {
		if hazard.from.Contains(from) && hazard.to.Contains(to) {
			found = append(found, hazard.text)
		}
	}
	return found
}

var converting = []release.Span{
	{Since: "0.33.6", Until: "0.33"},
	{Since: "0.34.7", Until: "0.34"},
	{Since: "0.35.6", Until: "0.35"},
	{Since: "0.36.3", Until: "0.36"},
	{Since: "0.37.1", Until: "1.0"},
}

// Converts reports whether the CRDs of v call its controller to convert between v1beta1 and v1.
func Converts(v release.Version) bool {
	return slices.ContainsFunc(converting, func(releases release.Span) bool { return releases.Contains(v) })
}
