package helm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// GatedField is a field of a pool or a class, or a whole kind of object, that Karpenter ignores unless a feature gate
// is on.
type GatedField struct{ Field, Kind, Gate string }

var (
	// StaticCapacity is the gated field that every cloud has: the replicas of a pool.
	StaticCapacity = GatedField{Field: "replicas", Gate: "staticCapacity"}
	// NodeOverlay is the gate of the overlays.
	NodeOverlay = GatedField{Kind: nodes.OverlayKind, Gate: "nodeOverlay"}
)

// GatedFields lists all the gated fields of one cloud.
type GatedFields []GatedField

// CommonGates lists the gated fields that are not particular to a cloud.
var CommonGates = GatedFields{StaticCapacity, NodeOverlay}

func (g GatedField) isUsedBy(objects []nodes.Object) bool {
	return slices.ContainsFunc(objects, func(object nodes.Object) bool { return g.valueIn(object) != nil })
}

// valueIn returns the part of an object that needs the gate, or nil.
func (g GatedField) valueIn(object nodes.Object) tf.Value {
	switch g.Kind {
	case "":
		return values.Get(object.Manifest, "spec", g.Field)
	case values.Text(values.Get(object.Manifest, "kind")):
		return object.Manifest
	}
	return nil
}

// describe returns what needs the gate, in full and in short, for a message.
func (g GatedField) describe() (full, short string) {
	if g.Kind != "" {
		return "the config's " + g.Kind + " objects", "the objects"
	}
	return "a pool's or a class's " + g.Field, "the field"
}

// CheckDisabled reports each feature gate that is set to false although a pool or a class uses its field.
func (g GatedFields) CheckDisabled(gates tf.Value, objects []nodes.Object) error {
	var problems check.Problems
	for _, gated := range g {
		if IsOff(values.Get(gates, gated.Gate)) && gated.isUsedBy(objects) {
			full, short := gated.describe()
			problems.Addf(gated.Gate, "is false, so Karpenter would ignore %s; remove the gate or %s", full, short)
		}
	}
	return problems.Err()
}

// conditions is [GatedFields.CheckDisabled] for the gates that are expressions: each stops a plan in which it is false.
func (g GatedFields) conditions(config chart.Config, objects []nodes.Object) (conditions []tf.Condition) {
	for _, gated := range g {
		key := "featureGates." + gated.Gate
		test := fields.Get(config, key, nil)
		// Terraform refuses a condition that refers to nothing.
		if len(test.References()) == 0 && !strings.Contains(test.String(), "terraform.workspace") {
			continue
		}
		var given tf.Tuple
		for _, object := range objects {
			if value := gated.valueIn(object); value != nil {
				given = append(given, value)
			}
		}
		if given == nil {
			continue
		}
		// A list that is an expression may be null, and then needs no gate.
		isLiteral := func(value tf.Value) bool { return !isUnknown(value) }
		if gated != StaticCapacity && !slices.ContainsFunc(given, isLiteral) {
			test = tf.Exprf("%s || %s", test, allNull(given))
		}
		full, short := gated.describe()
		conditions = append(conditions, tf.Condition{Test: test, Message: tf.Text("install." + key + " is false, so " +
			"Karpenter would ignore " + full + ". Set it to true, or remove " + short + ".")})
	}
	return conditions
}

// Resolve returns the feature gates that the config sets, with every gate that a pool or a class needs turned on.
// A gate that is an expression stays as it is, and [GatedFields.conditions] checks it.
func (g GatedFields) Resolve(config chart.Config, objects []nodes.Object) (tf.Object, error) {
	gates, err := tf.ObjectOf(config.FeatureGates)
	for _, key := range slices.Sorted(maps.Keys(config.Expressions)) {
		if gate, isGate := strings.CutPrefix(key, "featureGates."); isGate {
			gates = values.Set(gates, gate, fields.Get(config, key, nil))
		}
	}
	err = cmp.Or(err, g.CheckDisabled(gates, objects))
	for _, gated := range g {
		if gated.isUsedBy(objects) && !isUnknown(values.Get(gates, gated.Gate)) {
			gates = values.Set(gates, gated.Gate, tf.Bool(true))
		}
	}
	return gates, err
}

// FeatureGates is [GatedFields.Resolve] for the charts of Azure and Alibaba Cloud. These charts cannot turn drift off,
// or turn on the gates listed in unsupported. FeatureGates returns an error if the config asks for either.
func FeatureGates(config chart.Config, objects []nodes.Object, unsupported ...string) (tf.Object, error) {
	var problems check.Problems
	gates, err := CommonGates.Resolve(config, objects)
	problems.Nest("", err)
	if MayBe(values.Get(gates, "drift"), false) {
		problems.Addf("drift", "cannot be turned off in this Karpenter; remove it")
	}
	for _, gate := range unsupported {
		if MayBe(values.Get(gates, gate), true) {
			problems.Addf(gate, "is a feature gate that this cloud's chart cannot turn on; remove it")
		}
		gates = values.Without(gates, gate)
	}
	return values.Without(gates, "drift"), problems.Err()
}

// MayBe reports whether a gate is set to the given value, or is an expression.
func MayBe(gate tf.Value, value bool) bool { return isUnknown(gate) || gate == tf.Bool(value) }
