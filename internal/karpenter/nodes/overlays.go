package nodes

import (
	"maps"
	"math"
	"slices"

	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/launch"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// This file has what overlays do to the pools, and to each other.

// buildOverlays returns the valid overlays, sorted by name, and adds the errors of the others to problems.
func buildOverlays(specs map[string]nodeoverlay.Spec, cloud Cloud, problems *check.Problems) (overlays []Overlay) {
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		overlay, err := overlaySpec(specs[name]).build(name, cloud)
		problems.At([]string{"nodeOverlays", name}, err)
		if err == nil {
			overlays = append(overlays, overlay)
		}
	}
	return overlays
}

// overlaidCapacity returns pool.Capacity with the amounts that the overlays set, since Karpenter counts those against
// the pool's limits. name is the pool's name.
func overlaidCapacity(name string, pool launch.Pool, overlays []Overlay) func(launch.Type, string) float64 {
	overlays = slices.DeleteFunc(slices.Clone(overlays), func(o Overlay) bool { return o.Get("capacity") == nil })
	slices.SortStableFunc(overlays, Overlay.compareWeight)
	selected := make([]*launch.Pool, len(overlays))
	for i, overlay := range overlays {
		if part, reaches := pool.Selected(name, overlay.Terms); reaches {
			selected[i] = &part
		}
	}
	return func(t launch.Type, resource string) float64 {
		for i, overlay := range slices.Backward(overlays) { // the highest weight wins, and then the last name
			amount := overlay.Get("capacity", resource)
			if selected[i] == nil || (amount == nil && !overlay.hidesCapacity(resource)) {
				continue
			}
			switch has, known := selected[i].Has(t); {
			case has && known && !overlay.hidden && !math.IsNaN(check.Quantity(literal(amount))):
				return check.Quantity(literal(amount))
			case has:
				return 0
			}
		}
		return pool.Capacity(t, resource)
	}
}

// hidesCapacity reports whether the overlay's capacity is one expression, which may have the resource.
func (o Overlay) hidesCapacity(resource string) bool {
	_, isMapping := o.Get("capacity").(tf.Object)
	return o.Get("capacity") != nil && !isMapping && !slices.Contains(StandardResources, resource)
}

// competesFor returns what both overlays set, if they may have the same weight and do not exclude each other: "the
// price" or a resource. Otherwise it returns "".
func (o Overlay) competesFor(other Overlay) string {
	differ := o.compareWeight(other) != 0 && !o.hidden && !other.hidden
	if differ || launch.Contradict(slices.Concat(o.Terms, other.Terms)) {
		return ""
	}
	if o.SetsPrice() && other.SetsPrice() {
		return "the price"
	}
	resources, _ := o.Get("capacity").(tf.Object)
	for _, resource := range resources {
		if other.Get("capacity", resource.Key.String()) != nil {
			return resource.Key.String()
		}
	}
	return ""
}

// MayConflict reports whether Karpenter may find a conflict between two overlays. It then ignores one of them entirely.
func (o Overlay) MayConflict(other Overlay) bool {
	return o.Name != other.Name && (o.competesFor(other) != "" || o.hidesCapacity("") || other.hidesCapacity(""))
}

// surelyOverlaps reports whether both overlays select some instance type of the pool's class.
func (o Overlay) surelyOverlaps(other Overlay, pool Pool) bool {
	both, reaches := pool.Launch.Unrestricted().Selected(pool.Name, slices.Concat(o.Terms, other.Terms))
	switch {
	case !reaches || both.HasExpressions() || o.hidden || other.hidden:
		return false
	case both.Catalog != nil:
		return len(both.DescribedTypes()) > 0
	}
	// Without a catalog, nothing says how two labels relate. So one overlay must use only labels that the other uses.
	within := func(a, b []launch.Term) bool {
		return !slices.ContainsFunc(a, func(t launch.Term) bool {
			return !slices.ContainsFunc(b, func(u launch.Term) bool { return u.Key == t.Key })
		})
	}
	return within(o.Terms, other.Terms) || within(other.Terms, o.Terms)
}

// poolWarnings returns the warnings that depend on the config's pools. later has the overlays whose names come after
// this one's, which win a conflict.
func (o Overlay) poolWarnings(pools []Pool, later []Overlay) check.Problems {
	if len(pools) == 0 {
		return nil
	}
	warnings := pools[0].Launch.TermWarnings(o.Terms)
	selects := func(pool Pool) bool {
		pool.Launch = pool.Launch.Unrestricted()
		return o.Reaches(pool)
	}
	if len(warnings)+len(o.Warnings) == 0 && !slices.ContainsFunc(pools, selects) {
		warnings.Warnf(warning.IneffectiveOverlay, "requirements", "select no instance type of any pool in the "+
			"config; an overlay sees a type's own labels, %s, and the pool's template.metadata.labels", launch.PoolLabel)
	}
	for _, other := range later {
		what := o.competesFor(other)
		if what != "" && slices.ContainsFunc(pools, func(pool Pool) bool { return o.surelyOverlaps(other, pool) }) {
			warnings.Warnf(warning.ConflictingOverlays, "", "sets %s of instance types for which the overlay %s does "+
				"too, with the same weight, so Karpenter ignores this overlay entirely; "+
				"give one of them a higher weight",
				what, other.Name)
		}
	}
	return warnings
}

// Nouns maps each result of [ConfigKey] to the word for one of the objects under that key.
var Nouns = map[string]string{"nodeClasses": "class", "nodePools": "pool", "nodeOverlays": "overlay"}

// ConfigKey returns the top-level key of the config that an object comes from.
func ConfigKey(manifest tf.Object) string {
	switch values.Text(values.Get(manifest, "kind")) {
	case "NodePool", "Provisioner":
		return "nodePools"
	case OverlayKind:
		return "nodeOverlays"
	}
	return "nodeClasses"
}
