// Package compat answers two questions about releases of Karpenter for AWS: which Kubernetes versions a release
// supports (kubernetes.go), and how to upgrade or roll back from one release to another (route.go).
package compat

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

// supportedRange returns the Kubernetes versions that v supports.
func supportedRange(v release.Version) releases.KubernetesRange {
	i := slices.IndexFunc(releases.Kubernetes, func(row releases.KubernetesRange) bool { return v.In(row.Releases) })
	return releases.Kubernetes[i]
}

// TooOldFor returns an error if Kubernetes k is newer than Karpenter v supports, and a later Karpenter release supports
// a newer Kubernetes. A release that genhcl does not know is never an error.
func TooOldFor(v release.Version, k release.Kubernetes) error {
	supported, last := supportedRange(v), releases.Kubernetes[len(releases.Kubernetes)-1]
	if !v.Known() || !k.After(supported.Newest) || supported == last {
		return nil
	}
	needed := "a release newer than " + Newest(release.Kubernetes{}).Minor()
	isNewEnough := func(row releases.KubernetesRange) bool { return !k.After(row.Newest) }
	if i := slices.IndexFunc(releases.Kubernetes, isNewEnough); i >= 0 {
		needed = releases.Kubernetes[i].Releases.Since + " or later"
	}
	return fmt.Errorf("%s supports Kubernetes up to %s; Kubernetes %s needs %s", v, supported.Newest, k, needed)
}

// Caution returns a warning if Karpenter v has a known serious bug, or is not known to run on Kubernetes k. Otherwise
// it returns "". k is zero if the cluster's version is not known. [TooOldFor] reports the combinations that are errors.
func Caution(v release.Version, k release.Kubernetes) string {
	if fault := KnownBug(v, k); fault != "" {
		return fmt.Sprintf("%s is known to be broken: it %s; use a later patch", v, fault)
	}
	supported := supportedRange(v)
	if v.Known() && (k.Before(supported.Oldest) || k.After(supported.Newest)) {
		return fmt.Sprintf("%s is known to run on Kubernetes %s to %s, not on %s",
			v, supported.Oldest, supported.Newest, k)
	}
	return ""
}

// KnownBug describes the serious bug that Karpenter v has on Kubernetes k, or returns "" if none is known.
func KnownBug(v release.Version, k release.Kubernetes) string {
	for _, row := range releases.Broken {
		if row.Version == v.String() && !k.Before(row.FromKubernetes) {
			return row.Fault
		}
	}
	return ""
}

// Newest returns the newest known Karpenter release that is not too new for Kubernetes k. If k is zero, that is the
// newest release. If every release is too new, it returns the last release that supports the oldest Kubernetes. Call
// [Caution] to learn whether the result supports k.
func Newest(k release.Kubernetes) release.Version {
	for _, minor := range slices.Backward(release.Minors()) {
		if v := lastPatch(minor); !k.Before(supportedRange(v).Oldest) {
			return v
		}
	}
	return lastPatch(releases.Kubernetes[0].Releases.Until)
}

// Recommended returns the release for a new config. It is like [Newest], but stops at the last release whose CRDs and
// charts are tested, unless Kubernetes k is too new for that release.
func Recommended(k release.Kubernetes) release.Version {
	newest, tested := Newest(k), lastPatch(releases.ChartsTested.Until)
	if newest.In(releases.ChartsTested) || k.After(supportedRange(tested).Newest) {
		return newest
	}
	return tested
}

func lastPatch(minor string) release.Version {
	v, _ := release.Parse(minor) // the minor comes from package releases, so it is valid
	return v.LastPatch()
}
