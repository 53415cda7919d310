package chart

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// sections lists the chart's keys whose nested keys are in [chartKeys]. Keys nested under any other key are not
// checked.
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

const profileKey = "settings.aws.defaultInstanceProfile"

const hookKey = "postInstallHook"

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

// settings has the full chart keys of four settings in one release.
type settings struct{ clusterName, endpoint, queue, isolated string }

func settingKeys(v release.Version) settings {
	key := func(name string) string { return keyInRelease(v, "settings."+name) }
	return settings{key("clusterName"), key("clusterEndpoint"), key("interruptionQueue"), key("isolatedVPC")}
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
