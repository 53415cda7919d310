package helm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// coreGates lists the gates of FEATURE_GATES, as the controller spells them.
var coreGates = []string{
	"Drift", "SpotToSpotConsolidation", "NodeRepair", "ReservedCapacity", "NodeOverlay", "StaticCapacity",
	"CapacityBuffer", "PodDeletionCostManagement",
}

// parseGate reads a gate's value as the controller does.
func parseGate(text string) (on bool, err error) { return strconv.ParseBool(strings.TrimSpace(text)) }

// checkGateKeys checks a section of feature gates. The chart writes every gate into one variable, even a gate that has
// no value.
func (r *review) checkGateKeys(section string, gates tf.Value) {
	fields, _ := gates.(tf.Object)
	for _, field := range fields {
		key := section + "." + field.Key.String()
		value := r.given(key)
		// Release 0.32 takes the first of driftEnabled and drift that is not empty.
		oldDrift := r.given(section + ".driftEnabled")
		unused := strings.HasSuffix(key, ".driftEnabled") || (strings.HasSuffix(key, ".drift") && !isEmpty(oldDrift))
		if _, err := parseGate(rendered(value)); err != nil && value != nil && !unused {
			r.problems.Addf(key, "is %s, and the controller does not start with a feature gate that is neither true "+
				"nor false; write one of those, or remove the key to keep the default", shown(value))
		}
	}
}

// checkGateList checks a variable such as FEATURE_GATES=NodeRepair=true,NodeOverlay=false, which replaces all the gates
// of the chart.
func (r *review) checkGateList(field, variable, list string) {
	gates := map[string]bool{"ReservedCapacity": r.Release.In(releases.ReservedCapacityByDefault)}
	for entry := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
		name, text, _ := strings.Cut(entry, "=")
		name = strings.TrimSpace(name)
		on, err := parseGate(text)
		if err != nil {
			r.problems.Addf(field, "%s has %q, with which the controller does not start; "+
				"write each gate as Name=true or Name=false, with commas between them", variable, entry)
		}
		if suggestion := check.DidYouMean(name, coreGates); suggestion != "" && !slices.Contains(coreGates, name) {
			r.warnings.Warnf(warning.MisreadValue, field, "Karpenter ignores the gate %s in %s%s",
				name, variable, suggestion)
		}
		gates[name] = on
	}
	for _, gated := range r.Gates {
		name := strings.ToUpper(gated.Gate[:1]) + gated.Gate[1:]
		if variable == "FEATURE_GATES" && !gates[name] && gated.isUsedBy(r.Objects) {
			what, _ := gated.describe()
			r.problems.Addf(field, "%s replaces every gate, and lacks %s=true, so Karpenter would ignore %s; "+
				"remove this entry, and use install.featureGates", variable, name, what)
		}
	}
}

// IsOff reports whether the controller reads a chart value as false.
func IsOff(value tf.Value) bool {
	on, err := parseGate(rendered(value))
	return err == nil && !on
}
