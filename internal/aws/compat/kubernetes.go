// Package compat knows what goes with a release of Karpenter for AWS: the versions of
// Kubernetes that it runs on, and the route to it from another release.
package compat

import (
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

func rowOf(v release.Version) releases.KubernetesRange {
	return releases.Kubernetes[slices.IndexFunc(releases.Kubernetes, func(row releases.KubernetesRange) bool { return v.In(row.Releases) })]
}

// TooOldFor returns an error if v does not support k, and a later release comes closer.
// A release that is not known may support any Kubernetes.
func TooOldFor(v release.Version, k release.Kubernetes) error {
	own, last := rowOf(v), releases.Kubernetes[len(releases.Kubernetes)-1]
	if !v.Known() || !k.After(own.Newest) || own == last {
		return nil
	}
	needed := "one newer than " + Newest(release.Kubernetes{}).Minor()
	if i := slices.IndexFunc(releases.Kubernetes, func(row releases.KubernetesRange) bool { return !k.After(row.Newest) }); i >= 0 {
		needed = releases.Kubernetes[i].Releases.Since + " or later"
	}
	return fmt.Errorf("%s supports Kubernetes up to %s; Kubernetes %s needs %s", v, own.Newest, k, needed)
}

// Caution says why v may not work on k, which may be unknown. It is empty if
// nothing is known against it, apart from [TooOldFor].
func Caution(v release.Version, k release.Kubernetes) string {
	for _, row := range releases.Broken {
		if row.Version == v.String() && !k.Before(row.FromKubernetes) {
			return fmt.Sprintf("%s is known to be broken: it %s; use a later patch", v, row.Fault)
		}
	}
	own := rowOf(v)
	if v.Known() && (k.Before(own.Oldest) || k.After(own.Newest)) {
		return fmt.Sprintf("%s is known to run on Kubernetes %s to %s, not on %s", v, own.Oldest, own.Newest, k)
	}
	return ""
}

// Newest returns the newest known release that runs on k. If k is unknown, or no release
// is known to run on it, it returns the one that comes closest: see [Caution].
func Newest(k release.Kubernetes) release.Version {
	for _, minor := range slices.Backward(release.Minors()) {
		if v := lastPatch(minor); !k.Before(rowOf(v).Oldest) {
			return v
		}
	}
	return lastPatch(releases.Kubernetes[0].Releases.Until)
}

func lastPatch(minor string) release.Version {
	v, _ := release.Parse(minor) // which is from one of our tables
	return v.LastPatch()
}
