package kinds

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/internal/karpenter/drift"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// document gives each variable its example, and says whether a new value replaces nodes.
func (target Target) document(variables []tf.Variable, uses []fields.Use) {
	worst := map[string]effect{}
	note := func(value tf.String, e effect) {
		for _, address := range value.References() {
			worst[address] = max(worst[address], e)
		}
	}
	for _, u := range uses {
		note(u.Value, target.effectOfUse(u.Path))
	}
	for _, o := range target.Objects { // a class gets defaults from other sections, such as tags
		if nodes.ConfigKey(o.Manifest) == "nodeClasses" {
			for path, value := range values.Expressions(values.Get(o.Manifest, "spec")) {
				note(value, target.effectOfField(target.ClassRules, path))
			}
		}
	}
	for i, v := range variables {
		variables[i].ReplacesNodes = effectWords[worst["var."+v.Name]]
		for _, u := range wholeUses(uses, v) {
			key := u.Path[len(u.Path)-1]
			if fields.Within(u.Path, "install.resources.limits") {
				key = "requests" // the example for limits is a whole pool's
			}
			if !u.IsItem && fields.Plain(u.Type).Kind() != reflect.String {
				variables[i].Example = cmp.Or(variables[i].Example, examples[key])
			}
			if v.Default == nil { // the README's usage sets it
				variables[i].Example = cmp.Or(variables[i].Example, exampleOf(u))
			}
			if len(u.Path) == 3 && fields.Within(u.Path, "nodePools.*.limits") {
				variables[i].Allowed = append(slices.Clip(v.Allowed), "`{}` means no limit")
			}
		}
	}
}

// effect is what a new value does to running nodes. A higher one matters more.
type effect int

const (
	keepsNodes effect = iota
	mayReplace
	replaces
	// identifies is for a value that names the cluster or its resources.
	identifies
)

// effectWords has the words for each effect, which follow "Changing it".
var effectWords = []string{"keeps nodes", "may replace nodes", "replaces nodes", "may cut nodes off"}

func (target Target) effectOfUse(path []string) effect {
	within := func(patterns ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return fields.Within(path, pattern) })
	}
	switch {
	case within("cluster", "name"):
		return identifies
	case within("nodePools.*.metadata", "nodeClasses.*.metadata"),
		slices.Contains(path, "policyArns"), slices.Contains(path, "permissionsBoundary"):
		return keepsNodes
	case within("nodePools.*.*"):
		return target.effectOfField(&releases.PoolDrift, path[2:])
	case within("nodeClasses.*.*"):
		return target.effectOfField(target.ClassRules, path[2:])
	case within("nodeOverlays", "nodes", "install.values", "install.featureGates", "install.image", "install.chart"):
		return mayReplace
	}
	return keepsNodes
}

func (target Target) effectOfField(rules *releases.DriftRules, path []string) effect {
	switch sure, may := drift.EffectOfField(rules, target.Release, path); {
	case sure:
		return replaces
	case may:
		return mayReplace
	}
	return keepsNodes
}
