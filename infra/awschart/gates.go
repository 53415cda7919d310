package awschart

import (
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/tree"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const gatePrefix = "settings.featureGates."

// gatedFields names the fields of a pool or a class that do nothing without a gate.
var gatedFields = []struct{ field, gate string }{
	{"capacityReservationSelectorTerms", "reservedCapacity"},
	{"replicas", "staticCapacity"},
}

func uses(objects []tf.Object, field string) bool {
	return slices.ContainsFunc(objects, func(object tf.Object) bool { return tree.Get(object, "spec", field) != nil })
}

// closedGates reports a gate that is turned off while an object needs it.
func closedGates(gates tf.Value, objects []tf.Object) error {
	var problems check.Problems
	for _, gated := range gatedFields {
		if on, given := tree.Get(gates, gated.gate).(tf.Bool); given && !bool(on) && uses(objects, gated.field) {
			problems.Addf(gated.gate, "is false, so Karpenter would ignore a pool's or a class's %s; remove one", gated.field)
		}
	}
	return problems.Err()
}

// misspeltGate holds the chart that reads staticCapacity and has no default for it.
var misspeltGate = release.Span{Since: "1.8.0", Until: "1.8.0"}

// featureGates returns the gates as the release spells them, and those that the objects need.
func featureGates(config chart.FeatureGates, v release.Version, objects []tf.Object) (tf.Object, error) {
	var problems check.Problems
	asked, err := tf.ObjectOf(config)
	problems.Nest("", err)
	problems.Nest("", closedGates(asked, objects))
	for _, gated := range gatedFields {
		if uses(objects, gated.field) {
			asked = tree.Set(asked, gated.gate, tf.Bool(true))
		}
	}

	var gates tf.Object
	if misspeltGate.Contains(v) {
		gates = gates.With("staticCapacity", tf.Bool(false))
	}
	for _, field := range asked {
		gate := field.Key.String()
		on, _ := field.Value.(tf.Bool)
		switch key := currentKey(v, gatePrefix+gate); {
		case key != "":
			gates = tree.Set(gates, key[len(gatePrefix):], on)
		case gate == "drift" && !bool(on):
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "turning drift off"))
		case gate != "drift" && bool(on): // what a release lacks is off already
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "this gate"))
		}
	}
	return gates, problems.Err()
}
