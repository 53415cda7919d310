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

// gated holds the fields of a pool or a class that do nothing without a gate.
var gated = helm.Gated{{Field: "capacityReservationSelectorTerms", Gate: "reservedCapacity"}, helm.Static}

// Drifts reports whether Karpenter may replace nodes that no longer match their class. config may be nil.
func Drifts(config *chart.Config, v release.Version) bool {
	return v.In(releases.DriftByDefault) ||
		(config != nil && (check.IsOn(config.FeatureGates.Drift) || helm.At(config.Values, currentKey(v, gatePrefix+"drift")) != nil))
}

// featureGates returns the gates as the release spells them, and those that the objects need.
func featureGates(config chart.FeatureGates, v release.Version, objects []nodes.Object) (tf.Object, error) {
	var problems check.Problems
	asked, err := gated.Asked(config, objects)
	problems.Nest("", err)

	var gates tf.Object
	if v.In(releases.NoStaticCapacityDefault) {
		gates = gates.With("staticCapacity", tf.Bool(false))
	}
	for _, field := range asked {
		gate := field.Key.String()
		on, _ := field.Value.(tf.Bool)
		switch key := currentKey(v, gatePrefix+gate); {
		case key != "":
			gates = values.Set(gates, key[len(gatePrefix):], on)
		case gate == "drift" && !bool(on):
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "turning drift off"))
		case gate != "drift" && bool(on): // what a release lacks is off already
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "this gate"))
		}
	}
	return gates, problems.Err()
}
