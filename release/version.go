// Package release parses and compares versions of Karpenter and Kubernetes. Start with [Parse], which returns a
// [Version], and [Span], which is a range of versions.
//
// A Version belongs to Karpenter for AWS, which has the same numbers as Karpenter's core. For another cloud, parse the
// version with that cloud's [Provider].
package release

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

var knownMinors = func() (minors []string) {
	for _, patch := range releases.LastPatches {
		minors = append(minors, minorOf(patch))
	}
	return minors
}()

var newestMinor = knownMinors[len(knownMinors)-1]

// Minors returns every minor version of Karpenter for AWS that genhcl knows, oldest first.
func Minors() []string { return slices.Clone(knownMinors) }

// Version is one Karpenter release, such as 1.14.1, or a whole minor version, such as 1.14.
type Version struct {
	minor string
	patch string // such as ".1", or empty if the version has no patch
	// effective is the version that is compared with a Span. Its patch is 9999 if the version has no patch, or is newer
	// than genhcl knows. For a Provider's release it is the version of Karpenter's core.
	effective string
	known     bool
	// treatedAs is the minor version that [Version.TreatAs] chose for a release that genhcl does not know.
	treatedAs string
	// provider is zero for Karpenter for AWS.
	provider Provider
}

var versionPattern = regexp.MustCompile(`^v?((?:0|[1-9]\d{0,3})\.(?:0|[1-9]\d{0,3}))(\.(?:0|[1-9]\d{0,3}))?$`)

// Parse reads a version such as "1.14.1", "v1.14.1" or "1.14". It also accepts a version that is newer than genhcl
// knows: see [Version.Known] and [Version.TreatAs].
func Parse(text string) (Version, error) {
	example := newestMinor + ".1"
	if at := slices.Index(knownMinors, minorOf(strings.TrimPrefix(text, "v"))); at >= 0 { // as in 1.14.x
		example = releases.LastPatches[at]
	}
	v, err := parseNumbers(text, example)
	v.known = slices.Contains(knownMinors, v.minor)
	switch {
	case err != nil:
		return Version{}, err
	case compare(v.minor, knownMinors[0]) < 0:
		return Version{}, fmt.Errorf("%s is older than %s, the oldest supported Karpenter", v, knownMinors[0])
	case compare(v.minor, newestMinor) < 0 && !v.known:
		next, _ := slices.BinarySearchFunc(knownMinors, v.minor, compare)
		return Version{}, fmt.Errorf("there is no Karpenter %s: %s follows %s",
			v.minor, knownMinors[next], knownMinors[next-1])
	case !v.known:
		v.effective = newestMinor + ".9999"
	case v.patch == "":
		v.effective = v.minor + ".9999"
	default:
		v.effective = v.String()
	}
	return v, nil
}

// parseNumbers splits a version into minor and patch. It does not check that the release exists. example is a valid
// version for the error message.
func parseNumbers(text, example string) (Version, error) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return Version{}, fmt.Errorf("%q is not a Karpenter version: write it like %s, v%[2]s or %s",
			text, example, minorOf(example))
	}
	return Version{minor: match[1], patch: match[2]}, nil
}

func minorOf(full string) string { return full[:max(0, strings.LastIndex(full, "."))] }

// String returns the version without a leading v.
func (v Version) String() string { return v.minor + v.patch }

// Before reports whether v is older than w. Within one minor version, it is true only if both versions have a patch.
func (v Version) Before(w Version) bool {
	if order := compare(v.minor, w.minor); order != 0 {
		return order < 0
	}
	return w.Exact() && v.Exact() && compare(v.String(), w.String()) < 0
}

// LastPatch returns the newest known patch release of [Version.Minor], such as 1.14.1 for 1.14.
func (v Version) LastPatch() Version {
	if v.provider != (Provider{}) {
		return v.provider.Newest()
	}
	minor := v.Minor()
	full := releases.LastPatches[slices.Index(knownMinors, minor)]
	return Version{minor: minor, patch: full[len(minor):], effective: full, known: true}
}

// MarshalText returns [Version.String].
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Exact reports whether the version has a patch, and so names a single release.
func (v Version) Exact() bool { return v.patch != "" }

// Known reports whether genhcl knows the version's minor version. A newer release is treated as [Version.Minor], so it
// may not get all the permissions that it needs.
func (v Version) Known() bool { return v.known }

// TreatAs returns a version that has v's number, but gets the permissions, chart values and features of a known minor
// version, such as "1.15". If genhcl knows v, or if there is an error, TreatAs returns v unchanged.
func (v Version) TreatAs(minor string) (Version, error) {
	parse, newest := Parse, newestMinor
	if v.provider != (Provider{}) {
		parse, newest = v.provider.Parse, minorOf(v.provider.newest)
	}
	target, err := parse(minor)
	switch {
	case err != nil || !target.known:
		return v, fmt.Errorf("%q is not a minor version that this genhcl knows; the newest is %q", minor, newest)
	case target.Exact():
		return v, fmt.Errorf("%q has a patch number, but must be a minor version; write %q", minor, target.minor)
	case !v.known && v != Version{}:
		v.effective, v.treatedAs = target.effective, target.minor
	}
	return v, nil
}

// Minor returns the minor version that decides v's permissions and features. If genhcl knows v, this is v's own minor
// version. Otherwise it is the argument of [Version.TreatAs], or by default the newest known minor version.
func (v Version) Minor() string {
	switch {
	case v.known:
		return v.minor
	case v.treatedAs != "":
		return v.treatedAs
	case v.provider != Provider{}:
		return minorOf(v.provider.newest)
	}
	return newestMinor
}

// Core returns the minor version of Karpenter's core that a [Provider]'s release is built on. It returns "" for
// Karpenter for AWS, which has the same numbers as the core.
func (v Version) Core() string { return minorOf(v.provider.core) }

// compare orders two version numbers like cmp.Compare. It compares only the parts that both have, so 1.2.3 equals 1.2.
func compare(a, b string) int {
	for a != "" && b != "" {
		var left, right string
		left, a, _ = strings.Cut(a, ".")
		right, b, _ = strings.Cut(b, ".")
		if order := cmp.Or(cmp.Compare(len(left), len(right)), cmp.Compare(left, right)); order != 0 {
			return order
		}
	}
	return 0
}

// API is a version of Karpenter's Kubernetes API.
type API string

// The three API versions.
const (
	// Alpha has the kinds Provisioner and AWSNodeTemplate.
	Alpha API = "alpha"
	// Beta and V1 have the kinds NodePool and EC2NodeClass.
	Beta API = "v1beta1"
	V1   API = "v1"
)

// API returns the API version in which to write objects for v. Some releases also serve a second API version, so that
// users can migrate.
func (v Version) API() API {
	switch {
	case v.In(releases.V1):
		return V1
	case v.In(releases.BetaOrLater):
		return Beta
	}
	return Alpha
}
