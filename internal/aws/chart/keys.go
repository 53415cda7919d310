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

// sections are the keys whose own keys are listed in [chartKeys]. What is under any other is not judged.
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

func reads(v release.Version, key string) bool {
	span, known := chartKeys[key]
	return (known && span.Contains(v)) || (key == hookKey && hasHook(v))
}

// Keys maps each key that a release's chart reads to its setting, which keeps its name
// from release to release even if the key does not.
func Keys(v release.Version) map[string]string {
	settings := map[string]string{}
	for key := range chartKeys {
		if !reads(v, key) {
			continue
		}
		settings[key] = key
		if strings.HasPrefix(key, "settings.aws.") || slices.Contains(slices.Concat(releases.RenamedChartKeys...), key) {
			settings[key] = sameAs(key)[0]
		}
	}
	return settings
}

// sameAs returns every spelling of a key, the newest first.
func sameAs(key string) []string {
	if at := slices.IndexFunc(releases.RenamedChartKeys, func(row []string) bool { return slices.Contains(row, key) }); at >= 0 {
		return releases.RenamedChartKeys[at]
	}
	name := key[strings.LastIndex(key, ".")+1:]
	return []string{"settings." + name, "settings.aws." + name, key}
}

// currentKey returns the spelling that a release reads, or "".
func currentKey(v release.Version, key string) string {
	for _, spelling := range sameAs(key) {
		if reads(v, spelling) {
			return spelling
		}
	}
	return ""
}

type settings struct{ clusterName, endpoint, queue, isolated string }

func settingKeys(v release.Version) settings {
	key := func(name string) string { return currentKey(v, "settings."+name) }
	return settings{key("clusterName"), key("clusterEndpoint"), key("interruptionQueue"), key("isolatedVPC")}
}

// unread warns of the user's keys that the release's chart would ignore.
func unread(values tf.Object, v release.Version) error {
	return helm.Unread(values, v, sections, func(key string) (string, bool) {
		span, known := chartKeys[key]
		switch current := currentKey(v, key); {
		case reads(v, key):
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
