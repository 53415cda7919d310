// Package release knows the Karpenter releases: how a version is spelled, which
// minors exist, and how to say that a fact holds for some of them. A version is of Karpenter
// for AWS, which is numbered as Karpenter's core is, unless a [Provider] has read it.
package release

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

var known = func() (minors []string) {
	for _, patch := range releases.LastPatches {
		minors = append(minors, minorOf(patch))
	}
	return minors
}()

// Minors returns every minor that this package knows, oldest first.
func Minors() []string { return slices.Clone(known) }

// Version is a Karpenter release, or all releases of one minor.
type Version struct {
	minor string
	patch string // with its dot; empty if only the minor was given
	// latest is the release whose facts apply. A minor alone stands for its last patch.
	latest string
	known  bool
	// treatedAs is the minor that [Version.TreatAs] gave to a release that is not known.
	treatedAs string
	// of is zero for Karpenter for AWS. Otherwise latest is the core that the release is built on.
	of Provider
}

var versionPattern = regexp.MustCompile(`^v?((?:0|[1-9]\d{0,3})\.(?:0|[1-9]\d{0,3}))(\.(?:0|[1-9]\d{0,3}))?$`)

// Parse reads "1.14.1", "v1.14.1" or "1.14". It accepts a version newer than
// any it knows: see [Version.Known] and [Version.TreatAs].
func Parse(text string) (Version, error) {
	newest := known[len(known)-1]
	v, err := spelled(text, newest+".1")
	v.known = slices.Contains(known, v.minor)
	switch {
	case err != nil:
		return Version{}, err
	case compare(v.minor, known[0]) < 0:
		return Version{}, fmt.Errorf("%s is older than %s, the oldest supported Karpenter", v, known[0])
	case compare(v.minor, newest) < 0 && !v.Known():
		next, _ := slices.BinarySearchFunc(known, v.minor, compare)
		return Version{}, fmt.Errorf("there is no Karpenter %s: %s follows %s", v.minor, known[next], known[next-1])
	}
	switch {
	case !v.known:
		v.latest = newest + ".9999"
	case v.patch == "":
		v.latest = v.minor + ".9999"
	default:
		v.latest = v.String()
	}
	return v, nil
}

// spelled reads a version's numbers, and judges no more.
func spelled(text, example string) (Version, error) {
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return Version{}, fmt.Errorf("%q is not a Karpenter version: write it like %s, v%[2]s or %s", text, example, minorOf(example))
	}
	return Version{minor: match[1], patch: match[2]}, nil
}

func minorOf(full string) string { return full[:max(0, strings.LastIndex(full, "."))] }

// String returns the version without a leading v.
func (v Version) String() string { return v.minor + v.patch }

// Before reports whether v is older than w. A minor alone stands for its last patch.
func (v Version) Before(w Version) bool {
	if order := compare(v.minor, w.minor); order != 0 {
		return order < 0
	}
	return w.Exact() && v.Exact() && compare(v.String(), w.String()) < 0
}

// LastPatch returns the newest known release of [Version.Minor].
func (v Version) LastPatch() Version {
	if v.of != (Provider{}) {
		return v.of.Newest()
	}
	minor := v.Minor()
	full := releases.LastPatches[slices.Index(known, minor)]
	return Version{minor: minor, patch: full[len(minor):], latest: full, known: true}
}

// MarshalText returns [Version.String].
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Exact reports whether the version has a patch, and so is one release.
func (v Version) Exact() bool { return v.patch != "" }

// Known reports whether this package knows the version's own minor. A newer release gets
// the facts of [Version.Minor], which may lack something that the release needs.
func (v Version) Known() bool { return v.known }

// TreatAs returns v with its own number and the facts of a known minor, such as "1.15".
// A release that is known keeps its own facts. On an error, v is returned as it is.
func (v Version) TreatAs(minor string) (Version, error) {
	parse, newest := Parse, known[len(known)-1]
	if v.of != (Provider{}) {
		parse, newest = v.of.Parse, minorOf(v.of.newest)
	}
	model, err := parse(minor)
	switch {
	case err != nil || !model.known:
		return v, fmt.Errorf("%q is not a minor that this genhcl knows, so there are no facts to take; the newest is %q",
			minor, newest)
	case model.Exact():
		return v, fmt.Errorf("%q is one release, and facts belong to a whole minor; write %q", minor, model.minor)
	case !v.known && v != Version{}:
		v.latest, v.treatedAs = model.latest, model.minor
	}
	return v, nil
}

// Minor returns the minor whose facts apply: the version's own if that is known, or else
// the one given to [Version.TreatAs], or else the newest.
func (v Version) Minor() string {
	switch {
	case v.known:
		return v.minor
	case v.treatedAs != "":
		return v.treatedAs
	case v.of != Provider{}:
		return minorOf(v.of.newest)
	}
	return known[len(known)-1]
}

// Core returns the minor of Karpenter's core that a [Provider]'s release is built on.
// It is empty for Karpenter for AWS, whose numbers are the core's own.
func (v Version) Core() string { return minorOf(v.of.core) }

// compare orders two dotted numbers, as far as both go: 1.2.3 equals 1.2.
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
