package helm

import (
	"cmp"
	"slices"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// GatedField is a field of a pool or a class that does nothing without a gate.
type GatedField struct{ Field, Gate string }

// Static is the one that every cloud has.
var Static = GatedField{"replicas", "staticCapacity"}

// Gated is all that a cloud has.
type Gated []GatedField

func uses(objects []nodes.Object, field string) bool {
	return slices.ContainsFunc(objects, func(object nodes.Object) bool { return values.Get(object.Manifest, "spec", field) != nil })
}

// Closed reports a gate that is turned off while an object needs it.
func (g Gated) Closed(gates tf.Value, objects []nodes.Object) error {
	var problems check.Problems
	for _, gated := range g {
		if on, given := values.Get(gates, gated.Gate).(tf.Bool); given && !bool(on) && uses(objects, gated.Field) {
			problems.Addf(gated.Gate, "is false, so Karpenter would ignore a pool's or a class's %s; remove one", gated.Field)
		}
	}
	return problems.Err()
}

// Asked returns the gates that the config sets, and those that the objects need.
func (g Gated) Asked(config chart.FeatureGates, objects []nodes.Object) (tf.Object, error) {
	asked, err := tf.ObjectOf(config)
	err = cmp.Or(err, g.Closed(asked, objects))
	for _, gated := range g {
		if uses(objects, gated.Field) {
			asked = values.Set(asked, gated.Gate, tf.Bool(true))
		}
	}
	return asked, err
}

// Gates is [Gated.Asked] for a v1 chart that cannot open the gates that are named.
func Gates(config chart.FeatureGates, objects []nodes.Object, lacks ...string) (tf.Object, error) {
	var problems check.Problems
	asked, err := Gated{Static}.Asked(config, objects)
	if problems.Nest("", err); check.IsOff(config.Drift) {
		problems.Addf("drift", "cannot be turned off in this Karpenter; remove it")
	}
	for _, gate := range lacks {
		if on, _ := values.Get(asked, gate).(tf.Bool); on {
			problems.Addf(gate, "is not a gate that this cloud's chart can open; remove it")
		}
		asked = values.Without(asked, gate)
	}
	return values.Without(asked, "drift"), problems.Err()
}
