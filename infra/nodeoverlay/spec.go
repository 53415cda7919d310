// Package nodeoverlay defines [Spec], the spec of a NodeOverlay, with the fields of Karpenter's v1alpha1 API. Put specs
// in the NodeOverlays of the Config for AWS or for Azure. The cloud's New validates them, and turns on their feature
// gate.
package nodeoverlay

import (
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

// Spec is the spec of a NodeOverlay, which changes the price or the resources that Karpenter assumes for some instance
// types. It changes neither the bill nor the nodes.
type Spec struct {
	// Metadata is the labels and annotations of the NodeOverlay object.
	Metadata nodepool.Metadata `yaml:"metadata" tf:"-"`
	// Requirements select the instance types, by their labels, by `karpenter.sh/nodepool`, or by the labels that a pool
	// gives its nodes. `[]` selects every type.
	Requirements []Requirement `yaml:"requirements" tf:"requirements" validate:"required,max=100,dive"`
	// Price replaces the hourly price, such as `0.25`.
	Price tf.String `yaml:"price" tf:"price" validate:"omitempty,price"`
	// PriceAdjustment changes the hourly price by an amount or a percentage with a sign, such as `+0.05` or `-30%`. It
	// cannot be set together with `price`.
	PriceAdjustment tf.String `yaml:"priceAdjustment" tf:"priceAdjustment" validate:"omitempty,priceadjustment"`
	// Capacity is the extended resources that each instance has, such as `hugepages-2Mi: 4Gi`. Something on the node
	// must provide them.
	Capacity tf.Map `yaml:"capacity" tf:"capacity" validate:"quantities"`
	// Weight is the overlay's priority. Where several overlays set the price or the same resource, the highest weight
	// wins.
	Weight int `yaml:"weight" tf:"weight" validate:"omitempty,min=1,max=10000"`
	// Extra is merged into the spec without validation. Use it for fields that genhcl does not know. See
	// docs/how-to/configure-node-pools.md#newer-fields.
	Extra tf.Object `yaml:"extra" tf:"-"`
	// Expressions gives Terraform expressions to the fields that take none themselves, by the path of the key, such as
	// "weight" or "requirements". An expression overrides its field. It is not a config key.
	Expressions map[string]tf.String `tf:"-" validate:"-"`
}

// Requirement is a condition on one label of an instance type.
type Requirement struct {
	// Key is the key of the label.
	Key string `yaml:"key" tf:"key" validate:"required,labelkey"`
	// Operator says how the label is compared with `values`. Before Karpenter 1.9, genhcl converts `Gte` and `Lte` to
	// `Gt` and `Lt`.
	Operator string `yaml:"operator" tf:"operator" validate:"required,oneof=In NotIn Exists DoesNotExist Gt Lt Gte Lte"`
	// Values are the values that the label is compared with.
	Values tf.List `yaml:"values" tf:"values" validate:"labelvalues" load:"content"`
}

// Require returns a Requirement with the given label key, operator and values.
func Require(key, operator string, values ...string) Requirement {
	return Requirement{Key: key, Operator: operator, Values: nodepool.Require(key, operator, values...).Values}
}
