package nodeclass

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

// kubeletPaths lists the fields of KubeletConfiguration v1beta1 in Kubernetes 1.37, by type.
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

var kubeletFields = sync.OnceValue(func() *fieldType { return newFieldType(kubeletPaths) })

// checkKubeletFields validates the field names and types of extra.kubelet. allowNew accepts unlisted field names, for a
// release that is newer than genhcl knows.
func checkKubeletFields(settings tf.Value, allowNew bool) error {
	if settings == nil {
		return nil
	}
	var problems check.Problems
	for _, m := range kubeletFields().mismatches(settings) {
		switch {
		case m.want != "" && !isFormula(m.path, m.value):
			problems.At(m.path, fmt.Errorf("must be %s, or %s", m.wanted(), notReady))
		case m.want == "" && !allowNew:
			advice := cmp.Or(m.didYouMean, "; if the field is newer than genhcl, set it in userData")
			problems.At(m.path, fmt.Errorf("is not a field of KubeletConfiguration, so %s%s", notReady, advice))
		}
	}
	return problems.Err()
}
