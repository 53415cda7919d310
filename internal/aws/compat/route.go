package compat

import (
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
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
	for _, row := range releases.Stops {
		if !older.In(release.Span{Since: row.Releases.Since}) && !newer.In(release.Span{Until: row.Releases.Until}) {
			between = append(between, Stop{Releases: row.Releases, Version: lastPatch(row.Releases.Until), Why: row.Why})
		}
	}
	if older != from {
		slices.Reverse(between)
	}
	return between
}

// Hazards says what else befalls running nodes between two releases, or must be done by hand.
func Hazards(from, to release.Version) []string {
	var found []string
	if older, newer := ordered(from, to); older.In(releases.BeforeV1) && newer.API() == release.V1 && !Converts(older) {
		found = append(found, older.String()+" cannot convert between v1beta1 and v1: go by way of "+older.LastPatch().String())
	}
	for _, hazard := range releases.Hazards {
		if from.In(hazard.From) && to.In(hazard.To) {
			found = append(found, hazard.Text)
		}
	}
	return found
}

// Converts reports whether the CRDs of v call its controller to convert between v1beta1 and v1.
func Converts(v release.Version) bool {
	return slices.ContainsFunc(releases.ConversionWebhook, func(span releases.Span) bool { return v.In(span) })
}
