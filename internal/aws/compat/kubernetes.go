// Package compat knows what goes with a release of Karpenter for AWS: the versions of
// Kubernetes that it runs on, and the route to it from another release.
package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/release"
)

// Kubernetes is a minor of Kubernetes, such as 1.34. The zero value is unknown.
type Kubernetes struct{ minor string }

var kubernetesPattern = lazy.Regexp(`^v?(1\.[1-9]\d{0,2})(\.\d+(-eks-\w+)?)?$`)

// ParseKubernetes reads "1.34", and also "v1.34.2" or what kubectl prints for EKS.
func ParseKubernetes(text string) (Kubernetes, error) {
	match := kubernetesPattern.Get().FindStringSubmatch(text)
	if match == nil {
		return Kubernetes{}, fmt.Errorf("%q is not a Kubernetes version such as 1.34", text)
	}
	return Kubernetes{match[1]}, nil
}

// String returns the minor.
func (k Kubernetes) String() string { return k.minor }

// Before reports whether k is known, and older than a minor such as "1.26".
func (k Kubernetes) Before(minor string) bool { return k.minor != "" && compare(k.minor, minor) < 0 }

// AtLeast reports whether k is known, and is the given minor or a later one.
func (k Kubernetes) AtLeast(minor string) bool { return k.minor != "" && !k.Before(minor) }

// compare orders two minors of Kubernetes 1.
func compare(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

type compatibility struct {
	releases       release.Span
	oldest, newest string // of Kubernetes
}

// matrix is upstream's table of which release runs on which Kubernetes.
var matrix = []compatibility{
	{release.Span{Until: "0.27"}, "1.21", "1.25"},
	{release.Span{Since: "0.28", Until: "0.30"}, "1.23", "1.27"},
	{release.Span{Since: "0.31", Until: "0.33"}, "1.23", "1.28"},
	{release.Span{Since: "0.34", Until: "0.36"}, "1.23", "1.29"},
	{release.Span{Since: "0.37", Until: "0.37"}, "1.23", "1.30"},
	{release.Span{Since: "1.0", Until: "1.0.4"}, "1.25", "1.30"},
	{release.Span{Since: "1.0.5", Until: "1.1"}, "1.25", "1.31"},
	{release.Span{Since: "1.2", Until: "1.4"}, "1.25", "1.32"},
	{release.Span{Since: "1.5", Until: "1.5"}, "1.26", "1.33"},
	{release.Span{Since: "1.6", Until: "1.8"}, "1.26", "1.34"},
	{release.Span{Since: "1.9", Until: "1.12"}, "1.26", "1.35"},
	{release.Span{Since: "1.13", Until: "1.14"}, "1.26", "1.36"},
	{release.Span{Since: "1.15"}, "1.26", "1.37"},
}

func rowOf(v release.Version) compatibility {
	return matrix[slices.IndexFunc(matrix, func(row compatibility) bool { return row.releases.Contains(v) })]
}

// TooOldFor returns an error if v does not support k, and a later release comes closer.
// A release that is not known may support any Kubernetes.
func TooOldFor(v release.Version, k Kubernetes) error {
	own, last := rowOf(v), matrix[len(matrix)-1]
	if !v.Known() || k.minor == "" || compare(k.minor, own.newest) <= 0 || own == last {
		return nil
	}
	needed := "one newer than " + Newest(Kubernetes{}).Minor()
	if i := slices.IndexFunc(matrix, func(row compatibility) bool { return compare(k.minor, row.newest) <= 0 }); i >= 0 {
		needed = matrix[i].releases.Since + " or later"
	}
	return fmt.Errorf("%s supports Kubernetes up to %s; Kubernetes %s needs %s", v, own.newest, k, needed)
}

// faults lists the releases that upstream says to avoid.
var faults = []struct {
	version, fault string
	kubernetes     string // the first minor on which it shows
}{
	{"0.28.0", "does not work on Kubernetes 1.26 and later", "1.26"},
	{"0.29.1", "leaks memory and file descriptors", "1.0"},
	{"1.8.4", "fails to schedule some pods with topology spread constraints", "1.0"},
}

// Caution says why v may not work on k, which may be unknown. It is empty if
// nothing is known against it, apart from [TooOldFor].
func Caution(v release.Version, k Kubernetes) string {
	for _, row := range faults {
		if row.version == v.String() && !k.Before(row.kubernetes) {
			return fmt.Sprintf("%s is known to be broken: it %s; use a later patch", v, row.fault)
		}
	}
	own := rowOf(v)
	if v.Known() && k.minor != "" && (k.Before(own.oldest) || compare(k.minor, own.newest) > 0) {
		return fmt.Sprintf("%s is known to run on Kubernetes %s to %s, not on %s", v, own.oldest, own.newest, k)
	}
	return ""
}

// Newest returns the newest known release that runs on k. If k is unknown, or no release
// is known to run on it, it returns the one that comes closest: see [Caution].
func Newest(k Kubernetes) release.Version {
	for _, minor := range slices.Backward(release.Minors()) {
		if v := lastPatch(minor); !k.Before(rowOf(v).oldest) {
			return v
		}
	}
	return lastPatch(matrix[0].releases.Until)
}

func lastPatch(minor string) release.Version {
	v, _ := release.Parse(minor) // which is from one of our tables
	return v.LastPatch()
}
