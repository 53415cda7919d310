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

// GatedField is a field of a pool or a class that Karpenter ignores unless a feature gate is on.
type GatedField struct{ Field, Gate string }

// StaticCapacity is the gated field that every cloud has: the replicas of a pool.
var StaticCapacity = GatedField{"replicas", "staticCapacity"}

// GatedFields lists all the gated fields of one cloud.
type GatedFields []GatedField

func anyObjectSets(objects []nodes.Object, field string) bool {
	return slices.ContainsFunc(objects,
		func(object nodes.Object) bool { return values.Get(object.Manifest, "spec", field) != nil })
}

// CheckDisabled reports each feature gate that is set to false although a pool or a class uses its field.
func (g GatedFields) CheckDisabled(gates tf.Value, objects []nodes.Object) error {
	var problems check.Problems
	for _, gated := range g {
		if IsOff(values.Get(gates, gated.Gate)) && anyObjectSets(objects, gated.Field) {
			problems.Addf(gated.Gate, "is false, so Karpenter would ignore a pool's or a class's %s; "+
				"remove the gate or the field", gated.Field)
		}
	}
	return problems.Err()
}

// Resolve returns the feature gates that the config sets, with every gate that a pool or a class needs turned on.
func (g GatedFields) Resolve(config chart.FeatureGates, objects []nodes.Object) (tf.Object, error) {
	gates, err := tf.ObjectOf(config)
	err = cmp.Or(err, g.CheckDisabled(gates, objects))
	for _, gated := range g {
		if anyObjectSets(objects, gated.Field) {
			gates = values.Set(gates, gated.Gate, tf.Bool(true))
		}
	}
	return gates, err
}

// FeatureGates is [GatedFields.Resolve] for the charts of Azure and Alibaba Cloud. These charts cannot turn drift off,
// or turn on the gates listed in unsupported. FeatureGates returns an error if the config asks for either.
func FeatureGates(config chart.FeatureGates, objects []nodes.Object, unsupported ...string) (tf.Object, error) {
	var problems check.Problems
	gates, err := GatedFields{StaticCapacity}.Resolve(config, objects)
	problems.Nest("", err)
	if check.IsOff(config.Drift) {
		problems.Addf("drift", "cannot be turned off in this Karpenter; remove it")
	}
	for _, gate := range unsupported {
		if on, _ := values.Get(gates, gate).(tf.Bool); on {
			problems.Addf(gate, "is a feature gate that this cloud's chart cannot turn on; remove it")
		}
		gates = values.Without(gates, gate)
	}
	return values.Without(gates, "drift"), problems.Err()
}
