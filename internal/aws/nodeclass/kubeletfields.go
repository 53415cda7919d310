package nodeclass

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// valueType is the type of a kubelet field, in the words that an error message uses.
type valueType string

const (
	aBool     valueType = "true or false"
	aText     valueType = "text (in quotes, if it looks like a number)"
	anInteger valueType = "a whole number"
	aNumber   valueType = "a number"
	aDuration valueType = "a duration such as 30s"
	// unchecked is for the few fields that accept several types, or whose nested fields are not listed here.
	unchecked valueType = "anything"
)

// kubeletPaths lists the fields of KubeletConfiguration v1beta1 in Kubernetes 1.37, by type.
// In a path, [] stands for each item of a list, and * for each key of a mapping.
var kubeletPaths = map[valueType]string{
	aBool: `authentication.anonymous.enabled authentication.webhook.enabled cgroupsPerQOS cpuCFSQuota
		enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler enableDebuggingHandlers
		enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery failCgroupV1 failSwapOn
		featureGates.* kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains
		mergeDefaultEvictionSettings protectKernelDefaults registerNode rotateCertificates runOnce seccompDefault
		serializeImagePulls serverTLSBootstrap singleProcessOOMKill`,
	aText: `address allowedUnsafeSysctls.[] apiVersion authentication.x509.clientCAFile authorization.mode cgroupDriver
		cgroupRoot clusterDNS.[] clusterDomain configMapAndSecretChangeDetectionStrategy containerLogMaxSize
		containerRuntimeEndpoint contentType cpuManagerPolicy cpuManagerPolicyOptions.* defaultPodSysctls.*
		enforceNodeAllocatable.[] evictionHard.* evictionMinimumReclaim.* evictionSoft.* evictionSoftGracePeriod.*
		hairpinMode healthzBindAddress imagePullCredentialsVerificationPolicy imageServiceEndpoint kind kubeReserved.*
		kubeReservedCgroup kubeletCgroups logging.format memoryManagerPolicy memoryReservationPolicy
		memorySwap.swapBehavior podCIDR podLogsDir preloadedImagesVerificationAllowlist.[] providerID qosReserved.*
		reservedSystemCPUs resolvConf showHiddenMetricsForVersion staticPodPath staticPodURL staticPodURLHeader.*.[]
		systemCgroups systemReserved.* systemReservedCgroup tlsCertFile tlsCipherSuites.[] tlsMinVersion
		tlsPrivateKeyFile topologyManagerPolicy topologyManagerPolicyOptions.* topologyManagerScope tracing.endpoint
		volumePluginDir`,
	anInteger: `containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS evictionMaxPodGracePeriod
		healthzPort imageGCHighThresholdPercent imageGCLowThresholdPercent iptablesDropBit iptablesMasqueradeBit
		kubeAPIBurst kubeAPIQPS logging.verbosity maxOpenFiles maxParallelImagePulls maxPods nodeLeaseDurationSeconds
		nodeStatusMaxImages oomScoreAdj podPidsLimit podsPerCore port readOnlyPort registryBurst registryPullQPS
		reservedMemory.[].numaNode shutdownGracePeriodByPodPriority.[].priority
		shutdownGracePeriodByPodPriority.[].shutdownGracePeriodSeconds tlsCurvePreferences.[]
		tracing.samplingRatePerMillion userNamespaces.idsPerPod`,
	aNumber: `memoryThrottlingFactor`,
	aDuration: `authentication.webhook.cacheTTL authorization.webhook.cacheAuthorizedTTL
		authorization.webhook.cacheUnauthorizedTTL containerLogMonitorInterval cpuCFSQuotaPeriod
		cpuManagerReconcilePeriod crashLoopBackOff.maxContainerRestartPeriod evictionPressureTransitionPeriod
		fileCheckFrequency httpCheckFrequency imageMaximumGCAge imageMinimumGCAge nodeStatusReportFrequency
		nodeStatusUpdateFrequency runtimeRequestTimeout shutdownGracePeriod shutdownGracePeriodCriticalPods
		streamingConnectionIdleTimeout syncFrequency volumeStatsAggPeriod`,
	unchecked: `logging.flushFrequency logging.options logging.vmodule reservedMemory.[].limits.*`,
}

// kubeletFields maps each path of [kubeletPaths], with a dot put in front, to its type.
var kubeletFields = sync.OnceValue(func() map[string]valueType {
	byPath := map[string]valueType{}
	for want, paths := range kubeletPaths {
		for path := range strings.FieldsSeq(paths) {
			byPath["."+path] = want
		}
	}
	return byPath
})

func (want valueType) accepts(value tf.Value) bool {
	switch value := value.(type) {
	case tf.Bool:
		return want == aBool
	case tf.Number:
		return want == aNumber || (want == anInteger && float64(value) == math.Trunc(float64(value)))
	case tf.String:
		_, err := time.ParseDuration(value.String())
		return want == aText || (want == aDuration && err == nil)
	}
	return false
}

// keysUnder returns the keys directly under a path of [kubeletFields], sorted. For example, the keys under ".tracing"
// are endpoint and samplingRatePerMillion.
func keysUnder(path string) (keys []string) {
	for field := range kubeletFields() {
		if rest, found := strings.CutPrefix(field, path+"."); found {
			key, _, _ := strings.Cut(rest, ".")
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// checkKubeletField validates the field names and types in the value at a path of [kubeletFields]. The empty path
// stands for all of extra.kubelet. allowNew accepts unlisted field names, for a release that is newer than genhcl
// knows.
func checkKubeletField(path string, value tf.Value, allowNew bool) error {
	// With no path, Get only converts a tf.List or a tf.Map to a tuple or an object.
	value = values.Get(value)
	if text, isText := value.(tf.String); value == nil || (isText && (text.IsZero() || text.IsExpression())) {
		return nil
	}
	if want, listed := kubeletFields()[path]; listed {
		if want == unchecked || want.accepts(value) || isFormula(path, value) {
			return nil
		}
		return fmt.Errorf("must be %s, or %s", want, notReady)
	}

	keys := keysUnder(path)
	if slices.Contains(keys, "[]") {
		items, isList := value.(tf.Tuple)
		if !isList {
			return errors.New("must be a list, or " + notReady)
		}
		return check.Each(items, func(item tf.Value) error { return checkKubeletField(path+".[]", item, allowNew) })
	}
	fields, isMapping := value.(tf.Object)
	if !isMapping {
		return errors.New("must be a mapping, or " + notReady)
	}
	var problems check.Problems
	for _, field := range fields {
		switch key := field.Key.String(); {
		case slices.Contains(keys, "*"):
			problems.AtKey(key, checkKubeletField(path+".*", field.Value, allowNew))
		case slices.Contains(keys, key):
			problems.AtKey(key, checkKubeletField(path+"."+key, field.Value, allowNew))
		case !allowNew:
			advice := cmp.Or(check.DidYouMean(key, keys), "; if the field is newer than genhcl, set it in userData")
			problems.AtKey(key, fmt.Errorf("is not a field of KubeletConfiguration, so %s%s", notReady, advice))
		}
	}
	return problems.Err()
}
