package release

import "slices"

// Stop is a run of releases, one of which must run on the way past them.
type Stop struct {
	Releases Span
	// Version is the one to pick: the last that this package knows.
	Version Version
	// Why says what happens there.
	Why string
}

var stops = []Stop{
	{Releases: Span{Since: "0.31", Until: "0.31"}, Why: "The move to 0.32 starts from it, and only 0.31.4 or later can take a rollback"},
	{Releases: Span{Since: "0.32", Until: "0.32"}, Why: "Only it serves both Provisioners and NodePools: move every node to a NodePool there"},
	{Releases: Span{Since: "0.33", Until: "0.37"}, Why: "1.0 can be reached only from these, whose last patches convert between v1beta1 and v1"},
	{Releases: Span{Since: "1.0.6", Until: "1.0"}, Why: "It stores every object as v1, the only API of later releases"},
}

// Before reports whether v is older than w. A minor alone stands for its last patch.
func (v Version) Before(w Version) bool {
	if order := compare(v.minor, w.minor); order != 0 {
		return order < 0
	}
	return w.Exact() && v.Exact() && compare(v.String(), w.String()) < 0
}

// ordered returns the older of two versions first.
func ordered(a, b Version) (older, newer Version) {
	if b.Before(a) {
		return b, a
	}
	return a, b
}

// Stops returns the stops that lie between two releases, in the order in which they are met.
func Stops(from, to Version) []Stop {
	older, newer := ordered(from, to)
	var between []Stop
	for _, stop := range stops {
		if !(Span{Since: stop.Releases.Since}).Contains(older) && !(Span{Until: stop.Releases.Until}).Contains(newer) {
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
	from, to Span
	text     string
}{
	{Span{Until: "0.32"}, Span{Since: "0.33"}, "the CRD chart of 0.33 deletes every Provisioner, Machine and AWSNodeTemplate: none may be left"},
	{Span{Since: "0.32"}, Span{"0.31", "0.31.3"}, "a rollback from 0.32 needs 0.31.4 or later"},
	{Span{Since: "0.36"}, Span{"0.32", "0.32.8"}, driftsOnRollback + "0.32.9"},
	{Span{Since: "0.36"}, Span{"0.33", "0.33.3"}, driftsOnRollback + "0.33.4"},
	{Span{Since: "0.36"}, Span{"0.34", "0.34.4"}, driftsOnRollback + "0.34.5"},
	{Span{Since: "0.36"}, Span{"0.35", "0.35.3"}, driftsOnRollback + "0.35.4"},
	{Span{Until: "1.0"}, Span{Since: "1.1"}, "1.1 no longer serves v1beta1, and does not start while a pool has the annotation " +
		"compatibility.karpenter.sh/v1beta1-kubelet-conversion: remove it on 1.0"},
	{Span{Until: "1.11"}, Span{Since: "1.12"}, "1.12 marks every existing node as drifted, so all are replaced, at the pace of the pools' disruption budgets"},
}

const driftsOnRollback = "a rollback from 0.36 or later to this patch may drift every node: use at least "

// Hazards says what else befalls running nodes between two releases, or must be done by hand.
func Hazards(from, to Version) []string {
	var found []string
	if older, newer := ordered(from, to); (Span{"0.33", "0.37"}).Contains(older) && sinceV1.Contains(newer) && !older.Converts() {
		found = append(found, older.String()+" cannot convert between v1beta1 and v1: go by way of "+lastPatch(older.minor).String())
	}
	for _, hazard := range hazards {
		if hazard.from.Contains(from) && hazard.to.Contains(to) {
			found = append(found, hazard.text)
		}
	}
	return found
}
