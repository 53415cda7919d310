package compat

import (
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
)

// Stop is a range of releases that an upgrade or rollback cannot skip. One release of the range must run on the way.
type Stop struct {
	Releases release.Span
	// Version is the release to install: the newest in the range that genhcl knows.
	Version release.Version
	// Why explains why the range cannot be skipped.
	Why string
}

// ordered returns the two versions with the older one first.
func ordered(a, b release.Version) (older, newer release.Version) {
	if b.Before(a) {
		return b, a
	}
	return a, b
}

// Stops returns the release ranges that an upgrade or rollback from one release to another cannot skip, in the order in
// which to install them.
func Stops(from, to release.Version) []Stop {
	older, newer := ordered(from, to)
	var between []Stop
	for _, row := range releases.Stops {
		startsBefore := !older.In(release.Span{Since: row.Releases.Since})
		endsAfter := !newer.In(release.Span{Until: row.Releases.Until})
		if startsBefore && endsAfter {
			stop := Stop{Releases: row.Releases, Version: lastPatch(row.Releases.Until), Why: row.Why}
			between = append(between, stop)
		}
	}
	if older != from {
		slices.Reverse(between)
	}
	return between
}

// Hazards returns the warnings for a move between two releases: what happens to running nodes, and what the user must
// do by hand.
func Hazards(from, to release.Version) []string {
	var found []string
	older, newer := ordered(from, to)
	if older.In(releases.BeforeV1) && newer.API() == release.V1 && !Converts(older) {
		found = append(found,
			older.String()+" cannot convert between v1beta1 and v1: first install "+older.LastPatch().String())
	}
	for _, row := range releases.Hazards {
		if since := (release.Span{Since: row.Minor}); !from.In(since) && to.In(since) {
			found = append(found, row.Texts...)
		}
	}
	for _, hazard := range releases.RollbackHazards {
		if from.In(hazard.From) && to.In(hazard.To) {
			found = append(found, hazard.Text)
		}
	}
	return found
}

// Converts reports whether release v has the webhook that converts objects between v1beta1 and v1.
func Converts(v release.Version) bool {
	return slices.ContainsFunc(releases.ConversionWebhook, func(span releases.Span) bool { return v.In(span) })
}
