package chart

import (
	"maps"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// sections are the keys whose own keys are listed in [chartKeys]. What is under any other is not judged.
var sections = []string{"controller", "settings", "settings.aws", "settings.featureGates", "settings.awsFeatureGates"}

// chartKeys holds the releases whose chart reads each key. Helm ignores any other in silence.
var chartKeys = keysByName([]keyRow{
	{release.Span{}, `additionalAnnotations additionalClusterRoleRules additionalLabels affinity dnsConfig dnsPolicy extraVolumes
		fullnameOverride hostNetwork imagePullPolicy imagePullSecrets logLevel nameOverride nodeSelector podAnnotations
		podDisruptionBudget podLabels podSecurityContext priorityClassName replicas revisionHistoryLimit serviceAccount serviceMonitor
		strategy terminationGracePeriodSeconds tolerations topologySpreadConstraints
		controller.env controller.extraVolumeMounts controller.healthProbe controller.image controller.metrics controller.resources
		controller.securityContext controller.sidecarContainer controller.sidecarVolumeMounts
		settings.batchIdleDuration settings.batchMaxDuration`},
	{release.Span{Until: "0.27"}, `extraObjects settings.aws.nodeNameConvention`},
	{release.Span{Until: "0.31"}, `controller.logEncoding`},
	{release.Span{Until: "0.32"}, `logEncoding controller.errorOutputPaths controller.logLevel controller.outputPaths
		settings.aws.clusterEndpoint settings.aws.clusterName settings.aws.defaultInstanceProfile settings.aws.enableENILimitedPodDensity
		settings.aws.enablePodENI settings.aws.interruptionQueueName settings.aws.isolatedVPC settings.aws.tags
		settings.aws.vmMemoryOverheadPercent settings.featureGates.driftEnabled`},
	{release.Span{Until: "1.0"}, `webhook`},
	{release.Span{Since: "0.26"}, `controller.envFrom`},
	{release.Span{Since: "0.28", Until: "0.32"}, `settings.aws.reservedENIs`},
	{release.Span{Since: "0.30", Until: "0.32"}, `settings.aws.assumeRoleARN settings.aws.assumeRoleDuration settings.aws.clusterCABundle`},
	{release.Span{Since: "0.32", Until: "0.37"}, `logConfig settings.assumeRoleARN settings.assumeRoleDuration settings.featureGates.drift`},
	{release.Span{Since: "0.32"}, `settings.clusterCABundle settings.clusterEndpoint settings.clusterName settings.interruptionQueue
		settings.isolatedVPC settings.reservedENIs settings.vmMemoryOverheadPercent`},
	{release.Span{Since: "0.34"}, `settings.featureGates.spotToSpotConsolidation`},
	{release.Span{Since: "1.0"}, `logErrorOutputPaths logOutputPaths`},
	{release.Span{Since: "1.1"}, `schedulerName service controller.containerName settings.eksControlPlane settings.featureGates.nodeRepair`},
	{release.Span{Since: "1.3"}, `settings.featureGates.reservedCapacity`},
	{release.Span{Since: "1.4"}, `initContainers settings.preferencePolicy`},
	{release.Span{Since: "1.6"}, `settings.disableDryRun settings.minValuesPolicy`},
	{release.Span{Since: "1.7"}, `settings.featureGates.nodeOverlay`},
	{release.Span{Since: "1.8"}, `settings.disableClusterStateObservability settings.ignoreDRARequests settings.featureGates.staticCapacity`},
	{release.Span{Since: "1.12"}, `settings.enableZonalShift`},
	{release.Span{Since: "1.13"}, `settings.amiRefreshInterval settings.subnetRefreshInterval`},
	{release.Span{Since: "1.14"}, `settings.featureGates.capacityBuffer`},
	{release.Span{Since: "1.15"}, `settings.enableDRA settings.legacyNodeRepair settings.featureGates.podDeletionCostManagement
		settings.awsFeatureGates.draEFA settings.awsFeatureGates.draNVIDIAGPU settings.awsFeatureGates.nodeClassCEL`},
})

// allKeysListed holds the releases whose rows come from the chart itself. The later rows come from
// upstream's docs, so those charts may read more keys.
var allKeysListed = release.Span{Until: "1.14"}

type keyRow struct {
	releases release.Span
	keys     string
}

func keysByName(rows []keyRow) map[string]release.Span {
	byName := map[string]release.Span{}
	for _, row := range rows {
		for key := range strings.FieldsSeq(row.keys) {
			byName[key] = row.releases
		}
	}
	return byName
}

// spellings lists the keys that have meant one thing, the newest first. A setting that only
// moved out of settings.aws needs no row.
var spellings = [][]string{
	{"settings.interruptionQueue", "settings.aws.interruptionQueueName", "settings.interruptionQueueName", "settings.aws.interruptionQueue"},
	{gatePrefix + "drift", gatePrefix + "driftEnabled"},
	{"logLevel", "controller.logLevel"},
	{"logOutputPaths", "controller.outputPaths"},
	{"logErrorOutputPaths", "controller.errorOutputPaths"},
}

const profileKey = "settings.aws.defaultInstanceProfile"

const hookKey = "postInstallHook"

// hasHook is true of the few patches whose chart runs kubectl after an install.
func hasHook(v release.Version) bool {
	return slices.Contains([]string{"0.33.6", "0.34.7", "0.35.6", "0.36.3", "0.37.1", "1.0.0"}, v.String())
}

func reads(v release.Version, key string) bool {
	releases, known := chartKeys[key]
	return (known && releases.Contains(v)) || (key == hookKey && hasHook(v))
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
		if strings.HasPrefix(key, "settings.aws.") || slices.Contains(slices.Concat(spellings...), key) {
			settings[key] = sameAs(key)[0]
		}
	}
	return settings
}

// sameAs returns every spelling of a key, the newest first.
func sameAs(key string) []string {
	if at := slices.IndexFunc(spellings, func(row []string) bool { return slices.Contains(row, key) }); at >= 0 {
		return spellings[at]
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
		releases, known := chartKeys[key]
		switch current := currentKey(v, key); {
		case reads(v, key):
			return "", false
		case current != "":
			return "; write " + current, true
		case known:
			return "; the releases that read it: " + releases.String(), true
		}
		suggestion := check.DidYouMean(key, slices.Sorted(maps.Keys(Keys(v))))
		return suggestion, v.Known() && (allKeysListed.Contains(v) || suggestion != "")
	})
}
