package chart

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// sections lists the chart's keys under which genhcl knows every nested key (see [chartKeys]), and so can warn about an
// unknown key. Keys nested anywhere else are not checked.
var sections = []string{"controller", "settings", "settings.aws", "settings.featureGates", "settings.awsFeatureGates"}

// chartKeys maps each key to the releases whose chart reads it.
var chartKeys = func() map[string]release.Span {
	byName := map[string]release.Span{}
	for _, row := range releases.ChartKeys {
		for key := range strings.FieldsSeq(row.Keys) {
			byName[key] = row.Releases
		}
	}
	return byName
}()

// These constants are the newest names of some chart keys. [keyInRelease] returns a key's name in an older release.
const (
	clusterKey  = "settings.clusterName"
	endpointKey = "settings.clusterEndpoint"
	queueKey    = "settings.interruptionQueue"
	profileKey  = "settings.aws.defaultInstanceProfile"
	hookKey     = "postInstallHook"
)

func hasHook(v release.Version) bool { return slices.Contains(releases.PostInstallHook, v.String()) }

// chartReads reports whether the chart of release v reads a key.
func chartReads(v release.Version, key string) bool {
	span, known := chartKeys[key]
	return (known && span.Contains(v)) || (key == hookKey && hasHook(v))
}

// Keys maps each key that the chart of release v reads to the key's newest name. Two releases have the same setting if
// their keys map to the same name, even if the key was renamed in between.
func Keys(v release.Version) map[string]string {
	settings, renamed := map[string]string{}, slices.Concat(releases.RenamedChartKeys...)
	for key := range chartKeys {
		if !chartReads(v, key) {
			continue
		}
		settings[key] = key
		if strings.HasPrefix(key, "settings.aws.") || slices.Contains(renamed, key) {
			settings[key] = allNamesOf(key)[0]
		}
	}
	return settings
}

// allNamesOf returns every name that a key may have had in any release, the newest first.
func allNamesOf(key string) []string {
	for _, names := range releases.RenamedChartKeys {
		if slices.Contains(names, key) {
			return names
		}
	}
	name := key[strings.LastIndex(key, ".")+1:]
	return []string{"settings." + name, "settings.aws." + name, key}
}

// keyInRelease returns the name under which the chart of release v reads a key, or "" if the chart has no such setting.
func keyInRelease(v release.Version, key string) string {
	for _, spelling := range allNamesOf(key) {
		if chartReads(v, spelling) {
			return spelling
		}
	}
	return ""
}

// ignoredKeyWarnings returns a warning for each of the user's keys that the chart of release v ignores.
func ignoredKeyWarnings(user tf.Object, v release.Version) error {
	return helm.IgnoredKeys(user, v, sections, func(key string) (string, bool) {
		span, known := chartKeys[key]
		switch current := keyInRelease(v, key); {
		case chartReads(v, key):
			return "", false
		case current != "":
			return "; write " + current, true
		case known:
			return "; the releases that read it: " + span.String(), true
		}
		suggestion := check.DidYouMean(key, slices.Sorted(maps.Keys(Keys(v))))
		return suggestion, v.Known() && (v.In(releases.AllChartKeysListed) || suggestion != "")
	})
}

const gatePrefix = "settings.featureGates."

// gatedFields lists the fields of a pool or a class that Karpenter for AWS ignores unless a feature gate is on.
var gatedFields = helm.GatedFields{
	{Field: "capacityReservationSelectorTerms", Gate: "reservedCapacity"},
	helm.StaticCapacity, helm.NodeOverlay,
}

// DriftEnabled reports whether Karpenter may replace nodes that no longer match their class. config may be nil.
func DriftEnabled(config *chart.Config, v release.Version) bool {
	if v.In(releases.DriftByDefault) {
		return true
	}
	if config == nil {
		return false
	}
	user := chartOf(v).WithoutDefaults(*config)
	return check.IsOn(config.FeatureGates.Drift) || fields.Has(config.Expressions, "featureGates.drift") ||
		helm.ValueAt(user, keyInRelease(v, gatePrefix+"drift")) != nil
}

// featureGates returns the chart's settings.featureGates, with the key names of release v: the gates that the config
// sets, and the gates that the pools and classes need. It returns an error for a gate that the release cannot turn on
// or off as the config asks.
func featureGates(config chart.Config, v release.Version, objects []nodes.Object) (tf.Object, error) {
	var problems check.Problems
	requested, err := gatedFields.Resolve(config, objects)
	problems.Nest("", err)

	var gates tf.Object
	if v.In(releases.NoStaticCapacityDefault) {
		gates = gates.With("staticCapacity", tf.Bool(false))
	}
	for _, field := range requested {
		gate := field.Key.String()
		switch key := keyInRelease(v, gatePrefix+gate); {
		case key != "":
			gates = values.Set(gates, key[len(gatePrefix):], field.Value)
		case gate == "drift" && helm.MayBe(field.Value, false):
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "turning drift off"))
		case gate != "drift" && helm.MayBe(field.Value, true): // setting an unsupported gate to false is harmless
			problems.Nest(gate, check.Needs(v, chartKeys[gatePrefix+gate], "this gate"))
		}
	}
	return gates, problems.Err()
}
