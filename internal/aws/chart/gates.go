package chart

import (
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const gatePrefix = "settings.featureGates."

// gatedFields lists the fields of a pool or a class that Karpenter for AWS ignores unless a feature gate is on.
var gatedFields = helm.GatedFields{
	{Field: "capacityReservationSelectorTerms", Gate: "reservedCapacity"},
	helm.StaticCapacity,
}

// DriftEnabled reports whether Karpenter may replace nodes that no longer match their class. config may be nil.
func DriftEnabled(config *chart.Config, v release.Version) bool {
	if v.In(releases.DriftByDefault) {
		return true
	}
	driftKey := keyInRelease(v, gatePrefix+"drift")
	return config != nil && (check.IsOn(config.FeatureGates.Drift) || helm.ValueAt(config.Values, driftKey) != nil)
}

// featureGates returns the chart's settings.featureGates, with the key names of release v: the gates that the config
// sets, and the gates that the pools and classes need. It reports a gate that the release cannot set as requested.
func featureGates(config chart.FeatureGates, v release.Version, objects []nodes.Object) (tf.Object, error) {
	var problems check.Problems
	requested, err := gatedFields.Resolve(config, objects)
	problems.Nest("", err)

	var gates tf.Object
	if v.In(releases.NoStaticCapacityDefault) {
		gates = gates.With("staticCapacity", tf.Bool(false))
	}
	for _, field := range requested {
		gate := field.Key.String()
		on, _ := field.Value.(tf.Bool)
		switch key := keyInRelease(v, gatePrefix+gate); {
		case key != "":
			gates = values.Set(gates, key[len(gatePrefix):], on)
		case gate == "drift" && !bool(on):
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "turning drift off"))
		case gate != "drift" && bool(on): // setting an unsupported gate to false is harmless
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "this gate"))
		}
	}
	return gates, problems.Err()
}
